#include "base/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>

namespace racksim {
namespace {

std::size_t columns_of(const Character& character) {
  return character.is_well_formed() ? utf8proc_charwidth(character.code) : 1;
}

}  // namespace

bool Character::is_control() const {
  return utf8proc_category(code) == UTF8PROC_CATEGORY_CC;
}

Character take_character(std::string_view& text) {
  Character character;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &character.code);
  character.bytes = text.substr(0, std::max<utf8proc_ssize_t>(length, 1));
  text.remove_prefix(character.bytes.size());
  return character;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_character(text).is_well_formed()) return false;
  }
  return true;
}

std::string_view cut_near_byte(std::string_view text, std::size_t bytes) {
  std::size_t kept = 0;
  for (std::string_view rest = text; !rest.empty() && kept < bytes;)
    kept += take_character(rest).bytes.size();
  return text.substr(0, kept);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += columns_of(take_character(text));
  return width;
}

std::string_view cut_to_width(std::string_view text, std::size_t width) {
  std::size_t kept = 0;
  std::size_t columns = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const Character character = take_character(rest);
    columns += columns_of(character);
    if (columns > width) break;
    kept += character.bytes.size();
  }
  return text.substr(0, kept);
}

}  // namespace racksim

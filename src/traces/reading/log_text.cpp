#include "traces/reading/log_text.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "io/text_file.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_log_bytes = std::size_t{256} << 20;

void refuse_if_binary(std::string_view text, const std::string& path, const std::string& encoding) {
  if (text.starts_with("PK\3\4") || text.starts_with("\xd0\xcf\x11\xe0")) {
    refuse(Origin::in(path), "",
           "this is a workbook or a zip archive. Export the sheet as CSV, or unpack the archive");
  }
  if (const auto zero = text.find('\0'); zero != std::string_view::npos) {
    refuse(Origin::in(path, line_at(text, zero)), "",
           fmt::format("this is not plain text in {}. Name the file's encoding, as in --encoding "
                       "utf-16, or export it as CSV",
                       printable(encoding)));
  }
}

LogText with_undecoded_spelled(std::string_view text) {
  const std::string_view backslash = is_json(text) ? R"(\\)" : R"(\)";
  LogText spelled;
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.is_well_formed()) {
      spelled.text += character.bytes;
    } else {
      if (spelled.undecoded_line == 0)
        spelled.undecoded_line = line_at(spelled.text, spelled.text.size());
      spelled.text +=
          fmt::format("{}x{:02x}", backslash, static_cast<unsigned char>(character.bytes[0]));
    }
  }
  return spelled;
}

}  // namespace

LogText read_log_text(const std::string& path, const std::string& encoding) {
  std::string text = read_text_file(path, most_log_bytes, encoding);
  refuse_if_binary(text, path, encoding);
  text = plain_text(std::move(text));
  return is_utf8(text) ? LogText{std::move(text)} : with_undecoded_spelled(text);
}

// A title such as "[draft] outages" opens with a bracket too.
bool is_json(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('[') && !text.starts_with('{')) return false;
  return trim(text.substr(1)).find_first_of("{[]}\"") == 0;
}

}  // namespace racksim

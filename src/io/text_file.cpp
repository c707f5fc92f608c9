#include "io/text_file.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <span>

#include "base/text.hpp"

namespace racksim {
namespace {

// Converts as much as it can, and leaves the rest in `bytes`.
void convert(iconv_t converter, std::span<char>& bytes, std::string& text) {
  std::array<char, 1 << 12> block;
  for (bool is_full = true; is_full;) {
    char* from = bytes.data();
    char* to = block.data();
    std::size_t left = bytes.size();
    std::size_t room = block.size();
    is_full = iconv(converter, &from, &left, &to, &room) == SIZE_MAX && errno == E2BIG;
    text.append(block.data(), to);
    bytes = bytes.last(left);
  }
}

// The bytes in one code unit, such as two in UTF-16. Each unit of zeros is one character.
std::size_t unit_size(iconv_t converter) {
  std::array<char, 4> zeros{};
  std::span<char> bytes = zeros;
  std::string characters;
  convert(converter, bytes, characters);
  return zeros.size() / std::max<std::size_t>(1, characters.size());
}

std::string decode(std::span<char> bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    refuse(Origin::in("--encoding"), "",
           fmt::format("found {}; expected a name that `iconv -l` lists, such as windows-1252 or "
                       "utf-16",
                       quote(encoding)));
  }
  std::string text;
  text.reserve(bytes.size());
  std::size_t unit = 0;
  for (convert(converter, bytes, text); !bytes.empty(); convert(converter, bytes, text)) {
    if (unit == 0) unit = unit_size(converter);
    // The high bit keeps the half of a wider unit from passing as a letter.
    text += static_cast<char>(bytes.front() | '\x80');
    bytes = bytes.subspan(std::min(unit, bytes.size()));
  }
  iconv_close(converter);
  return text;
}

}  // namespace

std::string read_text_file(const std::string& path, std::size_t most_bytes,
                           const std::string& encoding) {
  const Origin origin = Origin::in(path);
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    refuse(origin, "", "this is a directory. Name a file in it");
  }
  gzFile file = gzopen(path.c_str(), "rb");
  if (file == nullptr) refuse(origin, "", fmt::format("cannot open it: {}", std::strerror(errno)));
  std::string bytes;
  std::array<char, 1 << 14> block{};
  for (int length = 1; length > 0 && bytes.size() <= most_bytes;) {
    length = gzread(file, block.data(), block.size());
    bytes.append(block.data(), std::max(length, 0));
  }
  int status = Z_OK;
  gzerror(file, &status);
  const char* const cause =
      status == Z_ERRNO ? std::strerror(errno) : "its gzip data is damaged or cut short";
  gzclose(file);
  if (status != Z_OK) refuse(origin, "", fmt::format("cannot read it: {}", cause));
  if (bytes.size() > most_bytes) {
    refuse(origin, "",
           fmt::format("it is over the limit of {} MiB. Is it the right file?", most_bytes >> 20));
  }
  return decode(bytes, encoding);
}

std::string plain_text(std::string text) {
  while (text.starts_with("\ufeff")) text.erase(0, 3);
  if (text.ends_with('\x1a')) text.pop_back();  // The end-of-file mark of old Windows tools.
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
  return text;
}

int line_at(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'));
}

}  // namespace racksim

// Reading a user's text file, which may be gzipped.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/problems.hpp"

namespace racksim {

inline constexpr const char* default_encoding = "UTF-8";

// For a message about a byte that decoding left as it was.
inline constexpr const char* encoding_advice =
    "Name the file's encoding, as in --encoding windows-1252";

// Returns UTF-8, in which each byte that cannot be decoded stays in its place. So such a byte
// changes nothing around it, and names that differ in it still differ. Throws InputError.
std::string read_text_file(const std::string& path, std::size_t most_bytes,
                           const std::string& encoding = default_encoding);

// With plain newlines, and without the marks that some editors put at either end.
std::string plain_text(std::string text);

// The line that holds `offset`, from 1.
int line_at(std::string_view text, std::size_t offset);

}  // namespace racksim

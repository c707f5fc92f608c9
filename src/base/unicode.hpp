// The characters of UTF-8 text, and the room that they take on a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace racksim {

// A byte that begins no well-formed character counts as a character of its own, without a code.
struct Character {
  std::string_view bytes;
  std::int32_t code = -1;

  bool is_well_formed() const { return code >= 0; }
  bool is_control() const;
};

// Removes the first character from `text`, which must not be empty.
Character take_character(std::string_view& text);

bool is_utf8(std::string_view text);

// The whole characters that begin within the first `bytes` bytes.
std::string_view cut_near_byte(std::string_view text, std::size_t bytes);

// Counts a terminal's columns: two for a wide character such as 机, and none for a combining
// accent.
std::size_t display_width(std::string_view text);

// The longest beginning that fits in `width` columns. A letter keeps its combining accents.
std::string_view cut_to_width(std::string_view text, std::size_t width);

}  // namespace racksim

// What has to be caught in the text itself, because yaml-cpp accepts it or misreads it.
#pragma once

#include <optional>
#include <string_view>

namespace racksim {

// A slip of typing or pasting, on which yaml-cpp would blame something else.
struct Slip {
  int line = 0;
  std::string_view message;
};
std::optional<Slip> find_slip(std::string_view text);

// The offset of the first control character other than a newline or a tab.
std::optional<std::size_t> find_control_character(std::string_view text);

// A runaway quote does not close, or closes only after a line that is clearly outside its value.
std::optional<std::size_t> find_runaway_quote(std::string_view text, std::size_t from);
bool is_runaway_quote(std::string_view text, std::size_t opening);

// Whether `null` or `~` stands at `offset` as a value.
bool spells_null(std::string_view text, std::size_t offset);

}  // namespace racksim

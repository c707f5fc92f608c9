// Small tools for names and messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace racksim {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// "a, b or c", and "a, b and c".
std::string one_of(const std::vector<std::string>& choices);
std::string all_of(const std::vector<std::string>& parts);

// Whether two names differ only in case, spaces, hyphens and underscores.
bool same_name(std::string_view left, std::string_view right);

// The known name with the fewest edits to `name`. Empty if nothing is known.
std::string nearest_name(std::string_view name, const std::vector<std::string>& known);

// "did you mean 'b'? Known: a, b, c".
std::string suggest(std::string_view name, const std::vector<std::string>& known);

// Control characters and bytes outside UTF-8 become escapes, so text cannot steer a terminal.
std::string printable(std::string_view text);

// The text is made printable, put in quotes, and cut if it is long.
std::string quote(std::string_view text);

// The text is made printable, and HTML and XML find no markup in it.
std::string escape_markup(std::string_view text);
// The text is quoted where a POSIX shell would not take it as one word.
std::string shell_word(std::string_view text);

// "32,768".
std::string with_commas(std::int64_t value);
// "32,768.50".
std::string with_commas(double value, int decimals);

// "1 domain", "523 domains".
std::string counted(std::int64_t count, std::string_view noun);

// Appends those of `more` that are not yet among `names`.
void add_new(std::vector<std::string>& names, const std::vector<std::string>& more);

}  // namespace racksim

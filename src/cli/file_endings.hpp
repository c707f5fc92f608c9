// A file holds the format that its ending promises, or it is refused. An ending that names no
// format, such as .txt or .out, promises nothing.
#pragma once

#include <string>

#include "cli/command.hpp"

namespace racksim {

// Those that the command's --format takes.
std::vector<std::string> offered_formats(const Arguments& arguments);
// The one among them that a file of --also gets. Throws InputError if its ending promises another.
std::string format_for_also(const Arguments& arguments, const std::string& path);

// Without --format, sets it by the ending of -o. The name of an HTML file moves to --html.
void follow_ending_of_output(Arguments& arguments);

// Throws InputError if the file that `flag` names would hold another format than it promises.
void refuse_misleading_ending(const Arguments& arguments, const std::string& flag);

}  // namespace racksim

// A command of racksim as it is typed into a shell.
#pragma once

#include <string>
#include <vector>

namespace racksim {

// `words` are those after the program's name.
std::string typed_command(const std::vector<std::string>& words);

}  // namespace racksim

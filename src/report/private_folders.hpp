// A report is handed on, and its author's folders are of no use to the reader.
#pragma once

#include <string>
#include <vector>

namespace racksim {

// The folders of the absolute paths in a command, the deepest first. Where two paths end alike, as
// much stays as tells them apart.
std::vector<std::string> private_folders(const std::vector<std::string>& command);

void erase_all(std::string& text, const std::string& part);

}  // namespace racksim

// A document as YAML text.
#pragma once

#include <string>

#include "scenario/yaml/node.hpp"

namespace racksim {

// Both are ASCII, and so read the same under any --encoding.
std::string to_yaml(const Node& document);
std::string to_yaml_line(const Node& value);

}  // namespace racksim

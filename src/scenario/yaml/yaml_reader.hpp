// YAML or JSON text to a Node, with no part of the text silently dropped.
#pragma once

#include <string>

#include "scenario/yaml/node.hpp"

namespace racksim {

// Aliases and `<<` are resolved. Values get line numbers if `origin` has a line. Throws InputError
// for text that cannot be parsed; what still leaves a tree, such as a key twice, goes to
// `problems`.
Node parse_yaml(std::string text, const Origin& origin, Problems& problems);

}  // namespace racksim

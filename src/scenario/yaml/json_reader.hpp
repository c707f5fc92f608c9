// JSON text to a Node whose values know their lines.
#pragma once

#include <optional>
#include <string>

#include "scenario/yaml/node.hpp"

namespace racksim {

// Absent unless the text is strict JSON. Each scalar keeps its text, as it does in YAML. Throws
// InputError at a limit, and a key that is given twice goes to `problems`.
std::optional<Node> parse_json(const std::string& text, const Origin& origin, Problems& problems);

}  // namespace racksim

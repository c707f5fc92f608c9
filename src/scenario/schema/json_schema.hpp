// The JSON Schema of scenarios, made from the key declarations.
#pragma once

#include <string>
#include <vector>

namespace racksim {

// The figures are those that `expect` can name.
std::string scenario_schema(const std::vector<std::string>& figure_names);

}  // namespace racksim

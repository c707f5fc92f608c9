// The reference page of the scenario format, made from the key declarations.
#pragma once

#include <string>

namespace racksim {

// Markdown. docs/scenario.md opens with a copy of it.
std::string scenario_reference();

}  // namespace racksim

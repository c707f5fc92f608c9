// What a reader of a result should know before trusting its figures. Result::warnings() has both
// kinds.
#pragma once

#include <string>
#include <vector>

#include "results/result.hpp"

namespace racksim {

// Known before the run. They depend on who wrote which key, so a store does not keep them.
std::vector<std::string> warnings_on_input(const Plan& plan);

std::vector<std::string> warnings_on_run(const Result& result);

}  // namespace racksim

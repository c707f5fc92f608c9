// The verdicts of `check`, for people.
#pragma once

#include <string>
#include <vector>

#include "report/findings.hpp"

namespace racksim {

std::string check_text(const std::vector<CheckedScenario>& scenarios);

}  // namespace racksim

// The verdicts of `check` as Markdown, for the page of a job on GitHub.
#pragma once

#include <string>
#include <vector>

#include "report/findings.hpp"

namespace racksim {

// `error` is what ended the check early.
std::string check_summary(const std::vector<CheckedScenario>& scenarios,
                          const std::string& error = "");

}  // namespace racksim

// What a reader of a result should know before trusting its figures. Result::warnings() has both
// kinds.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace racksim {

// Known before the run. They depend on who wrote which key, so a store does not keep them.
std::vector<std::string> warnings_on_input(const Plan& plan);

std::vector<std::string> warnings_on_run(const Result& result);

// Warnings that differ only in their numbers are told once, at the first place that has them: "In
// 'big', and likewise in 2 other jobs: ...".
std::vector<std::string> each_warning_once(const std::vector<std::vector<std::string>>& by_place,
                                           const std::function<std::string(std::size_t)>& describe,
                                           const std::string& preposition, const std::string& noun);

}  // namespace racksim

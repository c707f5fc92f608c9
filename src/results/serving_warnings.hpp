// What a reader should know of a serving job.
#pragma once

#include <optional>
#include <string>

#include "results/result.hpp"

namespace racksim {

// Beside other jobs the headline is goodput, which tells nothing of the demand.
std::optional<std::string> warning_of_dropped_demand(const Result& result, const JobPlan& job);

}  // namespace racksim

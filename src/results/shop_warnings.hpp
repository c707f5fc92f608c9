// The warnings on the repair shop and its prices.
#pragma once

#include <optional>
#include <string>

#include "results/result.hpp"

namespace racksim {

// If it is the crews, their shift or the stock that keeps hardware from the jobs.
std::optional<std::string> warning_of_bottleneck(const Result& result);

// An owner pays for more than the hardware.
std::optional<std::string> warning_of_missing_prices(const Plan& plan);

}  // namespace racksim

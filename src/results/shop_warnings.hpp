// The warnings on the repair shop and its prices.
#pragma once

#include <optional>
#include <string>

#include "results/result.hpp"

namespace racksim {

// The most that the jobs can have lost for lack of hardware, as a share of their time.
double share_without_hardware(const Result& result);

// If it is the crews, their shift, the stock or a lack of spares that keeps hardware from the jobs.
std::optional<std::string> warning_of_bottleneck(const Result& result);

// An owner pays for more than the hardware.
std::optional<std::string> warning_of_missing_prices(const Plan& plan);

}  // namespace racksim

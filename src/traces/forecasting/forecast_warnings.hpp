// What a reader should know before trusting a forecast.
#pragma once

#include <string>
#include <vector>

#include "traces/forecasting/forecast.hpp"
#include "traces/forecasting/futures.hpp"

namespace racksim {

std::vector<std::string> warnings_on_forecast(const OutageLog& log, const Futures& futures,
                                              const Forecast& forecast);

}  // namespace racksim

// A forecast as a file that a scenario extends.
#pragma once

#include <string>
#include <vector>

#include "traces/forecasting/forecast.hpp"
#include "traces/forecasting/futures.hpp"

namespace racksim {

// Of each future that was drawn.
struct FutureFactors {
  std::vector<double> rate;
  std::vector<double> repair;
};

std::string forecast_model(const Futures& futures, FutureFactors factors,
                           const ForecastOptions& options);

}  // namespace racksim

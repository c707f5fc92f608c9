// A steady log to forecast from.
#pragma once

#include <algorithm>
#include <cmath>

#include "traces/forecasting/forecast.hpp"

namespace racksim::testing {

using std::chrono::days;

inline const ForecastOptions a_quarter{{1000, 8}, days{90}};

// Each outage has a host of its own, and lasts a day on average.
inline OutageLog poisson_log(double each_day, int seed, int length_in_days = 3 * 365) {
  OutageLog log{.causes = {"outage"}, .span = days{length_in_days}};
  const Random random(seed, 0);
  for (Duration at{};;) {
    const Uniforms uniforms = random.draw({0, log.outages.size()});
    at += from_hours(-24 * std::log(uniforms[0]) / each_day);
    if (at >= log.span) break;
    const Duration length = from_hours(-24 * std::log(uniforms[1]));
    log.outages.push_back({static_cast<int>(log.outages.size() % 1000), 0, at,
                           std::min(length, log.span - at), at + length > log.span});
  }
  log.hosts.resize(std::min<std::size_t>(log.outages.size(), 1000));
  return log;
}

}  // namespace racksim::testing

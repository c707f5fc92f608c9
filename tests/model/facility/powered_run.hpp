// A Timeline with power in round figures, read in kW and kW-minutes.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <utility>

#include "base/text.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {

// A GPU draws 1 kW at its peak, 0.6 in the trough, 0.9 on average and 0.25 at rest. So the job's
// 128 draw 128, 76.8, 115.2 and 32 kW, and the 16 spare ones 4. A cap costs half as much speed as
// it saves power. A breaker bears 5 minutes, and is reset in 20.
inline const Settings round_power{
    "platforms.clemente.power=72kW", "power={idle: 25%, swing: 40%, swing_time: 25%}",
    "power.curve=[{power: 50%, speed: 75%}]", "power.trip={after: 5min, reset: 20min}"};

inline const Settings two_halls{"cluster.buildings=[{domains: 1}, {domains: 1}]"};
inline const Settings two_replicas{
    "job.recovery.replica={gpus: 64, stall: 3min, rejoin: 20min, min: 1}"};
inline const Settings coarse_dimmer{"power.dimmer={threshold: 100%, step: 10%, every: 1min}"};

inline Timeline powered(const Settings& settings, const std::vector<Hit>& script = {}) {
  return Timeline(script, round_power + settings);
}

template <class Run>
double kw_minutes(const Run& run, const std::string& part) {
  return run["energy." + part] * 60e3;
}

// The spares' and each bucket's. Those that are left out have none.
inline void expect_kw_minutes(const Timeline& run, std::map<std::string, double> parts) {
  for (const Figure& bucket : ledger_figures()) parts.try_emplace(std::string(bucket.name), 0);
  double total = 0;
  for (const auto& [part, expected] : parts) {
    EXPECT_NEAR(kw_minutes(run, part), expected, 1e-3) << part;
    total += expected;
  }
  EXPECT_NEAR(kw_minutes(run, "total"), total, 1e-3);
}

// The site's peak in kW from each minute on at which it changes: "0: 132, 10: 36".
inline std::string peaks_of(const Timeline& run) {
  std::map<Instant, double> peaks;
  for (const Observation& seen : run.observations()) {
    if (const auto* const draw = seen.as<observed::Draw>()) peaks[seen.at] = draw->peak_watts;
  }
  std::vector<std::string> entries;
  double before = -1;
  for (const auto& [at, watts] : peaks) {
    if (watts == std::exchange(before, watts)) continue;
    entries.push_back(fmt::format("{:.5g}: {:.6g}", to_seconds(at - time_zero) / 60, watts / 1e3));
  }
  return join(entries, ", ");
}

}  // namespace racksim::testing

// Scenarios that the tests of studies share, with their exact answers.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "support/timeline.hpp"

namespace racksim::testing {

// 32 hosts that crash every 32 h each: one fault an hour, which takes no hardware away.
inline constexpr const char* crashes = R"(
duration: 20d
replications: 20
cluster: {spares: {domains: 0}}
faults: {classes: {crash: {component: host, mtbf: 32h, repair: 0s}}}
job:
  gpus: 128
  checkpoint: {interval: 10min, stall: 30s, persist: 2min}
  recovery: {detect: 1min, restart: 10min}
)";

inline const double exact_goodput = (10.0 / 60) * std::exp(-2.0 / 60) /
                                    (std::expm1(10.5 / 60) * std::exp(10.0 / 60) * (1 + 1.0 / 60));
inline constexpr double exact_mtbi = 128 * (1 + 1.0 / 60);

inline constexpr const char* one_fault = R"(
duration: 100h
replications: 1
cluster: {spares: {domains: 1}}
faults: {script: [{at: 10h, component: host, index: 0, repair: 0s}]}
job:
  gpus: 128
  checkpoint: {interval: 1h, stall: 0s, persist: 0s}
  recovery: {detect: 0s, restart: 5h}
)";

// Groups of independent replications, which stand for as many seeds.
inline std::vector<Result> in_groups(const Result& all, int size) {
  std::vector<Result> groups;
  for (auto first = all.tallies.begin(); all.tallies.end() - first >= size; first += size) {
    groups.emplace_back(all.plan, std::vector<Tally>(first, first + size));
  }
  return groups;
}

inline SharedScenario built_in(const std::string& name, const Settings& settings) {
  std::vector<Setting> flags;
  for (const std::string& setting : settings) flags.push_back({setting});
  return load_scenario(name, flags);
}

inline Result prometheus(const Settings& settings, const RunOptions& options = {}) {
  return run_scenario(built_in("prometheus-32k", settings), options);
}

}  // namespace racksim::testing

// The settings of a Timeline with several jobs.
#pragma once

#include <fmt/format.h>

#include "support/timeline.hpp"

namespace racksim::testing {

struct NamedJob {
  std::string name;
  std::string keys;  // As between braces.
};

// Unless its keys say otherwise, each job takes one domain, and has the times of a Timeline's job.
// They start on the domains from 0 up, by priority.
inline Settings fleet_of(const std::vector<NamedJob>& jobs, int spare_domains = 0) {
  Settings settings{"job=null", "cluster.spares.domains=" + std::to_string(spare_domains)};
  for (const auto& [name, keys] : jobs) {
    settings.push_back("jobs." + name +
                       "={gpus: 64, step: 1min, recovery: {detect: 2min, restart: 10min}, "
                       "checkpoint: {interval: 30min, stall: 0s, persist: 0s}}");
    settings.push_back(fmt::format("jobs.{}={{{}}}", name, keys));
  }
  return settings;
}

inline constexpr const char* on_notice = "borrows: {notice: 5min}";

using Moves = std::vector<std::string>;

}  // namespace racksim::testing

// A run whose observations a test reads in seconds. The parameter turns shortcuts on or off.
#pragma once

#include <gtest/gtest.h>

#include "support/observations.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {

inline constexpr double few_ticks = 4e-6;

class WatchedRun : public ::testing::TestWithParam<bool> {
 public:
  static std::string name(const ::testing::TestParamInfo<bool>& shortcuts) {
    return shortcuts.param ? "Remembered" : "Live";
  }

 protected:
  Result run(const std::string& yaml, const Settings& settings = {}) {
    seen_.clear();
    RunOptions options{.shortcuts = GetParam()};
    options.execution.listener = [&](const Observation& observation) {
      seen_.push_back(observation);
    };
    return run_yaml(yaml, settings, options);
  }

  template <class Kind>
  double first(double after = 0) const {
    for (const Observation& observation : seen_) {
      const double seconds = to_seconds(observation.at - time_zero);
      if (observation.is<Kind>() && seconds >= after) return seconds;
    }
    return -1;
  }

  double resumed_after(double after) const {
    for (const Observation& observation : seen_) {
      const double seconds = to_seconds(observation.at - time_zero);
      if (begins(observation, Activity::training) && seconds > after) {
        return seconds;
      }
    }
    return -1;
  }

 private:
  std::vector<Observation> seen_;
};

}  // namespace racksim::testing

// How a log's repair times have wandered, and how long its open outages will last.
#pragma once

#include <vector>

#include "traces/fitting/repair_times.hpp"
#include "traces/forecasting/wandering_level.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

class Repairs {
 public:
  // `usual` is `whole` without its bursts.
  Repairs(const OutageLog& whole, const OutageLog& usual, Duration recent_from,
          const Periods& periods, Duration horizon);

  // The logarithm of the factor on repair times, against those since `recent_from`.
  const WanderingLevel& level() const { return level_; }
  // With their likely lengths for the open ones.
  std::vector<LoggedOutage> completed(std::vector<LoggedOutage> outages) const;
  // The same at a level of 0.
  std::vector<LoggedOutage> steady(std::vector<LoggedOutage> outages) const;
  const std::vector<LoggedOutage>& open() const { return open_; }
  Duration rest_of(const LoggedOutage& open, double uniform) const;

 private:
  RepairTimes times_of(const std::vector<LoggedOutage>& faults) const;
  double hours_beyond(double longest_hours, double share_longer) const;
  std::vector<LoggedOutage> with_level(std::vector<LoggedOutage> outages, double power) const;

  Duration horizon_;
  double length_of_tail_;
  WanderingLevel level_;
  RepairTimes steady_times_;
  std::vector<LoggedOutage> open_;
};

}  // namespace racksim

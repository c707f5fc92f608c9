// How long a log's outages last.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "traces/fitting/lengths.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

struct RepairTimes {
  std::optional<LengthFit> fitted;  // The simplest family that the log does not reject.
  std::vector<double> hours;        // Kaplan-Meier's estimate, as sorted values equally likely.
  double longest_hours = 0;
  double unseen_share = 0;  // The share of repairs that outlast the longest by an unknown time.

  double mean_hours() const;

  // The outages, with lengths for the open ones. Alone, one gets the mean of the repairs that
  // lasted longer. Several share those out, or they would all end together.
  std::vector<LoggedOutage> completed(std::vector<LoggedOutage> outages) const;
};

RepairTimes fit_repair_times(std::span<const LoggedOutage> faults);
// The same without a fitted family.
RepairTimes observed_repair_times(std::span<const LoggedOutage> faults);

}  // namespace racksim

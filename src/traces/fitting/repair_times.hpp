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

  // What an outage that is still open after `so_far` comes to on average.
  Duration completed(Duration so_far) const;
  Duration length_of(const LoggedOutage& outage) const {
    return outage.open ? completed(outage.length) : outage.length;
  }
};

RepairTimes fit_repair_times(std::span<const LoggedOutage> faults);

}  // namespace racksim

// Events that took many hosts down at once. They say nothing of the usual rate, and one of long ago
// can still decide the spares.
#pragma once

#include <vector>

#include "traces/outage_log.hpp"

namespace racksim {

using BurstOfOutages = std::vector<LoggedOutage>;

// A log's largest burst is only the record so far. After two quarters, the third has the largest
// of all three one time in three.
class Bursts {
 public:
  Bursts(std::vector<BurstOfOutages> logged, int hosts_of_fleet, Duration span);

  // The record comes first.
  const std::vector<BurstOfOutages>& logged() const { return logged_; }
  // The record at the size that this share of its returns exceed.
  BurstOfOutages grown_record(double share) const;
  // A random delay, which varies as much as the gaps between the bursts do. So irregular bursts may
  // coincide although none in the log did, and regular ones stay apart.
  Duration delay(double uniform) const { return scaled(longest_delay_, uniform); }

 private:
  std::vector<BurstOfOutages> logged_;
  int hosts_of_fleet_;
  Duration longest_delay_;
  double tail_index_;
};

struct SplitLog {
  OutageLog usual;                     // Without the bursts. It still has an outage.
  std::vector<BurstOfOutages> bursts;  // The earliest comes first.
};

SplitLog split_off_bursts(const OutageLog& log);

}  // namespace racksim

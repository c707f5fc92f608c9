// How a log's outages spread over the days and hours of a week. Without it, a weekend would look
// like a fall of the rate.
#pragma once

#include <vector>

#include "traces/outage_log.hpp"

namespace racksim {

class WeeklyRhythm {
 public:
  explicit WeeklyRhythm(const OutageLog& log);

  // The outages to expect between the two times, against those in any time of that length.
  double busyness(Duration from, Duration to) const;

 private:
  double weeks_of_outages_until(Duration time) const;

  std::vector<Duration> times_in_week_;  // Of the outages in the log's whole weeks, in order.
  double trust_ = 0;
};

}  // namespace racksim

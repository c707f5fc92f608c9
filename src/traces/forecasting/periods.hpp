// The periods in which a log's levels are read. They end with the log.
#pragma once

#include <span>
#include <vector>

#include "traces/outage_log.hpp"

namespace racksim {

class Periods {
 public:
  Periods(Duration span, Duration length);
  // The last one is halved again and again, down to a day or two, so that a change which is over
  // can be told from one which has just begun.
  Periods with_finer_end() const;

  std::size_t size() const { return edges_.size() - 1; }
  Duration length() const { return length_; }
  Duration span() const { return edges_.back(); }
  Duration begin_of(std::size_t period) const { return edges_[period]; }
  Duration end_of(std::size_t period) const { return edges_[period + 1]; }
  // This time, in periods of full length.
  double count_in(Duration time) const { return to_seconds(time) / to_seconds(length_); }
  double share_of(std::size_t period) const { return count_in(end_of(period) - begin_of(period)); }
  // Those of the ordered outages that begin in each period.
  std::vector<std::span<const LoggedOutage>> split(std::span<const LoggedOutage> outages) const;
  // A time before all periods belongs to the first.
  std::size_t at(Duration time) const;

 private:
  Duration length_;
  std::vector<Duration> edges_;
};

}  // namespace racksim

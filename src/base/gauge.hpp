// A count that changes over time, and how long it stood at each value.
#pragma once

#include <vector>

#include "base/time.hpp"

namespace racksim {

// The time at each level, from the lowest that lasted any time to the highest.
struct LevelTimes {
  int lowest = 0;
  std::vector<Duration> times;

  int highest() const { return lowest + static_cast<int>(times.size()) - 1; }
  Duration time_above(int level) const;
  // The lowest level that this much of the time is within.
  int percentile(int percent) const;
};

class Gauge {
 public:
  void add(int value, Duration length) {
    if (value >= std::ssize(time_at_)) time_at_.resize(2 * static_cast<std::size_t>(value) + 1);
    time_at_[value] += length;
    total_ += length;
  }

  // The mean is weighted by time.
  double mean() const;
  LevelTimes times() const;

 private:
  std::vector<Duration> time_at_;
  Duration total_{};
};

}  // namespace racksim

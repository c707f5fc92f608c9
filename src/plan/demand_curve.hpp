// Demand that repeats each day, with straight lines between its points. Whole days are arithmetic.
#pragma once

#include <vector>

#include "scenario/workloads.hpp"

namespace racksim {

// How much demand was above a level, and for how long.
struct Excess {
  double ads = 0;
  double seconds = 0;
};

// The share of its time that a box has requests to work on.
struct Busy {
  double mean = 1;
  double most = 1;

  bool operator==(const Busy&) const = default;
};

class DemandCurve {
 public:
  explicit DemandCurve(const AdDemand& demand);

  double peak() const { return peak_; }
  bool is_flat() const { return points_.size() == 1; }
  // Both times are within one day, whose end counts.
  double highest(Instant from, Instant to) const;
  Excess above(double level, Instant from, Instant to) const;

 private:
  Excess within_day(double level, double from, double to) const;

  double peak_;
  std::vector<double> points_;  // Ads a second.
};

}  // namespace racksim

// A factor on fault rates that changes over time. It stretches time itself, so that no draws are
// wasted however far it moves.
#pragma once

#include <vector>

#include "base/random.hpp"
#include "scenario/scenario.hpp"

namespace racksim {

class RateCurve {
 public:
  // Always 1, from the beginning of the warm-up.
  explicit RateCurve(Duration warm_up);
  RateCurve(const Scenario& scenario, Duration warm_up, const std::vector<RatePoint>& timeline);
  RateCurve(const Scenario& scenario, Duration warm_up, const Drift& drift, const Random& random);

  RateCurve operator*(const RateCurve& other) const;

  // The hours at factor 1 that would bring as many faults as the time from 0 to `instant`
  // does. They are negative in the warm-up.
  double hours_until(Instant instant) const;
  // The inverse. It is `never` where the factor stays 0.
  Instant instant_at(double hours) const;
  double hours_between(Instant from, Instant until) const {
    return hours_until(until) - hours_until(from);
  }
  Instant after(Instant from, double hours) const;
  Instant before(Instant until, double hours) const;

 private:
  struct Piece {
    Instant from;
    double factor = 1;
    double hours_before = 0;
  };

  void count_from_time_zero();
  void add(Instant from, double factor);
  const Piece& anchor_of(const Piece& piece) const;
  const Piece& piece_at(Instant instant) const;

  std::vector<Piece> pieces_;
  bool is_always_one_ = true;
};

}  // namespace racksim

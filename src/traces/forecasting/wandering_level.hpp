// A level, on a logarithmic scale, that is seen through noise once in each period. It takes a
// random step from period to period, and each period also has a passing swing. How large the two
// are is learnt from the readings, so a steady series gets a narrow prediction, and a short one a
// wide one.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "base/time.hpp"

namespace racksim {

struct Normal {
  double mean = 0;
  double variance = 0;
};

class WanderingLevel {
 public:
  // The level is the logarithm of the counts' Poisson mean. The oldest period comes first.
  static WanderingLevel of_counts(std::span<const double> counts, Duration period);
  // A reading of infinite variance is a period without one.
  static WanderingLevel of_readings(std::span<const Normal> readings, Duration period);

  // The level in each period, as all readings tell it: without the swings, and without the noise.
  const std::vector<double>& past() const { return past_; }
  // The mean of exp(level) over the periods that come next.
  double draw_next(int periods, const Random& random, std::uint64_t stream) const;

 private:
  struct Update {
    Normal in_period;
    double log_likelihood = 0;
  };
  // One size of the steps with one of the swings, and a Kalman filter that assumes them.
  struct Hypothesis {
    double step = 0;
    double swing = 0;
    Normal level;
    double weight = 0;
  };

  WanderingLevel(double usual, std::size_t periods, Duration period,
                 const std::function<Update(std::size_t, const Normal&)>& take_reading);

  double usual_;  // The level of all periods together.
  std::vector<double> past_;
  std::vector<Hypothesis> hypotheses_;  // Their weights are cumulative, and end at 1.
};

}  // namespace racksim

// A level, on a logarithmic scale, that is seen through noise once in each period. It takes a
// random step from period to period, it may jump, and each period also has a passing swing. All
// three are learnt from the readings, so a steady series gets a narrow prediction, and a short one
// a wide one.
#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "traces/forecasting/periods.hpp"

namespace racksim {

struct Normal {
  double mean = 0;
  double variance = 0;
};

class WanderingLevel {
 public:
  struct Count {
    double seen = 0;
    double exposure = 0;  // What is to be expected at a level of 0.
  };
  // The level is the logarithm of the counts' mean, and their variance is `dispersion` times that
  // mean.
  static WanderingLevel of_counts(std::span<const Count> counts, double dispersion,
                                  const Periods& periods);
  // A reading of infinite variance is a period without one.
  static WanderingLevel of_readings(std::span<const Normal> readings, const Periods& periods);

  // The level as all readings tell it: without the swings, and without the noise.
  double past_at(Duration time) const { return past_[periods_.at(time)]; }
  // The mean of exp(level) over the periods that come next.
  double draw_next(int periods, const Random& random, std::uint64_t stream) const;

 private:
  struct Update {
    Normal in_period;
    double log_likelihood = 0;
  };
  using TakeReading = std::function<Update(std::size_t period, const Normal& expected)>;
  // One way for the level to move, and a Kalman filter for each likely time of its last jump.
  struct Hypothesis {
    struct Filter {
      Normal level;
      double chance = 1;
      double periods_since_jump = HUGE_VAL;
    };
    double step = 0;
    double swing = 0;
    double chance_of_jump = 0;
    std::vector<Filter> filters;  // The latest jump comes last.
    double log_weight = 0;

    void advance(double usual, std::size_t period, double share, const TakeReading& take_reading);
  };

  WanderingLevel(double usual, Duration time_between_jumps, const Periods& periods,
                 const TakeReading& take_reading);
  void forget_readings(Duration time_between_jumps);
  Normal advance(std::size_t period, const TakeReading& take_reading);

  Periods periods_;
  double usual_;  // The level of all periods together.
  std::vector<double> past_;
  std::vector<Hypothesis> hypotheses_;
  std::vector<double> weights_;  // Of the hypotheses, cumulative.
};

}  // namespace racksim

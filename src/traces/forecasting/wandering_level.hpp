// A level, on a logarithmic scale, that is seen through noise once in each period. It takes a
// random step from period to period, it may jump, and each period also has a passing swing. All
// three are learnt from the readings, so a steady series gets a narrow prediction, and a short one
// a wide one.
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
  // The level is the logarithm of the counts' mean, and their variance is `dispersion` times that
  // mean. The oldest period comes first.
  static WanderingLevel of_counts(std::span<const double> counts, double dispersion,
                                  Duration period);
  // A reading of infinite variance is a period without one. This level does not jump.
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
  using TakeReading = std::function<Update(std::size_t period, const Normal& expected)>;
  // One way for the level to move, and a Kalman filter for each likely time of its last jump.
  struct Hypothesis {
    struct Filter {
      Normal level;
      double chance = 1;
    };
    double step = 0;
    double swing = 0;
    double chance_of_jump = 0;
    std::vector<Filter> filters;  // The latest jump comes last.
    double log_weight = 0;

    void advance(double usual, std::size_t period, const TakeReading& take_reading);
  };

  static std::vector<Hypothesis> before_any_reading(double usual, Duration period,
                                                    std::initializer_list<double> chances_of_jump);
  WanderingLevel(double usual, std::vector<Hypothesis> at_first, std::size_t periods,
                 const TakeReading& take_reading);
  Normal advance(std::size_t period, const TakeReading& take_reading);

  double usual_;  // The level of all periods together.
  std::vector<double> past_;
  std::vector<Hypothesis> hypotheses_;
  std::vector<double> weights_;  // Of the hypotheses, cumulative.
};

}  // namespace racksim

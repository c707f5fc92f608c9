// Maximum likelihood for lengths of time, of which some are only bounded.
#pragma once

#include <map>
#include <utility>

namespace racksim {

enum class Family { exponential, weibull, lognormal };

const char* name_of(Family family);

struct LengthFit {
  Family family = Family::exponential;
  double location = 0;  // The location of the logarithm of hours.
  double spread = 1;    // A lognormal's sigma, or 1 over a Weibull's shape.
  double log_likelihood = 0;

  double mean_hours() const;
  double cumulative_hazard(double hours) const;
  // The rest is what remains of a length that is under way at a random moment.
  double cumulative_hazard_of_rest(double hours) const;
};

// Lengths within 1% of each other count as one point, so a fit's cost does not grow with the log.
class Lengths {
 public:
  // A rest is what remains of a length that was under way at a random moment.
  enum class Bound { exact, at_least, at_most, rest_exact, rest_at_least };

  void add(double hours, Bound bound, double weight = 1);
  LengthFit fit(Family family) const;

 private:
  struct Point {
    double weight = 0;
    double sum_of_logs = 0;
  };

  double log_likelihood(const LengthFit& fit) const;

  std::map<std::pair<Bound, long>, Point> points_;
};

// The log-likelihood that one or two more parameters must gain. Chance gives it once in 1,000.
inline constexpr double least_gain_for_one_parameter = 5.4;
inline constexpr double least_gain_for_two_parameters = 6.9;

}  // namespace racksim

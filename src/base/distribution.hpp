// Distributions of a length of time, sampled by inverting one uniform number.
#pragma once

#include <vector>

#include "base/time.hpp"

namespace racksim {

class Distribution {
 public:
  enum class Kind { fixed, exponential, lognormal, weibull, uniform, empirical };

  Distribution() = default;
  static Distribution fixed(Duration value);
  static Distribution exponential(Duration mean);
  static Distribution lognormal(Duration mean, double sigma);
  static Distribution weibull(Duration mean, double shape);
  static Distribution uniform(Duration low, Duration high);
  static Distribution empirical(std::vector<Duration> values);

  // The length that a share `probability` of draws falls below.
  Duration quantile(double probability) const;
  // What is left of a length that is under way at a random moment. Both numbers are uniform.
  Duration rest(double for_length, double for_moment) const;
  Duration mean() const { return mean_; }
  Kind kind() const { return kind_; }
  bool is_fixed() const { return kind_ == Kind::fixed; }

 private:
  Distribution(Kind kind, Duration mean, double scale_seconds, double shape)
      : kind_(kind), mean_(mean), scale_seconds_(scale_seconds), shape_(shape) {}

  Kind kind_ = Kind::fixed;
  Duration mean_{};
  double scale_seconds_ = 0;
  double shape_ = 0;
  std::vector<Duration> sorted_values_;
};

}  // namespace racksim

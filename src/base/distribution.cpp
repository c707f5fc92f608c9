#include "base/distribution.hpp"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <cmath>

#include "base/invariant.hpp"
#include "base/random.hpp"
#include "base/statistics.hpp"

namespace racksim {

Distribution Distribution::fixed(Duration value) {
  return {Kind::fixed, value, 0, 0};
}

Distribution Distribution::exponential(Duration mean) {
  return {Kind::exponential, mean, to_seconds(mean), 0};
}

Distribution Distribution::lognormal(Duration mean, double sigma) {
  return {Kind::lognormal, mean, to_seconds(mean) * std::exp(-sigma * sigma / 2), sigma};
}

Distribution Distribution::weibull(Duration mean, double shape) {
  return {Kind::weibull, mean, to_seconds(mean) / std::tgamma(1 + 1 / shape), shape};
}

Distribution Distribution::uniform(Duration low, Duration high) {
  Distribution distribution{Kind::uniform, (low + high) / 2, 0, 0};
  distribution.sorted_values_ = {low, high};
  return distribution;
}

Distribution Distribution::empirical(std::vector<Duration> values) {
  invariant(!values.empty(), "an empirical distribution has values");
  double seconds = 0;
  for (const Duration value : values) seconds += to_seconds(value);
  const Duration mean = from_seconds(seconds / static_cast<double>(values.size()));
  Distribution distribution{Kind::empirical, mean, 0, 0};
  std::sort(values.begin(), values.end());
  distribution.sorted_values_ = std::move(values);
  return distribution;
}

Duration Distribution::quantile(double probability) const {
  switch (kind_) {
    case Kind::fixed:
      break;
    case Kind::exponential:
      return from_seconds(-scale_seconds_ * std::log1p(-probability));
    case Kind::lognormal:
      return from_seconds(scale_seconds_ * std::exp(shape_ * normal_quantile(probability)));
    case Kind::weibull:
      return from_seconds(scale_seconds_ * std::pow(-std::log1p(-probability), 1 / shape_));
    case Kind::uniform:
      return sorted_values_[0] + scaled(sorted_values_[1] - sorted_values_[0], probability);
    case Kind::empirical:
      return sorted_values_[pick(probability, static_cast<int>(sorted_values_.size()))];
  }
  return mean_;
}

// A random moment falls into a length in proportion to that length, and anywhere in it.
Duration Distribution::rest(double for_length, double for_moment) const {
  double seconds = to_seconds(mean_);
  if (kind_ == Kind::lognormal) {
    seconds = to_seconds(quantile(for_length)) * std::exp(shape_ * shape_);
  } else if (kind_ == Kind::exponential || kind_ == Kind::weibull) {
    const double power = kind_ == Kind::weibull ? 1 / shape_ : 1;
    seconds = scale_seconds_ * std::pow(boost::math::gamma_p_inv(1 + power, for_length), power);
  } else if (kind_ == Kind::uniform) {
    seconds = std::sqrt(std::lerp(std::pow(to_seconds(sorted_values_[0]), 2),
                                  std::pow(to_seconds(sorted_values_[1]), 2), for_length));
  } else if (kind_ == Kind::empirical) {
    double left = for_length * seconds * static_cast<double>(sorted_values_.size());
    for (auto value = sorted_values_.begin(); left > 0 && value != sorted_values_.end(); ++value)
      left -= seconds = to_seconds(*value);
  }
  return from_seconds(seconds * for_moment);
}

}  // namespace racksim

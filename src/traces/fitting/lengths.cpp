#include "traces/fitting/lengths.hpp"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/statistics.hpp"

namespace racksim {
namespace {

// Far out in a tail these stay finite and keep their slope, so that a search finds its way back.
double standard_hazard(Family family, double z) {
  if (family != Family::lognormal) return z < 50 ? std::exp(z) : std::exp(50) * (z - 49);
  return z < 30 ? -std::log(std::erfc(z / std::numbers::sqrt2) / 2) : z * z / 2 + 5;
}

double log_density(Family family, double z) {
  if (family != Family::lognormal) return z - standard_hazard(family, z);
  return -(z * z + std::log(2 * std::numbers::pi)) / 2;
}

double log_share_below(Family family, double z) {
  if (family == Family::lognormal) return -standard_hazard(family, -z);
  return z < -30 ? z : std::log(-std::expm1(-standard_hazard(family, z)));
}

}  // namespace

const char* name_of(Family family) {
  constexpr std::array names{"exponential", "weibull", "lognormal"};
  return names.at(static_cast<std::size_t>(family));
}

double LengthFit::mean_hours() const {
  if (family == Family::lognormal) return std::exp(location + spread * spread / 2);
  return std::exp(location) * std::tgamma(1 + spread);
}

double LengthFit::cumulative_hazard(double hours) const {
  return hours > 0 ? standard_hazard(family, (std::log(hours) - location) / spread) : 0;
}

// The rest outlasts t with the chance E[max(length - t, 0)] / E[length].
double LengthFit::cumulative_hazard_of_rest(double hours) const {
  if (hours <= 0) return 0;
  const double z = (std::log(hours) - location) / spread;
  const double chance =
      family == Family::lognormal ? std::exp(-standard_hazard(family, z - spread)) -
                                        hours / mean_hours() * std::exp(-standard_hazard(family, z))
      : z < -30 ? 1 - hours / mean_hours()
                : boost::math::gamma_q(spread, std::min(standard_hazard(family, z), 1e4));
  return chance > 1e-200 ? -std::log(chance) : 460 + standard_hazard(family, z);
}

void Lengths::add(double hours, Bound bound, double weight) {
  if (hours <= 0) return;
  const double logarithm = std::log(hours);
  Point& point = points_[{bound, std::lround(logarithm * 100)}];
  point.weight += weight;
  point.sum_of_logs += weight * logarithm;
}

double Lengths::log_likelihood(const LengthFit& fit) const {
  const double log_spread = std::log(fit.spread);
  double sum = 0;
  const double log_mean = std::log(fit.mean_hours());
  for (const auto& [key, point] : points_) {
    const double log_hours = point.sum_of_logs / point.weight;
    const double z = (log_hours - fit.location) / fit.spread;
    if (key.first == Bound::rest_exact)
      sum += point.weight * (log_hours - log_mean - standard_hazard(fit.family, z));
    if (key.first == Bound::rest_at_least)
      sum -= point.weight * fit.cumulative_hazard_of_rest(std::exp(log_hours));
    if (key.first == Bound::exact) sum += point.weight * (log_density(fit.family, z) - log_spread);
    if (key.first == Bound::at_least) sum -= point.weight * standard_hazard(fit.family, z);
    if (key.first == Bound::at_most) sum += point.weight * log_share_below(fit.family, z);
  }
  return sum;
}

LengthFit Lengths::fit(Family family) const {
  const auto best_with = [&](double spread) {
    const double location = argument_of_minimum(
        [&](double tried) {
          return -log_likelihood({family, tried, spread});
        },
        -15, 25);
    return LengthFit{family, location, spread, log_likelihood({family, location, spread})};
  };
  if (family == Family::exponential) return best_with(1);
  // Within what a scenario accepts as a shape or a sigma.
  return best_with(std::exp(
      argument_of_minimum([&](double tried) { return -best_with(std::exp(tried)).log_likelihood; },
                          std::log(0.02), std::log(4.0))));
}

}  // namespace racksim

#include "base/statistics.hpp"

#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/tools/minima.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace racksim {
namespace {

// Boost would otherwise work in long double, which is several times slower.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

double normal_quantile(double probability) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, InDouble{});
}

double student_quantile(double probability, double degrees_of_freedom) {
  return quantile(boost::math::students_t_distribution<double, InDouble>(degrees_of_freedom),
                  probability);
}

int poisson_quantile(double probability, double mean) {
  namespace policies = boost::math::policies;
  using RoundingUp = policies::policy<policies::discrete_quantile<policies::integer_round_up>>;
  return static_cast<int>(quantile(
      boost::math::poisson_distribution<double, RoundingUp>(std::max(mean, 1e-9)), probability));
}

double mean_of(std::span<const double> values) {
  if (values.empty()) return unknown;
  double offsets = 0;
  for (const double value : values) offsets += value - values.front();
  return values.front() + offsets / static_cast<double>(values.size());
}

double percentile(std::span<const double> sorted, double probability) {
  if (sorted.empty()) return unknown;
  const auto count = static_cast<double>(sorted.size());
  const double rank = std::clamp((probability * (3 * count + 1) - 2) / 3, 0.0, count - 1);
  const double below = sorted[static_cast<std::size_t>(std::floor(rank))];
  const double above = sorted[static_cast<std::size_t>(std::ceil(rank))];
  return std::isfinite(above) ? below + (above - below) * (rank - std::floor(rank)) : unknown;
}

double argument_of_minimum(const std::function<double(double)>& function, double low, double high) {
  constexpr int bits_of_precision = 24;
  return boost::math::tools::brent_find_minima(function, low, high, bits_of_precision).first;
}

}  // namespace racksim

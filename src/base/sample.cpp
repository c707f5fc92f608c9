#include "base/sample.hpp"

#include <boost/math/distributions/binomial.hpp>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace racksim {
namespace {

constexpr double doubt_of_a_rank = 0.05;

// Each run falls below the percentile with the chance `share`, whatever their distribution.
int rank_below(double share, int count) {
  const boost::math::binomial below(count, share);
  int safe = -1;
  for (int unsafe = count; unsafe - safe > 1;) {
    const int rank = safe + (unsafe - safe) / 2;
    (cdf(below, rank) <= doubt_of_a_rank ? safe : unsafe) = rank;
  }
  return safe;
}

}  // namespace

double Sample::variance() const {
  const auto count = static_cast<double>(deviations.size());
  if (count < 2) return unknown;
  double squares = 0;
  for (const double deviation : deviations) squares += deviation * deviation;
  return squares * count / (count - 1);
}

double Sample::standard_error() const {
  return std::sqrt(variance());
}

// Where a Poisson number of equal jumps makes all of the spread, the third moment over the second
// is the size of one. For symmetric deviations it is 0.
Range Sample::jumps() const {
  double squares = 0;
  double cubes = 0;
  for (const double deviation : deviations) {
    squares += deviation * deviation;
    cubes += deviation * deviation * deviation;
  }
  const double seen = squares > 0 ? cubes / squares : 0;
  Range sizes;
  for (const auto& [kind, move] : unseen) {
    double& size = move < 0 ? sizes.low : sizes.high;
    size = std::hypot(size, move);
  }
  return {std::max(sizes.low, -seen), std::max(sizes.high, seen)};
}

Range Sample::interval(double tail) const {
  const double spread = variance();
  if (std::isnan(spread)) return {unknown, unknown};
  const auto freedom = static_cast<double>(deviations.size() - 1);
  const Range sizes = jumps();
  return {mean - margin_of(spread, freedom, sizes.low, tail),
          mean + margin_of(spread, freedom, sizes.high, tail)};
}

double Sample::cautious_mean() const {
  double sum = mean;
  for (const auto& [kind, move] : unseen) sum += move / 2;
  return sum;
}

Sample pool_terms(std::span<const Term> terms, std::span<const double> shares) {
  const auto first =
      std::find_if(terms.begin(), terms.end(), [](const Term& term) { return term.weight > 0; });
  if (first == terms.end()) return {unknown};
  double excess = 0;
  double weight = 0;
  for (std::size_t index = 0; index < terms.size(); ++index) {
    excess += shares[index] * terms[index].excess_over(first->value);
    weight += shares[index] * terms[index].weight;
  }
  Sample sample{first->value + excess / weight};
  sample.deviations.reserve(terms.size());
  for (std::size_t index = 0; index < terms.size(); ++index)
    sample.deviations.push_back(shares[index] * terms[index].excess_over(sample.mean) / weight);
  return sample;
}

Sample sample_of(std::span<const double> values) {
  std::vector<Term> terms;
  terms.reserve(values.size());
  for (const double value : values) terms.push_back({value});
  return pool_terms(terms, std::vector<double>(values.size(), 1));
}

// Without a jump this is Student's margin. The jump adds its own variance, and the shift that
// Edgeworth's expansion gives for skewed runs. Together they come close to the exact limits of a
// Poisson count: 3.4 jumps against 3.7 after no event, and 4.4 against 4.6 after one.
double margin_of(double variance, double degrees_of_freedom, double jump, double tail) {
  if (variance == 0 && jump == 0) return 0;
  const double student = student_quantile(1 - tail, degrees_of_freedom);
  const double normal = normal_quantile(1 - tail);
  return std::hypot(student * std::sqrt(variance), normal * jump) +
         (2 * normal * normal + 1) / 6 * jump;
}

std::pair<int, int> ranks_around(double share, int count) {
  return {rank_below(share, count), count - 1 - rank_below(1 - share, count)};
}

int runs_to_bound(double share) {
  return static_cast<int>(
      std::ceil(std::log(doubt_of_a_rank) / std::log(std::max(share, 1 - share))));
}

}  // namespace racksim

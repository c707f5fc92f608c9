#include "base/regression.hpp"

#include <algorithm>
#include <numeric>

#include "base/statistics.hpp"

namespace racksim {
namespace {

double dot(const Column& left, const Column& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

}  // namespace

Column normal_scores(std::span<const double> values) {
  Column sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  Column scores;
  scores.reserve(values.size());
  for (const double value : values) {
    const auto [first, past] = std::ranges::equal_range(sorted, value);
    const auto twice_its_rank = (first - sorted.begin()) + (past - sorted.begin());
    scores.push_back(normal_quantile(static_cast<double>(twice_its_rank) /
                                     static_cast<double>(2 * sorted.size())));
  }
  return scores;
}

Column centred(Column values) {
  const double mean = mean_of(values);
  for (double& value : values) value -= mean;
  return values;
}

double variance_of(std::span<const double> values) {
  const Column deviations = centred({values.begin(), values.end()});
  return dot(deviations, deviations) / static_cast<double>(values.size());
}

// Conjugate gradients from 0 on the normal equations end at the smallest weights that fit.
std::vector<double> least_squares(const std::vector<Column>& columns, const Column& target) {
  std::vector<Column> products;
  Column residual;
  for (const Column& column : columns) {
    residual.push_back(dot(column, target));
    Column& row = products.emplace_back();
    for (const Column& other : columns) row.push_back(dot(column, other));
  }
  Column weights(columns.size());
  Column direction = residual;
  const double close_enough = 1e-16 * dot(residual, residual);
  for (std::size_t step = 0; step < 4 * columns.size(); ++step) {
    const double miss = dot(residual, residual);
    if (miss <= close_enough) break;
    Column change(columns.size());
    std::ranges::transform(products, change.begin(),
                           [&](const Column& row) { return dot(row, direction); });
    const double length = miss / dot(direction, change);
    for (std::size_t index = 0; index < weights.size(); ++index) {
      weights[index] += length * direction[index];
      residual[index] -= length * change[index];
    }
    const double kept = dot(residual, residual) / miss;
    for (std::size_t index = 0; index < weights.size(); ++index)
      direction[index] = residual[index] + kept * direction[index];
  }
  return weights;
}

}  // namespace racksim

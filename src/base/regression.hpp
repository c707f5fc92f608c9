// Least squares, on values that are first made comparable by their ranks.
#pragma once

#include <span>
#include <vector>

namespace racksim {

using Column = std::vector<double>;

// Where each value would stand in a standard normal sample. Equal values share their middle rank.
Column normal_scores(std::span<const double> values);

Column centred(Column values);
double variance_of(std::span<const double> values);

// The weights with which the columns add up most nearly to `target`. Columns that say the same
// share their weight evenly. There is no constant term.
std::vector<double> least_squares(const std::vector<Column>& columns, const Column& target);

}  // namespace racksim

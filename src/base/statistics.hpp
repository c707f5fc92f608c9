// Quantiles, means and percentiles.
#pragma once

#include <functional>
#include <limits>
#include <span>

#include "racksim/estimate.hpp"

namespace racksim {

inline constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
inline constexpr Estimate unknown_estimate{unknown, unknown, unknown, unknown, unknown, unknown};

double normal_quantile(double probability);
double student_quantile(double probability, double degrees_of_freedom);
int poisson_quantile(double probability, double mean);

// The mean is exact when all values are equal.
double mean_of(std::span<const double> values);

// Interpolates at the rank that is as likely too high as too low, whatever the distribution
// (type 8 of Hyndman and Fan). Unknown if it touches an infinite value.
double percentile(std::span<const double> sorted, double probability);

// Where a function with one minimum between `low` and `high` has it.
double argument_of_minimum(const std::function<double(double)>& function, double low, double high);

}  // namespace racksim

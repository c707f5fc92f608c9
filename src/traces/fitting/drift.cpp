#include "traces/fitting/drift.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace racksim {
namespace {

// The covariances of the rate over its mean, by lag. Counting noise and bursts are in lag 0 alone.
std::vector<double> covariances(const std::vector<Window>& windows) {
  Window all;
  for (const Window& window : windows) {
    all.faults += window.faults;
    all.expected += window.expected;
  }
  const double rate = all.faults / all.expected;
  std::vector<double> by_lag;
  for (std::size_t lag = 0; lag <= windows.size() / 4; ++lag) {
    double products = 0;
    double weights = 0;
    for (std::size_t i = lag; i < windows.size(); ++i) {
      const Window& early = windows[i - lag];
      const Window& late = windows[i];
      products += (early.faults - rate * early.expected) * (late.faults - rate * late.expected);
      weights += rate * early.expected * rate * late.expected;
    }
    by_lag.push_back(weights > 0 ? products / weights : 0);
  }
  return by_lag;
}

// Without drift each correlation has a variance of 1 over the windows. Their sums are skewed, so
// the bound is above the normal one for 1 in 1,000.
bool is_significant(const std::vector<double>& by_lag, int windows) {
  constexpr double bound = 3.8;
  double sum = 0;
  for (int lag = 1; lag <= windows / 16; ++lag) {
    sum += by_lag[lag];
    if (sum * std::sqrt(1.0 * windows / lag) > bound * by_lag[0]) return true;
  }
  return false;
}

}  // namespace

std::optional<Drift> fit_drift(const UpSpells& spells, const Hazard& hazard) {
  const int count = static_cast<int>(std::clamp(spells.faults() / 2, 32.0, 256.0));
  const std::vector<double> by_lag = covariances(windows_of(spells, count, hazard));
  if (!is_significant(by_lag, count)) return std::nullopt;

  // The logarithm's covariance is sigma^2 exp(-lag / period), which least squares then fit.
  struct Curve {
    double variance = 0;
    double explained = 0;
  };
  const auto curve_with = [&](double log_period) {
    double products = 0;
    double squares = 0;
    for (int lag = 1; lag < std::ssize(by_lag); ++lag) {
      const double decay = std::exp(-lag / std::exp(log_period));
      products += decay * std::log1p(std::max(by_lag[lag], -0.5));
      squares += decay * decay;
    }
    return Curve{products / squares, products / std::sqrt(squares)};
  };
  const double log_period = argument_of_minimum(
      [&](double tried) { return -curve_with(tried).explained; }, 0, std::log(count / 2.0));
  const double hours = std::exp(log_period) * spells.span_hours / count;
  return Drift{std::sqrt(std::clamp(curve_with(log_period).variance, 1e-4, 4.0)),
               from_hours(std::max(hours, 1.0))};
}

}  // namespace racksim

#include "traces/forecasting/wandering_level.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace racksim {
namespace {

// Assumed: before any reading, a change of a quarter in a month is as likely too small as too
// large.
constexpr double usual_change = 0.25;
constexpr std::chrono::days month{30};
// Assumed: a quiet or a busy spell may end at once, which no run of small steps allows for.
constexpr double chance_of_return = 0.25;

// From 0.4% to a factor of 6.
std::vector<double> sizes_to_try() {
  std::vector<double> sizes(16);
  for (std::size_t index = 0; index < sizes.size(); ++index)
    sizes[index] = 0.004 * std::pow(1.5, index);
  return sizes;
}

// A half-Cauchy distribution, for sizes that are evenly spaced in their logarithm.
double log_prior(double size, double median) {
  return std::log(size / (1 + std::pow(size / median, 2)));
}

// Rauch, Tung and Striebel's smoother, which lets later readings bear on each filtered level.
std::vector<double> smoothed(const std::vector<Normal>& filtered, double step) {
  std::vector<double> levels(filtered.size());
  double next = filtered.back().mean;
  for (std::size_t index = filtered.size(); index-- > 0;) {
    const auto [mean, variance] = filtered[index];
    levels[index] = next = mean + variance / (variance + step * step) * (next - mean);
  }
  return levels;
}

}  // namespace

WanderingLevel::WanderingLevel(
    double usual, std::size_t periods, Duration period,
    const std::function<Update(std::size_t, const Normal&)>& take_reading)
    : usual_(usual), past_(periods) {
  constexpr double variance_of_ignorance = 9;
  const double usual_step = usual_change * std::sqrt(to_seconds(period) / to_seconds(month));
  std::vector<std::vector<double>> pasts;
  std::vector<Normal> filtered(periods);
  for (const double step : sizes_to_try()) {
    for (const double swing : sizes_to_try()) {
      Normal level{usual, variance_of_ignorance};
      double log_weight = log_prior(step, usual_step) + log_prior(swing, usual_change);
      for (std::size_t index = 0; index < periods; ++index) {
        level.variance += step * step;
        const Normal expected{level.mean, level.variance + swing * swing};
        const auto [seen, log_likelihood] = take_reading(index, expected);
        const double gain = level.variance / expected.variance;
        level = {level.mean + gain * (seen.mean - level.mean),
                 (1 - gain) * level.variance + gain * gain * seen.variance};
        filtered[index] = level;
        log_weight += log_likelihood;
      }
      hypotheses_.push_back({step, swing, level, log_weight});
      pasts.push_back(smoothed(filtered, step));
    }
  }
  const double likeliest = std::ranges::max(hypotheses_, {}, &Hypothesis::weight).weight;
  double sum = 0;
  for (auto past = pasts.begin(); Hypothesis & each : hypotheses_) {
    const double weight = std::exp(each.weight - likeliest);
    each.weight = sum += weight;
    std::ranges::transform(past_, *past++, past_.begin(),
                           [&](double total, double level) { return total + weight * level; });
  }
  for (double& level : past_) level /= sum;
  for (Hypothesis& each : hypotheses_) each.weight /= sum;
}

// Laplace's approximation: a normal distribution at the mode, which Newton's method finds.
WanderingLevel WanderingLevel::of_counts(std::span<const double> counts, Duration period) {
  return {std::log(mean_of(counts) + 0.1), counts.size(), period,
          [&](std::size_t index, const Normal& expected) {
            const double count = counts[index];
            double mode = std::max(expected.mean, std::log(count + 0.5));
            double move = 1;
            while (std::abs(move) > 1e-6) {
              move = (count - std::exp(mode) - (mode - expected.mean) / expected.variance) /
                     (std::exp(mode) + 1 / expected.variance);
              mode += move;
            }
            const double variance = 1 / (std::exp(mode) + 1 / expected.variance);
            return Update{{mode, variance},
                          count * mode - std::exp(mode) +
                              (std::log(variance / expected.variance) -
                               std::pow(mode - expected.mean, 2) / expected.variance) /
                                  2};
          }};
}

WanderingLevel WanderingLevel::of_readings(std::span<const Normal> readings, Duration period) {
  return {0, readings.size(), period, [&](std::size_t index, const Normal& expected) {
            const Normal& reading = readings[index];
            if (std::isinf(reading.variance)) return Update{expected};
            const double both = expected.variance + reading.variance;
            const double surprise = reading.mean - expected.mean;
            return Update{{expected.mean + surprise * expected.variance / both,
                           expected.variance * reading.variance / both},
                          -(std::log(both) + surprise * surprise / both) / 2};
          }};
}

double WanderingLevel::draw_next(int periods, const Random& random, std::uint64_t stream) const {
  const Uniforms first = random.draw({stream});
  const Hypothesis& held =
      *std::ranges::lower_bound(hypotheses_, first[0], {}, &Hypothesis::weight);
  double level = held.level.mean + std::sqrt(held.level.variance) * normal_quantile(first[1]);
  if (first[2] < chance_of_return) level += usual_ - held.level.mean;
  double sum = 0;
  for (int period = 1; period <= periods; ++period) {
    const Uniforms uniforms = random.draw({stream, 0, static_cast<std::uint64_t>(period)});
    level += held.step * normal_quantile(uniforms[0]);
    sum += std::exp(level + held.swing * normal_quantile(uniforms[1]));
  }
  return sum / periods;
}

}  // namespace racksim

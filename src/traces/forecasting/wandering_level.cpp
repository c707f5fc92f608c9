#include "traces/forecasting/wandering_level.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace racksim {
namespace {

constexpr std::chrono::days month{30};

// The constants of the level's moves are calibrated on the public logs of docs/validation.md.
// Before any reading, these two are as likely too small as too large.
constexpr double usual_step_in_month = 0.15;
constexpr double usual_swing = 0.25;
// A level that jumps lands around the usual one.
constexpr auto time_between_jumps_of_counts = 18 * month;
constexpr double size_of_jump = 1.3;
// Assumed: jumps so rare that only a plain one is taken for one.
constexpr auto time_between_jumps_of_readings = 360 * month;

// A quiet or a busy spell may end at once, and one that has just begun most likely does.
double chance_of_return(double periods_since_jump) {
  return std::max(0.2, 1 / (1 + 2 * periods_since_jump));
}

// The factor on steps and swings. A few causes more or fewer change a low level the most.
double unrest_at(double level, double usual) {
  return std::exp(std::clamp(usual - level, -2.0, 2.0) / 4);
}

// From 0.5% to a factor of 5.
std::vector<double> sizes_to_try() {
  std::vector<double> sizes(10);
  for (std::size_t index = 0; index < sizes.size(); ++index)
    sizes[index] = 0.005 * std::pow(1.9, index);
  return sizes;
}

// A half-Cauchy distribution, for sizes that are evenly spaced in their logarithm.
double log_prior(double size, double median) {
  return std::log(size / (1 + std::pow(size / median, 2)));
}

// The normal distribution with the mean and the variance of a mixture.
class Mixture {
 public:
  void add(const Normal& part, double weight) {
    weight_ += weight;
    sum_ += weight * part.mean;
    squares_ += weight * (part.variance + part.mean * part.mean);
  }
  double weight() const { return weight_; }
  Normal whole() const {
    const double mean = sum_ / weight_;
    return {mean, squares_ / weight_ - mean * mean};
  }

 private:
  double weight_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

}  // namespace

void WanderingLevel::Hypothesis::advance(double usual, std::size_t period, double share,
                                         const TakeReading& take_reading) {
  constexpr std::size_t most_filters = 6;
  // It keeps the sums from vanishing after a reading that is far out for every filter.
  constexpr double least_log_likelihood = -200;
  if (chance_of_jump > 0) {
    for (Filter& filter : filters) filter.chance *= 1 - share * chance_of_jump;
    filters.push_back({{usual, size_of_jump * size_of_jump}, share * chance_of_jump, 0});
  }
  double likelihood = 0;
  for (auto& [level, chance, periods_since_jump] : filters) {
    periods_since_jump += share;
    const double unrest = unrest_at(level.mean, usual);
    level.variance += std::pow(unrest * step, 2) * share;
    const Normal expected{level.mean, level.variance + std::pow(unrest * swing, 2) / share};
    const auto [seen, log_likelihood] = take_reading(period, expected);
    const double gain = level.variance / expected.variance;
    level = {level.mean + gain * (seen.mean - level.mean),
             (1 - gain) * level.variance + gain * gain * seen.variance};
    likelihood += chance *= std::exp(std::max(log_likelihood, least_log_likelihood));
  }
  log_weight += std::log(likelihood);
  for (Filter& filter : filters) filter.chance /= likelihood;
  if (filters.size() <= most_filters) return;
  // The least likely one joins that of the next jump.
  const auto least =
      std::ranges::min_element(filters.begin(), filters.end() - 1, {}, &Filter::chance);
  Mixture both;
  for (const Filter& filter : std::span(least, 2)) both.add(filter.level, filter.chance);
  const Filter likelier = std::ranges::max(least[0], least[1], {}, &Filter::chance);
  if (both.weight() > 1e-100) least[1] = {both.whole(), both.weight(), likelier.periods_since_jump};
  filters.erase(least);
}

// A pass from the end lets later readings bear on the level of each period.
WanderingLevel::WanderingLevel(double usual, Duration time_between_jumps, const Periods& periods,
                               const TakeReading& take_reading)
    : periods_(periods), usual_(usual), past_(periods.size()) {
  std::vector<Normal> from_later(periods.size());
  forget_readings(time_between_jumps);
  for (std::size_t index = periods.size(); index-- > 0;)
    from_later[index] = advance(index, take_reading);
  forget_readings(time_between_jumps);
  for (std::size_t index = 0; index < periods.size(); ++index) {
    const Normal earlier = advance(index, take_reading);
    const Normal& later = from_later[index];
    past_[index] =
        std::lerp(earlier.mean, later.mean, earlier.variance / (earlier.variance + later.variance));
  }
}

void WanderingLevel::forget_readings(Duration time_between_jumps) {
  constexpr double variance_of_ignorance = 9;
  const double usual_step = usual_step_in_month / std::sqrt(periods_.count_in(month));
  const double chance_of_jump = -std::expm1(-1 / periods_.count_in(time_between_jumps));
  hypotheses_.clear();
  for (const double step : sizes_to_try()) {
    for (const double swing : sizes_to_try()) {
      const double log_weight = log_prior(step, usual_step) + log_prior(swing, usual_swing);
      for (const double jump : {0.0, chance_of_jump})
        hypotheses_.push_back({step, swing, jump, {{{usual_, variance_of_ignorance}}}, log_weight});
    }
  }
}

// Gives the level in the period, over all hypotheses.
Normal WanderingLevel::advance(std::size_t period, const TakeReading& take_reading) {
  for (Hypothesis& each : hypotheses_)
    each.advance(usual_, period, periods_.share_of(period), take_reading);
  const double likeliest =
      std::ranges::max_element(hypotheses_, {}, &Hypothesis::log_weight)->log_weight;
  Mixture all;
  weights_.clear();
  for (const Hypothesis& each : hypotheses_) {
    const double weight = std::exp(each.log_weight - likeliest);
    for (const auto& filter : each.filters) all.add(filter.level, weight * filter.chance);
    weights_.push_back(all.weight());
  }
  return all.whole();
}

// Laplace's approximation: a normal distribution at the mode, which Newton's method finds.
WanderingLevel WanderingLevel::of_counts(std::span<const Count> counts, double dispersion,
                                         const Periods& periods) {
  Count all{.seen = 0.5};
  for (const auto& [seen, exposure] : counts) all = {all.seen + seen, all.exposure + exposure};
  const auto take_count = [&](std::size_t index, const Normal& expected) {
    const double exposure = counts[index].exposure;
    const double count = std::max(counts[index].seen, 1e-9);  // For its logarithm.
    const double own_level = std::log(count / exposure);
    double mode = std::max(expected.mean, own_level);
    double variance = 0;
    double move = 1;
    while (std::abs(move) > 1e-5) {
      const double mean = exposure * std::exp(mode);
      variance = 1 / (mean / dispersion + 1 / expected.variance);
      move = variance * ((count - mean) / dispersion - (mode - expected.mean) / expected.variance);
      mode += move;
    }
    // Against the count's own level, so that it is at most 0.
    const double fit = count * (mode - own_level + 1) - exposure * std::exp(mode);
    const double surprise = std::pow(mode - expected.mean, 2) / expected.variance;
    return Update{{mode, variance},
                  fit / dispersion + (std::log(variance / expected.variance) - surprise) / 2};
  };
  return {std::log(all.seen / all.exposure), time_between_jumps_of_counts, periods, take_count};
}

WanderingLevel WanderingLevel::of_readings(std::span<const Normal> readings,
                                           const Periods& periods) {
  return {0, time_between_jumps_of_readings, periods,
          [&](std::size_t index, const Normal& expected) {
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
      hypotheses_[std::ranges::lower_bound(weights_, first[0] * weights_.back()) -
                  weights_.begin()];
  auto filter = held.filters.begin();
  for (double left = first[3]; filter + 1 != held.filters.end() && left > filter->chance; ++filter)
    left -= filter->chance;
  // That is the level of as long ago as the prediction reaches ahead.
  const double before = past_at(periods_.span() - periods * periods_.length());
  double level =
      (first[2] < chance_of_return(filter->periods_since_jump) ? before : filter->level.mean) +
      std::sqrt(filter->level.variance) * normal_quantile(first[1]);
  const double unrest = unrest_at(level, usual_);
  double sum = 0;
  for (int period = 1; period <= periods; ++period) {
    const Uniforms uniforms = random.draw({stream, 0, static_cast<std::uint64_t>(period)});
    if (uniforms[2] < held.chance_of_jump)
      level = usual_ + size_of_jump * normal_quantile(uniforms[3]);
    level += unrest * held.step * normal_quantile(uniforms[0]);
    sum += std::exp(level + unrest * held.swing * normal_quantile(uniforms[1]));
  }
  return sum / periods;
}

}  // namespace racksim

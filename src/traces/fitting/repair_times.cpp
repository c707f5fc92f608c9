#include "traces/fitting/repair_times.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>

#include "base/statistics.hpp"

namespace racksim {
namespace {

struct Step {
  double hours = 0;
  double share_within = 0;
};

// What outlasts every finished outage is put at the longest length seen.
std::vector<Step> kaplan_meier(std::span<const LoggedOutage> faults, double& surviving) {
  std::vector<std::pair<Duration, bool>> lengths;
  lengths.reserve(faults.size());
  for (const LoggedOutage& outage : faults) lengths.emplace_back(outage.length, outage.open);
  std::sort(lengths.begin(), lengths.end());
  std::vector<Step> steps;
  surviving = 1;
  auto at_risk = static_cast<double>(lengths.size());
  for (const auto& [length, open] : lengths) {
    if (!open) {
      surviving *= 1 - 1 / at_risk;
      steps.push_back({to_hours(length), 1 - surviving});
    }
    --at_risk;
  }
  if (surviving > 0) steps.push_back({to_hours(lengths.back().first), 1});
  return steps;
}

// Each value is the mean of its slice of the distribution, so the mean of all stays.
std::vector<double> equal_slices(const std::vector<Step>& steps, int count) {
  std::vector<double> values(count);
  double done = 0;
  for (const Step& step : steps) {
    const double until = step.share_within * count;
    for (auto slice = static_cast<int>(done); slice < count && slice < until; ++slice)
      values[slice] += step.hours * (std::min(until, slice + 1.0) - std::max(done, 1.0 * slice));
    done = until;
  }
  std::sort(values.begin(), values.end());
  return values;
}

// Kolmogorov and Smirnov's distance, at the level of 1 in 100 for fitted parameters. In a large log
// it lets a gap of 1% pass.
bool is_rejected(const LengthFit& fit, std::span<const Step> steps) {
  const double allowed = std::max(0.01, 1.3 / std::sqrt(static_cast<double>(steps.size())));
  double before = 0;
  for (const Step& step : steps) {
    const double share = -std::expm1(-fit.cumulative_hazard(step.hours));
    const bool is_last = &step == &steps.back();
    if (step.hours > 0 &&
        (share - before > allowed || (!is_last && step.share_within - share > allowed))) {
      return true;
    }
    before = step.share_within;
  }
  return false;
}

// Fills in all but the fitted family.
std::vector<Step> observe(std::span<const LoggedOutage> faults, RepairTimes& times) {
  constexpr std::size_t most_values = 200;
  std::vector<Step> steps = kaplan_meier(faults, times.unseen_share);
  times.hours = equal_slices(steps, static_cast<int>(std::min(faults.size(), most_values)));
  times.longest_hours = steps.back().hours;
  return steps;
}

}  // namespace

double RepairTimes::mean_hours() const {
  return fitted ? fitted->mean_hours() : mean_of(hours);
}

std::vector<LoggedOutage> RepairTimes::completed(std::vector<LoggedOutage> outages) const {
  const double slice =
      1 / static_cast<double>(std::ranges::count(outages, true, &LoggedOutage::open));
  // Steps of the golden ratio fill the range evenly, whatever the order of the outages.
  double place = 0.5;
  for (LoggedOutage& outage : outages) {
    if (!std::exchange(outage.open, false)) continue;
    const std::span longer(std::ranges::upper_bound(hours, to_hours(outage.length)), hours.end());
    place = std::fmod(place + std::numbers::phi, 1);
    if (longer.empty()) continue;
    const double from = std::floor(place / slice) * slice * static_cast<double>(longer.size());
    const auto count =
        static_cast<std::size_t>(std::ceil(slice * static_cast<double>(longer.size())));
    const std::span own =
        longer.subspan(std::min(static_cast<std::size_t>(from), longer.size() - count), count);
    outage.length = std::chrono::ceil<std::chrono::seconds>(from_hours(mean_of(own)));
  }
  return outages;
}

RepairTimes observed_repair_times(std::span<const LoggedOutage> faults) {
  RepairTimes times;
  observe(faults, times);
  return times;
}

RepairTimes fit_repair_times(std::span<const LoggedOutage> faults) {
  constexpr std::size_t fewest_for_family = 5;
  RepairTimes times;
  const std::vector<Step> steps = observe(faults, times);
  if (steps.size() < fewest_for_family || steps.front().hours == steps.back().hours) return times;

  // No family has many lengths of exactly 0, as a log of crashes or of whole days does.
  if (times.hours[times.hours.size() / 10] == 0) return times;

  // An outage of no length was shorter than the log can tell.
  const double shortest =
      std::find_if(steps.begin(), steps.end(), [](Step step) { return step.hours > 0; })->hours;
  Lengths lengths;
  for (const LoggedOutage& outage : faults) {
    if (outage.open) {
      lengths.add(to_hours(outage.length), Lengths::Bound::at_least);
    } else if (outage.length == no_time) {
      lengths.add(shortest, Lengths::Bound::at_most);
    } else {
      lengths.add(to_hours(outage.length), Lengths::Bound::exact);
    }
  }
  // The log can neither show nor reject a tail that lies far beyond all that it has seen.
  const double longest_mean =
      std::min(times.longest_hours, (times.unseen_share > 0 ? 2 : 1.2) * mean_of(times.hours));
  double best = -HUGE_VAL;
  for (const Family family : {Family::exponential, Family::weibull, Family::lognormal}) {
    const LengthFit fit = lengths.fit(family);
    const double score =
        fit.log_likelihood - (family == Family::exponential ? 0 : least_gain_for_one_parameter);
    if (score <= best || fit.mean_hours() > longest_mean || is_rejected(fit, steps)) continue;
    best = score;
    times.fitted = fit;
  }
  return times;
}

}  // namespace racksim

#include "traces/forecasting/weekly_rhythm.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

constexpr Duration week = std::chrono::weeks{1};
// Assumed: a few outages or a few weeks show no rhythm, so an even week counts as so many of each.
constexpr double even_outages = 100;
constexpr double even_weeks = 2;

}  // namespace

WeeklyRhythm::WeeklyRhythm(const OutageLog& log) {
  for (const LoggedOutage& outage : log.outages) {
    if (outage.start > log.span % week) times_in_week_.push_back(outage.start % week);
  }
  std::ranges::sort(times_in_week_);
  const auto outages = static_cast<double>(times_in_week_.size());
  const auto weeks = static_cast<double>(log.span / week);
  trust_ = outages / (outages + even_outages) * weeks / (weeks + even_weeks);
}

double WeeklyRhythm::busyness(Duration from, Duration to) const {
  if (times_in_week_.empty()) return 1;
  const double usual = to_seconds(to - from) / to_seconds(week);
  return std::lerp(1, (weeks_of_outages_until(to) - weeks_of_outages_until(from)) / usual, trust_);
}

double WeeklyRhythm::weeks_of_outages_until(Duration time) const {
  const auto earlier =
      std::ranges::upper_bound(times_in_week_, time % week) - times_in_week_.begin();
  return static_cast<double>(time / week) +
         static_cast<double>(earlier) / static_cast<double>(times_in_week_.size());
}

}  // namespace racksim

#include "report/html/parts.hpp"

#include <fmt/core.h>

#include "base/quantity.hpp"

namespace racksim {

Tile tile_for(const Result& result, const std::string& label, const std::string& figure) {
  const auto [value, interval] = mean_and_interval(result.figure(figure), is_share(figure));
  return {label, value,
          std::isnan(result.lower_bound(figure)) ? interval : "or more, as work is undone"};
}

ChartAxis axis_for(const std::string& figure) {
  return {fmt::format("{} ({})", figure, figure_named(figure).unit), is_share(figure)};
}

TimeAxis::TimeAxis(Duration length) : length_(length) {
  if (length >= std::chrono::days{4}) {
    unit_ = "days";
    unit_hours_ = 24;
  } else if (length >= std::chrono::hours{4}) {
    unit_ = "hours";
    unit_hours_ = 1;
  }
}

ChartAxis TimeAxis::axis(const std::string& since) const {
  return {.title = fmt::format("{} since {}", unit_, since),
          .min = 0,
          .max = in_units(to_hours(length_))};
}

std::vector<double> TimeAxis::edges(int intervals) const {
  std::vector<double> times;
  for (int index = 0; index <= intervals; ++index)
    times.push_back(in_units(to_hours(length_)) * index / intervals);
  return times;
}

std::vector<double> TimeAxis::middles(int intervals) const {
  std::vector<double> times = edges(intervals);
  const double half = times[1] / 2;
  times.pop_back();
  for (double& time : times) time += half;
  return times;
}

std::string TimeAxis::length_of_each(int intervals) const {
  return round_quantity(to_seconds(length_) / intervals, Dimension::time);
}

Series series_of(const Profile& profile, std::string label, const TimeAxis& time) {
  return {.label = std::move(label),
          .values = profile.means(),
          .positions = time.middles(static_cast<int>(profile.means().size())),
          .lows = profile.lows(),
          .highs = profile.highs()};
}

}  // namespace racksim

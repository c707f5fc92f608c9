#include "report/html/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/quantity.hpp"
#include "report/labels.hpp"
#include "report/log_report.hpp"

namespace racksim {

Tile tile_for(const Result& result, const std::string& label, const std::string& figure) {
  const auto [value, interval] = mean_and_interval(result.figure(figure), is_share(figure));
  return {label, value,
          std::isnan(result.lower_bound(figure)) ? interval : "or more, as work is undone"};
}

ChartAxis axis_for(const Statistic& statistic, const std::string& currency) {
  return {heading_of(statistic, currency), is_share(statistic.figure)};
}

void add_supply(Page& page, const Result& result) {
  const Rows bill = bill_rows(result);
  const Rows parts = spare_part_rows(result);
  const std::string crews = crews_of(result);
  if (bill.empty() && parts.empty() && crews.empty()) return;
  page.add_heading(bill.empty()                     ? "Parts and crews"
                   : parts.empty() && crews.empty() ? "Money"
                                                    : "Money, parts and crews");
  if (!bill.empty()) page.add_table(bill, "lrr");
  if (!parts.empty()) page.add_table(parts, "lrrrr");
  if (!crews.empty()) page.add_paragraph(crews);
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

Series histogram_of(const std::vector<double>& values, std::string label) {
  const int count = std::clamp(static_cast<int>(std::ceil(1.5 * std::sqrt(values.size()))), 3, 40);
  const double width = (values.back() - values.front()) / count;
  Series columns{.label = std::move(label), .values = std::vector<double>(count)};
  for (int index = 0; index < count; ++index)
    columns.positions.push_back(values.front() + (index + 0.5) * width);
  for (const double value : values)
    ++columns.values[std::min(count - 1, static_cast<int>((value - values.front()) / width))];
  return columns;
}

void add_reading(Page& page, const OutageLog& log) {
  Rows rows = reading_rows(log);
  rows.insert(rows.begin(), {"What was read", ""});
  for (const RowNote& note : log.reading.notes) rows.push_back({"", note.text});
  page.add_table(rows, "ll");
}

Series series_of(const Profile& profile, std::string label, const TimeAxis& time) {
  return {.label = std::move(label),
          .values = profile.means(),
          .positions = time.middles(static_cast<int>(profile.means().size())),
          .lows = profile.lows(),
          .highs = profile.highs()};
}

}  // namespace racksim

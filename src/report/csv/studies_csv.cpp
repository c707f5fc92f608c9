#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "report/csv/csv.hpp"
#include "report/grid_words.hpp"
#include "report/studies.hpp"

namespace racksim {
namespace {

std::string one_line(const std::string& error) {
  return text_cell(join(split(error, '\n'), "; "));
}

// A negative number is no formula, and has to stay a number.
std::string value_cell(const std::string& value) {
  const bool is_number = value.size() > 1 && value.front() == '-' &&
                         value.find_first_not_of("0123456789.", 1) == std::string::npos;
  return is_number ? value : text_cell(value);
}

void add_interval(Row& row, const Estimate& estimate) {
  row.insert(row.end(), {number_cell(estimate.mean), number_cell(estimate.ci95_low),
                         number_cell(estimate.ci95_high)});
}

// `last` gives a further column, unless `last_heading` is empty.
template <class Last>
std::string points_csv(const Grid& grid, const std::vector<Point>& points,
                       const std::string& last_heading, Last last) {
  Row header;
  for (const Axis& axis : grid.axes()) header.push_back(text_cell(axis.key));
  // A varied key keeps its name, which tidy data allows only once.
  const auto unique = [&](const std::string& name) {
    return std::count(header.begin(), header.end(), name) > 0 ? name + "_counted" : name;
  };
  Row figures = figure_names(job_names(points));
  if (std::ranges::any_of(points, [](const Point& point) { return point.summary.has_outlook(); }))
    figures = with_outlook(figures);
  for (const std::string& name : figures)
    add_headings(name.starts_with("cluster.") ? unique(name) : name, header);
  header.insert(header.end(), {unique("replications"), "error"});
  if (!last_heading.empty()) header.push_back(last_heading);

  std::string text = csv_line(header);
  for (const Point& point : points) {
    const Summary& summary = point.summary;
    Row row;
    for (const std::string& value : grid.values(point.number)) row.push_back(value_cell(value));
    for (const std::string& name : figures) add_cells(name, summary[name].estimate, row);
    row.insert(row.end(),
               {summary.valid() ? number_cell(summary.replications) : "", one_line(summary.error)});
    if (!last_heading.empty()) row.push_back(last(point));
    text += csv_line(row);
  }
  return text;
}

}  // namespace

std::string compare_csv(const std::vector<Contender>& contenders, const Ranking& ranking) {
  const Contender& base = contenders.front();
  std::string text = csv_line({"scenario", "against", "figure", "from", "to", "change", "change_lo",
                               "change_hi", "significant"});
  for (auto other = contenders.begin() + 1; other != contenders.end(); ++other) {
    for (const std::string& name : figures_of_either(base.result, other->result)) {
      const Difference change = difference(base.result, other->result, name);
      Row row{text_cell(other->name), text_cell(base.name), text_cell(name),
              number_cell(mean_if_any(base.result, name)),
              number_cell(mean_if_any(other->result, name))};
      add_interval(row, change.change);
      row.emplace_back(change.is_clear() ? "true" : "false");
      text += csv_line(row);
    }
    const auto wins_of = [&](const Contender& contender) {
      return std::ranges::find(ranking.standings, &contender, &Standing::contender)->wins;
    };
    if (std::isnan(wins_of(base))) continue;
    text += csv_line({text_cell(other->name), text_cell(base.name), "outlook.wins",
                      number_cell(wins_of(base)), number_cell(wins_of(*other)),
                      number_cell(wins_of(*other) - wins_of(base)), "", "", ""});
  }
  return text;
}

std::string sweep_csv(const Grid& grid, const std::vector<Point>& points) {
  return points_csv(grid, points, "", [](const Point&) { return ""; });
}

std::string search_csv(const Grid& grid, const Goal& goal, const Optimization& found,
                       const std::vector<Point>& points) {
  return points_csv(grid, points, "verdict",
                    [&](const Point& point) { return verdict_on(point, goal, found); });
}

std::string sensitivity_csv(const Sensitivity& sensitivity) {
  Row header{"key", "low", "high"};
  for (const std::string name : {"at_low", "at_high", "swing"})
    header.insert(header.end(), {name, name + "_lo", name + "_hi"});
  header.emplace_back("error");
  std::string text = csv_line(header);
  for (const Influence& influence : sensitivity.influences) {
    Row row{text_cell(influence.key), value_cell(influence.low), value_cell(influence.high)};
    for (const Difference* change : {&influence.at_low, &influence.at_high, &influence.swing}) {
      add_interval(row, influence.error.empty() ? change->change : unknown_estimate);
    }
    row.push_back(one_line(influence.error));
    text += csv_line(row);
  }
  return text;
}

}  // namespace racksim

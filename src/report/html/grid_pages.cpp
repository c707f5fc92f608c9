// The HTML reports of sweep, optimize and provision.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "report/grid_words.hpp"
#include "report/html/parts.hpp"
#include "report/html/reports.hpp"
#include "report/labels.hpp"
#include "report/sweep_answer.hpp"
#include "report/text/run_text.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_points_listed = 200;

// Where a point lies: along the key with the most values, and in the row of its other values.
class Plane {
 public:
  Plane(const Grid& grid, const std::vector<Point>& points) : grid_(grid) {
    const std::vector<Axis>& axes = grid.axes();
    for (std::size_t index = 0; index < axes.size() && !grid.is_zipped(); ++index) {
      if (axes[index].values.size() >= axes[along_].values.size()) along_ = index;
    }
    // A search may have skipped a row's first columns, so the order comes from the grid.
    std::set<int> first_of_rows;
    for (const Point& point : points) {
      std::vector<std::size_t> positions = grid.positions(point.number);
      positions[along_] = 0;
      first_of_rows.insert(grid.is_zipped() ? 0 : grid.point_at(positions));
    }
    for (const int point : first_of_rows) {
      const auto [row, is_new] = row_numbers_.try_emplace(row_name(point), rows_.size());
      if (is_new) rows_.push_back(row->first);
    }
  }

  const Axis& along() const { return grid_.axes()[along_]; }
  bool is_zipped() const { return grid_.is_zipped() && grid_.axes().size() > 1; }
  const std::vector<std::string>& rows() const { return rows_; }
  std::size_t row_of(int point) const { return row_numbers_.at(row_name(point)); }
  std::size_t column_of(int point) const { return grid_.positions(point)[along_]; }

  // The keys of a zipped grid all lie along the one axis.
  ChartAxis columns() const {
    if (!is_zipped()) return {label_of_key(along().key), false, along().values};
    ChartAxis axis{label_of_key(along().key) + ", " + other_keys()};
    for (int point = 0; point < grid_.size(); ++point)
      axis.labels.push_back(join(grid_.values(point), ", "));
    return axis;
  }

  std::string other_keys() const {
    std::vector<std::string> keys;
    for (const Axis& axis : grid_.axes()) {
      if (&axis != &along()) keys.push_back(label_of_key(axis.key));
    }
    return join(keys, ", ");
  }

 private:
  std::string row_name(int point) const {
    if (grid_.is_zipped()) return "";
    std::vector<std::string> values = grid_.values(point);
    values.erase(values.begin() + static_cast<std::ptrdiff_t>(along_));
    return join(values, ", ");
  }

  const Grid& grid_;
  std::size_t along_ = 0;
  std::vector<std::string> rows_;
  std::map<std::string, std::size_t> row_numbers_;
};

// Plain numbers lie to scale, if they rise. Any other values are labels, which keep their units.
std::vector<double> positions_along(const Axis& axis) {
  if (common_dimension(axis.values) != Dimension::number) return {};
  std::vector<double> positions;
  positions.reserve(axis.values.size());
  for (const std::string& value : axis.values)
    positions.push_back(parse_quantity(value, Dimension::number));
  return positions.size() > 2 && std::is_sorted(positions.begin(), positions.end())
             ? positions
             : std::vector<double>{};
}

class GridCharts {
 public:
  GridCharts(Page& page, const Grid& grid, const std::vector<Point>& points, const Point* best)
      : page_(page),
        points_(points),
        plane_(grid, points),
        best_(best),
        skips_some_(std::ssize(points) < grid.size()) {}

  // `bound` is what a requirement asks of it.
  void add(const Statistic& statistic, std::optional<double> bound = {}) {
    const auto lacks_it = [&](const Point& point) {
      return std::isnan(point.summary.value(statistic));
    };
    if (std::all_of(points_.begin(), points_.end(), lacks_it)) return;
    page_.know(label_of(statistic), statistic.name());
    const bool is_first = count_++ == 0;
    if (plane_.rows().size() > most_series || (is_first && plane_.rows().size() > 2))
      add_heat(statistic);
    if (plane_.rows().size() <= most_series) add_curves(statistic, bound);
  }

 private:
  std::vector<Series> rows_for(const Statistic& statistic) const {
    const std::vector<double> none(plane_.along().values.size(), unknown);
    std::vector<Series> rows;
    for (const std::string& name : plane_.rows())
      rows.push_back({.label = name.empty() ? label_of(statistic) : name,
                      .values = none,
                      .lows = none,
                      .highs = none});
    for (const Point& point : points_) {
      Series& row = rows[plane_.row_of(point.number)];
      const std::size_t column = plane_.column_of(point.number);
      row.values[column] = point.summary.value(statistic);
      const Range range = point.summary.range(statistic);
      if (!std::isfinite(range.high - range.low)) continue;
      row.lows[column] = range.low;
      row.highs[column] = range.high;
    }
    return rows;
  }

  ChartAxis axis_of(const Statistic& statistic) const {
    return axis_for(statistic, currency_of(points_));
  }

  void add_curves(const Statistic& statistic, std::optional<double> bound) {
    const std::vector<double> positions =
        plane_.is_zipped() ? std::vector<double>{} : positions_along(plane_.along());
    Chart chart{fmt::format("curves-{}", count_), Chart::Kind::lines, plane_.columns(),
                axis_of(statistic), rows_for(statistic)};
    if (skips_some_) chart.joins = Chart::Joins::across_gaps;
    if (!positions.empty()) chart.x.labels.clear();
    if (best_ != nullptr) {
      const std::size_t column = plane_.column_of(best_->number);
      chart.mark = {positions.empty() ? static_cast<double>(column) : positions[column],
                    chart.series[plane_.row_of(best_->number)].values[column],
                    count_ == 1 ? "best" : ""};
    }
    if (bound) {
      chart.series.push_back({.label = "required",
                              .values = std::vector(plane_.along().values.size(), *bound),
                              .tones = {Tone::neutral},
                              .is_reference = true});
    }
    for (Series& curve : chart.series) curve.positions = positions;
    std::string caption = figure_named(statistic.figure).help + " Bands are 95% intervals.";
    if (plane_.rows().size() > 1)
      caption += " There is a curve for each value of: " + in_sentence(plane_.other_keys()) + ".";
    if (best_ != nullptr) caption += " The ring is the point that the title names.";
    page_.add_chart(label_of(statistic), caption, std::move(chart));
  }

  void add_heat(const Statistic& statistic) {
    Chart chart{fmt::format("heat-{}", count_),
                Chart::Kind::heat,
                plane_.columns(),
                {plane_.other_keys(), false, plane_.rows()},
                rows_for(statistic),
                {},
                axis_of(statistic)};
    for (Series& row : chart.series) {
      row.lows = row.highs = {};
      for (const double value : row.values)
        row.texts.push_back(std::isnan(value) ? "" : show_figure(value, statistic.figure));
    }
    if (best_ != nullptr)
      chart.mark = {static_cast<double>(plane_.column_of(best_->number)),
                    static_cast<double>(plane_.row_of(best_->number))};
    std::string caption = figure_named(statistic.figure).help + " Darker is higher, by rank.";
    if (skips_some_) caption += " Blank cells were not run.";
    if (best_ != nullptr) caption += " The frame is the point that the title names.";
    page_.add_chart(label_of(statistic), caption, std::move(chart));
  }

  Page& page_;
  const std::vector<Point>& points_;
  Plane plane_;
  const Point* best_;
  bool skips_some_;
  int count_ = 0;
};

void add_points(Page& page, const std::string& heading, const Grid& grid, std::vector<Point> points,
                const std::vector<Statistic>& statistics) {
  if (points.empty()) return;
  page.add_heading(heading);
  for (const Axis& axis : grid.axes()) page.know(label_of_key(axis.key), axis.key);
  for (const Statistic& statistic : statistics)
    page.know(heading_of(statistic, currency_of(points)), statistic.name());
  if (points.size() > most_points_listed) {
    page.add_paragraph(fmt::format("The first {} of {}. --format csv has all.", most_points_listed,
                                   with_commas(std::ssize(points))));
    points.resize(most_points_listed);
  }
  page.add_table(point_rows(grid, points, statistics),
                 std::string(grid.axes().size(), 'l') + std::string(statistics.size(), 'r'));
}

// The scenario at the point `shown` stands for all.
Page open_page(const std::string& answer, const Grid& grid, const std::vector<Point>& points,
               const Point& shown, const Scenario& scenario, const CommandWords& command,
               const std::vector<Tile>& tiles) {
  Page page(
      answer,
      fmt::format("{} at {}{}", scenario.label,
                  std::ssize(points) < grid.size() ? with_commas(std::ssize(points)) + " of " : "",
                  counted(grid.size(), "point")),
      command);
  if (!tiles.empty()) page.add_tiles(tiles);
  page.add_warnings(invalid_points(grid, points));
  for (const std::string& warning : shown.summary.warnings)
    page.add_warnings({fmt::format("At {}: {}", describe_design(grid, shown.number), warning)});
  return page;
}

std::string close_page(Page& page, const Grid& grid, const Point& shown, const Scenario& scenario) {
  Assumptions assumptions = assumptions_of(scenario);
  assumptions.notes.push_back(
      {"varied", "The table has the values at " + describe_design(grid, shown.number) + "."});
  page.add_assumptions(assumptions);
  return page.finish();
}

}  // namespace

std::string sweep_html(const Sweep& sweep, const std::vector<Point>& points,
                       const std::optional<Statistic>& named, const CommandWords& command) {
  const auto [leading, best, has_best, answer] = best_of_sweep(sweep.grid, points, named);
  const Estimate& top = best->summary[leading.figure].estimate;
  const SharedScenario scenario = sweep.draft.resolve(sweep.grid.settings(best->number));
  Page page = open_page(answer, sweep.grid, points, *best, *scenario, command, {});
  if (points.size() > 1 && top.ci95_high > top.ci95_low) {
    page.add_paragraph(
        "The best of many estimates is partly the luckiest. The optimize command checks it on "
        "fresh seeds.");
  }
  GridCharts charts(page, sweep.grid, points, has_best && !std::isnan(top.mean) ? best : nullptr);
  const std::vector<Statistic> statistics = with_cost_and_shortage(led_by(leading, points), points);
  for (const Statistic& statistic : statistics) charts.add(statistic);
  add_points(page, "All points", sweep.grid, points, statistics);
  return close_page(page, sweep.grid, *best, *scenario);
}

std::string optimize_html(const Sweep& sweep, const Goal& goal, const Optimization& found,
                          const CommandWords& command) {
  const Point* const winner = found.winner ? &*found.winner : nullptr;
  const Point& shown = point_to_show(found);
  const SharedScenario scenario = sweep.draft.resolve(sweep.grid.settings(shown.number));
  Page page =
      open_page(answer_of(sweep.grid, goal, found), sweep.grid, found.points, shown, *scenario,
                command, found.result ? key_figures(*found.result) : std::vector<Tile>{});
  const std::vector<Statistic> statistics = statistics_of(goal, found.points);
  GridCharts charts(page, sweep.grid, found.points, winner);
  for (const Statistic& statistic : statistics) {
    std::optional<double> bound;
    for (const Requirement& requirement : goal.requirements) {
      if (requirement.statistic.name() == statistic.name()) bound = requirement.bound;
    }
    charts.add(statistic, bound);
  }
  for (const auto& [heading, points] : findings_of(goal, found))
    add_points(page, heading, sweep.grid, points, statistics);
  add_points(page, "All that were tried, on the scenario's own seed", sweep.grid, found.points,
             statistics);
  return close_page(page, sweep.grid, shown, *scenario);
}

std::string provision_html(const Provision& provision, const CommandWords& command) {
  const Grid& grid = provision.sweep.grid;
  const Optimization& found = provision.found;
  const Point& shown = point_to_show(found);
  const SharedScenario scenario = provision.sweep.draft.resolve(grid.settings(shown.number));
  Page page(answer_of(provision),
            found.result ? scenario->label + ": " + subject_of(*found.result) : scenario->label,
            command);
  const std::vector<Statistic> statistics = statistics_of(provision);
  if (found.result) {
    page.add_paragraph(reason_of(provision));
    page.add_tiles(key_figures(*found.result));
    page.add_warnings(provision.warnings);
    page.add_warnings(shown.summary.warnings);
    for (const Statistic& statistic : statistics)
      page.know(heading_of(statistic, scenario->cost.currency), statistic.name());
    page.add_heading("One step fewer and one more");
    page.add_table(step_rows(provision), "l" + std::string(statistics.size(), 'r'));
    add_supply(page, *found.result);
  }
  for (const auto& [heading, points] : findings_of(provision.goal, found))
    add_points(page, heading, grid, points, statistics);
  if (found.result) add_outlook(page, *found.result);
  return close_page(page, grid, shown, *scenario);
}

}  // namespace racksim

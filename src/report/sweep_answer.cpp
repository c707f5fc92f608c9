#include "report/sweep_answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "report/grid_words.hpp"
#include "report/labels.hpp"

namespace racksim {

SweepAnswer best_of_sweep(const Grid& grid, const std::vector<Point>& points,
                          const std::optional<Statistic>& named) {
  const Statistic leading = named.value_or(Statistic{leading_figure(points), {}});
  const bool more_is_better = figure_named(leading.figure).better == Better::higher;
  const auto score = [&](const Point& point) {
    double value = value_for_judging(leading, point.summary, more_is_better);
    // The middle of an interval allows for the rare events that happened not to come.
    if (const Range range = point.summary.range(leading); std::isfinite(range.high - range.low))
      value = std::midpoint(range.low, range.high);
    return std::isnan(value) ? -HUGE_VAL : more_is_better ? value : -value;
  };
  std::vector<const Point*> valid;
  for (const Point& point : points) {
    if (point.summary.valid()) valid.push_back(&point);
  }
  const std::vector<const Point*> rivals = named ? valid : serving_most(points);
  const Point* best = rivals.front();
  for (const Point* point : rivals) {
    if (score(*point) > score(*best)) best = point;
  }
  const auto ties = std::count_if(rivals.begin(), rivals.end(), [&](const Point* point) {
    return point != best && score(*point) == score(*best);
  });
  const bool has_best = score(*best) > -HUGE_VAL;
  const std::string answer =
      !has_best ? "No point has a value for " + in_sentence(label_of(leading))
                : fmt::format(
                      "{} {} {} is {}, at {}{}",
                      rivals.size() < valid.size() ? "Where the most demand is served, the" : "The",
                      more_is_better ? "highest" : "lowest",
                      in_sentence(heading_of(leading, currency_of(points))),
                      show_statistic(leading, best->summary), describe_design(grid, best->number),
                      ties > 0 ? " and at " + counted(ties, "other point") : "");
  return {leading, best, has_best, answer};
}

}  // namespace racksim

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/outlook_words.hpp"
#include "report/studies.hpp"
#include "report/study_words.hpp"
#include "report/text/text_layout.hpp"

namespace racksim {
namespace {

std::string points_table(const Grid& grid, const std::vector<Point>& points,
                         const std::vector<Statistic>& statistics) {
  return columns(point_rows(grid, points, statistics),
                 std::string(grid.axes().size(), 'l') + std::string(statistics.size(), 'r'));
}

std::string reasons(const Grid& grid, const std::vector<Point>& points) {
  std::string text;
  for (const std::string& reason : invalid_points(grid, points)) text += "\n" + wrap(reason, "");
  return text;
}

std::string outlook_table(const Ranking& ranking) {
  const Rows rows = outlook_rows(ranking);
  return rows.empty()
             ? ""
             : "With the uncertain inputs, on the same draws\n" + columns(rows, "lrrrr") + "\n";
}

}  // namespace

std::string compare_text(const Contender& base, const Contender& other, const Ranking& ranking) {
  return wrap(answer_of(base, other), "") + "\n" +
         columns(comparison_rows(base.result, other.result), "lrrrl") + "\n" +
         outlook_table(ranking) + wrap(pairing_of(base.result), "");
}

std::string ranking_text(const Ranking& ranking) {
  constexpr int bar_width = 40;
  const std::vector<Standing>& standings = ranking.standings;
  // A loss is a small share, and gets a scale of its own.
  const Figure& figure = figure_named(ranking.statistic.figure);
  double full = figure.is_share() && figure.better == Better::higher ? 1 : 0;
  for (const Standing& standing : standings) full = std::fmax(full, standing.estimate.mean);
  Rows bars;
  for (const Standing& standing : standings) {
    if (standing.estimate.mean >= 0 && full > 0)
      bars.push_back({standing.contender->label, bar(standing.estimate.mean / full, bar_width)});
  }
  return wrap(answer_of(ranking), "") + "\n" + columns(ranking_rows(ranking), "rlrlrl") + "\n" +
         (bars.empty() ? "" : columns(bars, "ll") + "\n") + outlook_table(ranking) +
         wrap(pairing_of(standings.front().contender->result), "");
}

std::string sweep_text(const Grid& grid, const std::vector<Point>& points,
                       const std::optional<Statistic>& leading) {
  std::vector<Statistic> statistics =
      led_by(leading.value_or(Statistic{usual_figures(points).front(), {}}), points);
  // The screen has room for no more than the usual number.
  statistics.resize(usual_figures(points).size());
  return points_table(grid, points, with_hardware(statistics, grid, points)) +
         reasons(grid, points);
}

std::string optimize_text(const Grid& grid, const Goal& goal, const Optimization& found) {
  const std::vector<Statistic> statistics =
      with_hardware(statistics_of(goal, found.points), grid, found.points);
  std::string text = wrap(answer_of(grid, goal, found), "");
  for (const auto& [heading, points] : findings_of(goal, found)) {
    if (!points.empty()) text += "\n" + heading + "\n" + points_table(grid, points, statistics);
  }
  return text + reasons(grid, found.points);
}

std::string sensitivity_text(const Sensitivity& sensitivity) {
  const std::string& figure = sensitivity.figure;
  Rows rows{{"input", "low", "high", "at low", "at high"}};
  std::string errors;
  for (const Influence& influence : sensitivity.influences) {
    if (!influence.error.empty()) {
      errors += "\n" + wrap(influence.why_left_out(), "");
    } else if (influence.is_clear()) {
      rows.push_back({influence.key, influence.low, influence.high,
                      show_change(influence.at_low.change.mean, figure),
                      show_change(influence.at_high.change.mean, figure)});
    }
  }
  std::string text = wrap(fmt::format("What moves {} from {}, the most first{}", figure,
                                      show_figure(sensitivity.base.mean, figure),
                                      is_share(figure) ? ", in points" : ""),
                          "");
  if (rows.size() > 1) text += "\n" + columns(rows, "lrrrr", "");
  if (const std::string unclear = unclear_inputs(sensitivity); !unclear.empty())
    text += "\n" + wrap(unclear, "");
  return text + errors;
}

}  // namespace racksim

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "report/comparison_words.hpp"
#include "report/decision.hpp"
#include "report/grid_words.hpp"
#include "report/labels.hpp"
#include "report/outlook_words.hpp"
#include "report/studies.hpp"
#include "report/text/text_layout.hpp"

namespace racksim {
namespace {

std::string points_table(const Grid& grid, const std::vector<Point>& points,
                         const std::vector<Statistic>& statistics) {
  return columns_under_labels(
      point_rows(grid, points, statistics),
      std::string(grid.axes().size(), 'l') + std::string(statistics.size(), 'r'));
}

// The last of them give way on a full screen, but for the first `needed`.
std::vector<Statistic> those_that_fit(std::vector<Statistic> statistics, std::size_t needed,
                                      const Grid& grid, const std::vector<Point>& points) {
  while (statistics.size() > needed &&
         !fits_the_screen(points_table(grid, points, with_hardware(statistics, grid, points))))
    statistics.pop_back();
  return with_hardware(statistics, grid, points);
}

std::string legend(const Grid& grid, const std::vector<Statistic>& statistics) {
  std::vector<std::string> keys;
  keys.reserve(grid.axes().size() + statistics.size());
  for (const Axis& axis : grid.axes()) keys.push_back(axis.key);
  for (const Statistic& statistic : statistics) keys.push_back(statistic.name());
  return "\n" + wrap("The columns are " + all_of(keys) + ".", "");
}

// Its figures, and the flags that make it.
std::string of_winner(const Grid& grid, const Optimization& found) {
  if (!found.result) return "";
  constexpr std::size_t widest = 42;
  Rows rows;
  for (const auto& [label, value, remark] : key_figures(*found.result)) {
    const std::string both = remark.empty() ? value : fmt::format("{} ({})", value, remark);
    rows.push_back({label, display_width(both) <= widest ? both : value});
    if (display_width(both) <= widest) continue;
    for (const std::string& line : split(trim(wrap(remark, "", widest)), '\n'))
      rows.push_back({"", line});
  }
  std::string flags = "To run it:";
  for (const Setting& setting : grid.settings(found.winner.value().number)) {
    const std::string flag = " --set " + printable(shell_word(setting.assignment));
    flags += fits_the_screen(flags + flag + " \\") ? flag : " \\\n " + flag;
  }
  return "\n" + columns(rows, "ll") + "\n" + flags + "\n";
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
  // A long label goes on in the next line, to leave room for the figures.
  constexpr std::size_t widest_label = 29;
  Rows rows = comparison_rows(base.result, other.result);
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    const std::size_t space = row->front().rfind(' ', widest_label);
    if (row->front().size() <= widest_label || space == std::string::npos || space == 0) continue;
    const std::string rest = " " + row->front().substr(space);
    row->front().erase(space);
    row = rows.insert(row + 1, {rest});
  }
  return wrap(answer_of(base, other), "") + "\n" + columns(rows, "lrrrl") + "\n" +
         wrap("The rows are " + all_of(figures_to_compare(base.result, other.result)) + ".", "") +
         "\n" + outlook_table(ranking) + wrap(pairing_of(base.result), "");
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
  return wrap(answer_of(ranking), "") + "\n" +
         columns_under_labels(ranking_rows(ranking), "rlrlrl") + "\n" +
         (bars.empty() ? "" : columns(bars, "ll") + "\n") + outlook_table(ranking) +
         wrap(pairing_of(standings.front().contender->result), "");
}

std::string sweep_text(const Grid& grid, const std::vector<Point>& points,
                       const std::optional<Statistic>& leading) {
  std::vector<Statistic> statistics =
      led_by(leading.value_or(Statistic{usual_figures(points).front(), {}}), points);
  const std::size_t usual = statistics.size();
  statistics = with_cost_and_shortage(statistics, points);
  statistics = those_that_fit(statistics, 1 + statistics.size() - usual, grid, points);
  return points_table(grid, points, statistics) + legend(grid, statistics) + reasons(grid, points);
}

std::string optimize_text(const Grid& grid, const Goal& goal, const Optimization& found) {
  const std::vector<Statistic> statistics =
      with_hardware(statistics_of(goal, found.points), grid, found.points);
  std::string text = wrap(answer_of(grid, goal, found), "") + of_winner(grid, found);
  for (const auto& [heading, points] : findings_of(goal, found)) {
    if (!points.empty()) text += "\n" + heading + "\n" + points_table(grid, points, statistics);
  }
  return text + legend(grid, statistics) + reasons(grid, found.points);
}

std::string provision_text(const Provision& provision) {
  const Grid& grid = provision.sweep.grid;
  const Optimization& found = provision.found;
  std::string text =
      wrap(answer_of(provision) + (found.winner ? ". " + reason_of(provision) : ""), "") +
      of_winner(grid, found);
  if (found.winner) {
    if (const std::string crews = crews_of(found.result.value()); !crews.empty())
      text += "\n" + wrap(crews, "");
    if (const Rows parts = spare_part_rows(found.result.value()); !parts.empty())
      text += "\n" + columns(parts, "lrrrr");
    const Rows steps = step_rows(provision);
    text += "\nOne step fewer and one more\n" +
            columns_under_labels(steps, "l" + std::string(steps.front().size() - 1, 'r'));
  }
  const std::vector<Statistic> all = statistics_of(provision);
  for (const auto& [heading, points] : findings_of(provision.goal, found)) {
    if (points.empty() || (found.winner && points.front().number == found.winner->number)) continue;
    std::vector<Statistic> statistics = all;
    while (statistics.size() > 2 && !fits_the_screen(points_table(grid, points, statistics)))
      statistics.pop_back();
    text += "\n" + heading + "\n" + points_table(grid, points, statistics);
  }
  return text;
}

std::string sensitivity_text(const Sensitivity& sensitivity) {
  const std::string& figure = sensitivity.figure;
  Rows rows{{"input", "low", "high", "at low", "at high"}};
  std::string errors;
  for (const Influence& influence : sensitivity.influences) {
    if (!influence.error.empty()) {
      errors += "\n" + wrap(influence.why_left_out(), "");
    } else if (influence.is_clear()) {
      rows.push_back({label_of_key(influence.key), influence.low, influence.high,
                      show_change(influence.at_low.change.mean, figure),
                      show_change(influence.at_high.change.mean, figure)});
      rows.push_back({"  " + influence.key});
    }
  }
  std::string text =
      wrap(fmt::format(
               "What moves {} from {}, the most first{}", in_sentence(label_of_figure(figure)),
               show_figure(sensitivity.base.mean, figure), is_share(figure) ? ", in points" : ""),
           "");
  if (rows.size() > 1) text += "\n" + columns(rows, "lrrrr", "");
  if (const std::string unclear = unclear_inputs(sensitivity); !unclear.empty())
    text += "\n" + wrap(unclear, "");
  return text + errors;
}

}  // namespace racksim

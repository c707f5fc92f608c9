// The outlook in the HTML reports of run and compare.
#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "report/html/parts.hpp"
#include "report/labels.hpp"
#include "report/outlook_words.hpp"

namespace racksim {
namespace {

void add_drivers(Page& page, const Result& result, const std::string& figure) {
  Chart chart{"drivers",
              Chart::Kind::bars,
              {"share of the variance of " + in_sentence(label_of_figure(figure)), true, {}, 0},
              {},
              {{}}};
  for (const Driver& driver : drivers_of(result, figure)) {
    chart.y.labels.push_back(describe(driver, Naming::labels));
    chart.series[0].values.push_back(driver.share);
    chart.series[0].texts.push_back(percent(driver.share, 0));
    chart.series[0].tones.push_back(driver.keys.empty() ? Tone::neutral : Tone::loss);
  }
  if (chart.y.labels.empty()) return;
  page.add_chart("What to measure first",
                 "Knowing an input exactly would remove about its share. Chance stays.",
                 std::move(chart));
}

void add_drawn_inputs(Page& page, const Result& result) {
  const Scenario& scenario = result.scenario();
  Rows rows{{"uncertain input", "stated", "P5", "P50", "P95"}};
  for (const UncertainInput& input : scenario.uncertain) {
    const Node* const stated = node_at(scenario.document, input.name);
    const std::size_t place = rows.size() - 1;
    page.know(label_of_key(input.name), input.name);
    rows.push_back(
        {label_of_key(input.name), stated != nullptr && stated->is_scalar() ? stated->text : ""});
    for (const RangeValue& value : spread_among(result.outlook->draws, place))
      rows.back().push_back(show_drawn(value));
  }
  page.add_table(rows, "lrrrr");
}

}  // namespace

void add_outlook(Page& page, const Result& result) {
  if (!result.has_draws()) return;
  const std::string figure = figure_of_outlook(result);
  page.add_heading("How sure this is");
  if (const std::vector<double> values = result.sorted_values(in_outlook(figure));
      values.front() < values.back() && std::isfinite(values.back())) {
    page.add_chart("The outlook",
                   fmt::format("Each of these {} draws the uncertain inputs anew.",
                               counted(result.replications(), "run")),
                   {"outlook",
                    Chart::Kind::columns,
                    axis_for({figure, {}}, ""),
                    {"draws"},
                    {histogram_of(values, "draws")}});
  }
  add_drivers(page, result, figure);
  add_drawn_inputs(page, result);
}

void add_outlooks(Page& page, const Ranking& ranking) {
  const Rows rows = outlook_rows(ranking);
  if (rows.empty()) return;
  const std::string figure = in_outlook(ranking.statistic.figure);
  Chart chart{"outlooks",
              Chart::Kind::bars,
              axis_for({ranking.statistic.figure, {}},
                       ranking.standings.front().contender->result.scenario().cost.currency),
              {},
              {{.tones = {Tone::good}}}};
  Series& bars = chart.series.front();
  for (const Standing& standing : ranking.standings) {
    const Result& result = standing.contender->result;
    const Estimate drawn = result.has_figure(figure) ? result.figure(figure) : unknown_estimate;
    chart.y.labels.push_back(standing.contender->label);
    bars.values.push_back(drawn.p50);
    bars.lows.push_back(drawn.p5);
    bars.highs.push_back(drawn.p95);
    bars.texts.push_back(show_figure(drawn.p50, figure));
  }
  page.add_chart("With the uncertain inputs",
                 "Bars are medians over the same draws, and whiskers go from P5 to P95.",
                 std::move(chart));
  page.add_table(rows, "lrrrr");
}

}  // namespace racksim

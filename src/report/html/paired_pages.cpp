// The HTML reports of compare and sensitivity, which both show paired differences.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/comparison_words.hpp"
#include "report/html/parts.hpp"
#include "report/html/reports.hpp"
#include "report/labels.hpp"
#include "report/text/run_text.hpp"

namespace racksim {
namespace {

void add_bar(Series& series, const Estimate& estimate, std::string text) {
  series.values.push_back(estimate.mean);
  series.lows.push_back(estimate.ci95_low);
  series.highs.push_back(estimate.ci95_high);
  series.texts.push_back(std::move(text));
}

ChartAxis change_axis(const std::string& figure, const std::string& currency) {
  return {fmt::format("Change in {}{}", in_sentence(heading_of({figure, {}}, currency)),
                      is_share(figure) ? " (percentage points)" : ""),
          is_share(figure)};
}

void add_ranking(Page& page, const Ranking& ranking, const Contender& base) {
  const std::string& figure = ranking.statistic.figure;
  Chart levels{"levels",
               Chart::Kind::bars,
               axis_for(ranking.statistic, base.result.scenario().cost.currency),
               {},
               {{}}};
  page.know(label_of(ranking.statistic), ranking.statistic.name());
  for (const Standing& standing : ranking.standings) {
    levels.y.labels.push_back(standing.contender->label);
    levels.series[0].tones.push_back(standing.contender == &base ? Tone::neutral : Tone::good);
    add_bar(levels.series[0], standing.estimate, show_figure(standing.estimate.mean, figure));
  }
  page.add_chart(label_of(ranking.statistic), "The best comes first. Whiskers are 95% intervals.",
                 std::move(levels));
  if (ranking.standings.size() > 2) page.add_table(ranking_rows(ranking), "rlrlrl");
}

void add_differences(Page& page, const std::vector<Contender>& contenders,
                     const std::string& figure) {
  const Contender& base = contenders.front();
  const double sign_of_gain = figure_named(figure).better == Better::lower ? -1 : 1;
  Chart changes{"changes",
                Chart::Kind::bars,
                change_axis(figure, base.result.scenario().cost.currency),
                {},
                {{}}};
  for (auto other = contenders.begin() + 1; other != contenders.end(); ++other) {
    const Estimate change = difference(base.result, other->result, figure).change;
    changes.y.labels.push_back(other->label);
    changes.series[0].tones.push_back(change.mean * sign_of_gain < 0 ? Tone::loss : Tone::good);
    add_bar(changes.series[0], change, show_change(change.mean, figure));
  }
  page.add_chart("The change from " + base.label,
                 "Whiskers are 95% intervals of the paired differences.", std::move(changes));
}

void add_ledgers(Page& page, const std::vector<Contender>& contenders) {
  Chart chart{"ledgers", Chart::Kind::bars, {"share of the job's GPU time", true}};
  for (const Contender& each : contenders) chart.series.push_back({each.label});
  for (const Figure& bucket : ledger_figures().subspan(1)) {
    const std::string name = "ledger." + std::string(bucket.name);
    const auto has_it = [&](const Contender& each) { return each.result.figure(name).mean > 0; };
    if (std::none_of(contenders.begin(), contenders.end(), has_it)) continue;
    chart.y.labels.push_back(bucket.label);
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      const Estimate estimate = contenders[index].result.figure(name);
      add_bar(chart.series[index], estimate, show_figure(estimate.mean, name));
    }
  }
  if (!chart.y.labels.empty()) page.add_chart("Where time is lost", "", std::move(chart));
}

}  // namespace

std::string compare_html(const std::vector<Contender>& contenders, const Ranking& ranking,
                         const CommandWords& command) {
  const Contender& base = contenders.front();
  const bool is_pair = contenders.size() == 2;
  Page page(is_pair ? answer_of(base, contenders[1]) : answer_of(ranking), pairing_of(base.result),
            command);
  const Contender& best = *ranking.standings.front().contender;
  page.add_heading("The best: " + best.label);
  page.add_tiles(key_figures(best.result));
  page.add_warnings(warnings_on(contenders));
  add_ranking(page, ranking, base);
  add_outlooks(page, ranking);
  add_differences(page, contenders, ranking.statistic.figure);
  if (contenders.size() <= most_series) add_ledgers(page, contenders);
  for (auto other = contenders.begin() + 1; other != contenders.end(); ++other) {
    page.add_heading(other->label + " against " + base.label);
    page.add_table(comparison_rows(base.result, other->result), "lrrrl",
                   figures_to_compare(base.result, other->result));
  }
  page.add_assumptions(assumptions_of_all(contenders));
  return page.finish();
}

std::string sensitivity_html(const Scenario& scenario, const Sensitivity& sensitivity,
                             const CommandWords& command) {
  const std::string& figure = sensitivity.figure;
  Chart chart{"tornado",
              Chart::Kind::bars,
              change_axis(figure, scenario.cost.currency),
              {},
              {{"at its low value"}, {"at its high value"}}};
  std::vector<std::string> errors;
  Rows rows{{"input", "low", "high", "at low", "at high"}};
  Row keys;
  const std::string label = in_sentence(label_of_figure(figure));
  for (const Influence& influence : sensitivity.influences) {
    if (!influence.error.empty()) {
      errors.push_back(influence.why_left_out());
    } else if (influence.is_clear()) {
      chart.y.labels.push_back(label_of_key(influence.key));
      keys.push_back(influence.key);
      rows.push_back({label_of_key(influence.key), influence.low, influence.high,
                      show_change(influence.at_low.change.mean, figure),
                      show_change(influence.at_high.change.mean, figure)});
      add_bar(chart.series[0], influence.at_low.change,
              "at " + influence.low + ": " + show_change(influence.at_low.change.mean, figure));
      add_bar(chart.series[1], influence.at_high.change,
              "at " + influence.high + ": " + show_change(influence.at_high.change.mean, figure));
    }
  }
  Page page(chart.y.labels.empty() ? fmt::format("No input clearly moves {}", label)
                                   : fmt::format("{} moves {} most", chart.y.labels.front(), label),
            fmt::format(
                "{} has a {} of {}. Each input was set low and high, with the others as they are.",
                scenario.label, label,
                show_with_currency(sensitivity.base.mean, figure, scenario.cost.currency)),
            command);
  page.add_warnings(errors);
  if (!chart.y.labels.empty())
    page.add_chart("The inputs, by their effect",
                   "Whiskers are 95% intervals, from runs on the same faults.", std::move(chart));
  if (!keys.empty()) page.add_table(rows, "lrrrr", keys);
  if (const std::string unclear = unclear_inputs(sensitivity); !unclear.empty())
    page.add_paragraph(unclear + ".");
  page.add_assumptions(assumptions_of(scenario));
  return page.finish();
}

}  // namespace racksim

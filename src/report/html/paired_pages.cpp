// The HTML reports of compare and sensitivity, which both show paired differences.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/html/parts.hpp"
#include "report/html/reports.hpp"
#include "report/study_words.hpp"
#include "report/text/run_text.hpp"

namespace racksim {
namespace {

void add_bar(Series& series, const Estimate& estimate, std::string text) {
  series.values.push_back(estimate.mean);
  series.lows.push_back(estimate.ci95_low);
  series.highs.push_back(estimate.ci95_high);
  series.texts.push_back(std::move(text));
}

ChartAxis change_axis(const std::string& figure) {
  return {fmt::format("change in {} ({})", figure,
                      is_share(figure) ? "percentage points" : figure_named(figure).unit),
          is_share(figure)};
}

void add_ranking(Page& page, const Ranking& ranking, const Contender& base) {
  const std::string& figure = ranking.statistic.figure;
  Chart levels{"levels", Chart::Kind::bars, axis_for(figure), {}, {{}}};
  for (const Standing& standing : ranking.standings) {
    levels.y.labels.push_back(standing.contender->label);
    levels.series[0].tones.push_back(standing.contender == &base ? Tone::neutral : Tone::good);
    add_bar(levels.series[0], standing.estimate, show_figure(standing.estimate.mean, figure));
  }
  page.add_chart(ranking.statistic.name(), "The best comes first. Whiskers are 95% intervals.",
                 std::move(levels));
  if (ranking.standings.size() > 2) page.add_table(ranking_rows(ranking), "rlrlrl");
}

void add_differences(Page& page, const std::vector<Contender>& contenders,
                     const std::string& figure) {
  const Contender& base = contenders.front();
  const double sign_of_gain = figure_named(figure).better == Better::lower ? -1 : 1;
  Chart changes{"changes", Chart::Kind::bars, change_axis(figure), {}, {{}}};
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
    chart.y.labels.emplace_back(bucket.name);
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      const Estimate estimate = contenders[index].result.figure(name);
      add_bar(chart.series[index], estimate, show_figure(estimate.mean, name));
    }
  }
  if (!chart.y.labels.empty()) page.add_chart("Where time is lost", "", std::move(chart));
}

// The base's, and then what each of the others has otherwise.
Assumptions assumptions_of_all(const std::vector<Contender>& contenders) {
  const Assumptions base = assumptions_of(contenders.front().result.scenario());
  Assumptions all{{}, base.notes};
  for (auto other = contenders.begin() + 1; other != contenders.end(); ++other) {
    const Assumptions own = assumptions_of(other->result.scenario());
    const auto find_in = [](const Assumptions& some, const std::string& key) {
      return std::find_if(some.values.begin(), some.values.end(),
                          [&](const Assumption& each) { return each.key == key; });
    };
    for (const Assumption& each : own.values) {
      const auto same = find_in(base, each.key);
      if (same == base.values.end() || same->value != each.value)
        all.values.push_back({other->name + ": " + each.key, each.value, each.source});
    }
    for (const Assumption& each : base.values) {
      if (find_in(own, each.key) == own.values.end())
        all.values.push_back({other->name + ": " + each.key, "absent", ""});
    }
    for (const FileNote& note : own.notes) {
      const auto is_it = [&](const FileNote& known) { return known.file == note.file; };
      if (std::none_of(all.notes.begin(), all.notes.end(), is_it)) all.notes.push_back(note);
    }
  }
  all.values.insert(all.values.end(), base.values.begin(), base.values.end());
  return all;
}

}  // namespace

std::string compare_html(const std::vector<Contender>& contenders, const Ranking& ranking,
                         const CommandWords& command) {
  const Contender& base = contenders.front();
  const bool is_pair = contenders.size() == 2;
  Page page(is_pair ? answer_of(base, contenders[1]) : answer_of(ranking), pairing_of(base.result),
            command);
  for (const Contender& each : contenders) {
    for (const std::string& warning : each.result.warnings())
      page.add_warnings({each.name + ": " + warning});
  }
  add_ranking(page, ranking, base);
  add_outlooks(page, ranking);
  add_differences(page, contenders, ranking.statistic.figure);
  if (contenders.size() <= most_series) add_ledgers(page, contenders);
  for (auto other = contenders.begin() + 1; other != contenders.end(); ++other) {
    page.add_heading(other->label + " against " + base.label);
    page.add_table(comparison_rows(base.result, other->result), "lrrrl");
  }
  page.add_assumptions(assumptions_of_all(contenders));
  return page.finish();
}

std::string sensitivity_html(const Scenario& scenario, const Sensitivity& sensitivity,
                             const CommandWords& command) {
  const std::string& figure = sensitivity.figure;
  Chart chart{"tornado",
              Chart::Kind::bars,
              change_axis(figure),
              {},
              {{"at its low value"}, {"at its high value"}}};
  std::vector<std::string> errors;
  for (const Influence& influence : sensitivity.influences) {
    if (!influence.error.empty()) {
      errors.push_back(influence.why_left_out());
    } else if (influence.is_clear()) {
      chart.y.labels.push_back(influence.key);
      add_bar(chart.series[0], influence.at_low.change,
              "at " + influence.low + ": " + show_change(influence.at_low.change.mean, figure));
      add_bar(chart.series[1], influence.at_high.change,
              "at " + influence.high + ": " + show_change(influence.at_high.change.mean, figure));
    }
  }
  Page page(chart.y.labels.empty()
                ? fmt::format("No input clearly moves {}", figure)
                : fmt::format("{} moves {} most", chart.y.labels.front(), figure),
            fmt::format(
                "{} has a {} of {}. Each input was set low and high, with the others as they are.",
                scenario.label, figure, show_figure(sensitivity.base.mean, figure)),
            command);
  page.add_warnings(errors);
  if (!chart.y.labels.empty())
    page.add_chart("The inputs, by their effect",
                   "Whiskers are 95% intervals, from runs on the same faults.", std::move(chart));
  if (const std::string unclear = unclear_inputs(sensitivity); !unclear.empty())
    page.add_paragraph(unclear + ".");
  page.add_assumptions(assumptions_of(scenario));
  return page.finish();
}

}  // namespace racksim

// The HTML report of a fit: the log against the model.
#include <fmt/format.h>

#include <algorithm>

#include "base/statistics.hpp"
#include "report/fit_report.hpp"
#include "report/html/parts.hpp"
#include "report/html/reports.hpp"
#include "report/text/text_layout.hpp"

namespace racksim {
namespace {

constexpr const char* of_model = "one run of the model";

void add_candidates(Page& page, const Fit& fit) {
  Chart chart{"candidates", Chart::Kind::bars, {"hosts down at once"}, {}, {{"mean"}, {"P99"}}};
  const auto add = [&](const std::string& label, const HostsDown& down) {
    chart.y.labels.push_back(label);
    chart.series[0].values.push_back(down.mean);
    chart.series[0].texts.push_back(fixed(down.mean, 2));
    chart.series[1].values.push_back(down.p99);
    chart.series[1].texts.push_back(fixed(down.p99, 1));
  };
  add("the log", fit.logged);
  for (const Candidate& candidate : fit.candidates)
    add(candidate.name() + ": " + verdict_on(candidate, fit), candidate.trial.average);
  page.add_chart(
      "The log against each model",
      fmt::format("Each model is the mean of {} replications. Spares have to cover the P99.",
                  fit.replications),
      std::move(chart));
}

void add_hosts_down(Page& page, const OutageLog& log, const OutageLog& simulated) {
  const TimeAxis time(log.span);
  Chart course{"hosts-down",
               Chart::Kind::lines,
               time.axis("the log began"),
               {.title = "hosts down at once", .min = 0}};
  Chart tail{"tail",
             Chart::Kind::lines,
             {.title = "hosts down at once", .min = 0},
             {"share of time with at least so many", true, {}, 0, 1}};
  for (const OutageLog* each : {&log, &simulated}) {
    const std::string label = each == &log ? "the log" : of_model;
    Profile profile(log.span, History::intervals);
    std::vector<double> shares(1);
    for (const DownSpell& spell : down_spells(*each, no_time, log.span)) {
      profile.change_to(spell.hosts, time_zero + spell.from);
      shares.resize(std::max<std::size_t>(shares.size(), spell.hosts + 2));
      shares[spell.hosts] += to_seconds(spell.length) / to_seconds(log.span);
    }
    profile.close();
    course.series.push_back(series_of(profile, label, time));

    Series& curve = tail.series.emplace_back(Series{label});
    const std::size_t stride = shares.size() / History::intervals + 1;
    double at_least = 1;
    for (std::size_t hosts = 0; hosts < shares.size(); at_least -= shares[hosts++]) {
      if (hosts % stride != 0) continue;
      curve.positions.push_back(static_cast<double>(hosts));
      curve.values.push_back(std::max(0.0, at_least));
    }
  }
  page.add_chart("Hosts down at once",
                 "A good model has spells as busy as the log's, though at other times.",
                 std::move(course));
  page.add_chart("How often so many are down", "", std::move(tail));
}

void add_repairs(Page& page, const OutageLog& log, const OutageLog& simulated) {
  Chart chart{
      "repairs", Chart::Kind::lines, {"percentile of the outages"}, {.title = "hours", .min = 0}};
  constexpr std::array percents{10, 25, 50, 75, 90, 95};
  for (const int percent : percents) chart.x.labels.push_back(fmt::format("P{}", percent));
  for (const OutageLog* each : {&log, &simulated}) {
    std::vector<double> hours;
    hours.reserve(each->outages.size());
    for (const LoggedOutage& outage : each->outages) hours.push_back(to_hours(outage.length));
    if (hours.empty()) continue;
    std::sort(hours.begin(), hours.end());
    Series& curve = chart.series.emplace_back(Series{each == &log ? "the log" : of_model});
    for (const int percent : percents) curve.values.push_back(percentile(hours, percent / 100.0));
  }
  page.add_chart("The length of an outage",
                 "One that is still open at the end counts with its length so far.",
                 std::move(chart));
}

}  // namespace

std::string fit_html(const OutageLog& log, const Fit& fit, const OutageLog& simulated,
                     const CommandWords& command) {
  const HostsDown& modelled = fit.chosen.trial.average;
  Page page(fmt::format("The model ({}) {} the log: {} hosts down at P99, against {}",
                        fit.chosen.name(), fit.chosen.matches() ? "matches" : "misses",
                        fixed(modelled.p99, 1), fixed(fit.logged.p99, 0)),
            describe_log(log, fit.fleet), command);
  page.add_warnings(fit.warnings);
  add_reading(page, log);
  add_candidates(page, fit);
  add_hosts_down(page, log, simulated);
  add_repairs(page, log, simulated);

  Assumptions assumptions{{{"hosts", readable(fit.fleet.hosts), "--hosts"},
                           {"GPUs a host", readable(fit.fleet.gpus_per_host), "--gpus-per-host"},
                           {"the fleet at the start", "healthy", "assumed"}},
                          {}};
  for (const auto& row : estimate_rows(fit)) {
    const bool is_given = row.at(0) == "repair" && log.given_repair;
    assumptions.values.push_back(
        {row.at(0), row.at(1), is_given ? "assumed" : "calibrated: estimated from the log"});
  }
  page.add_assumptions(assumptions);
  return page.finish();
}

}  // namespace racksim

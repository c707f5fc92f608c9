#include "study/baseline.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "io/text_file.hpp"
#include "scenario/yaml/json.hpp"
#include "study/sweep/stored_format.hpp"

namespace racksim {
namespace {

constexpr int baseline_format = 1;

// A fifth of what is promised, since figures of rare events are far from normal.
constexpr double false_alarms = 0.0002;

// A change that brings rare and costly faults also widens the new run's spread. That may widen the
// limit only so far beyond the one that the baseline's spread and its rare events give.
double widest_limit(const BaselineFigure& old, double runs_before, double runs_now, double tail) {
  // A baseline from 0.1.0 does not tell of its rare events.
  const double most_widening = old.jump > 0 ? 1.3 : 3;
  const double variance = old.deviation * old.deviation * (1 / runs_before + 1 / runs_now);
  return most_widening * margin_of(variance, std::max(1.0, runs_before - 1),
                                   old.jump / std::min(runs_before, runs_now), tail);
}

}  // namespace

Baseline read_baseline(const std::string& path) {
  const std::string text = read_text_file(path, 64 << 20);
  try {
    const Json json = Json::parse(text);
    refuse_newer_format(json, baseline_format, Origin::in(path));
    Baseline baseline;
    for (const auto& [name, given] : json.at("baseline").items()) {
      BaselineEntry& entry =
          baseline[name] = {std::max(1, given.at("replications").get<int>()), {}};
      for (const auto& [figure, values] : given.at("figures").items())
        entry.figures[figure] = {values.at("mean"), values.at("sd"), values.value("jump", 0.0)};
    }
    return baseline;
  } catch (const Json::exception& error) {
    refuse(Origin::in(path), "",
           fmt::format("this is no baseline ({}). Restore it, or delete it and run with --update",
                       printable(error.what())));
  }
}

// A line for each figure, so that a change reads well in a diff.
std::string baseline_text(const Baseline& baseline) {
  std::vector<std::string> entries;
  for (const auto& [name, entry] : baseline) {
    std::vector<std::string> lines;
    lines.reserve(entry.figures.size());
    for (const auto& [figure, kept] : entry.figures) {
      Json values{{"mean", kept.mean}, {"sd", kept.deviation}};
      if (kept.jump > 0) values["jump"] = kept.jump;
      lines.push_back(fmt::format("      {}: {}", Json(figure).dump(), values.dump()));
    }
    entries.push_back(fmt::format("    {}: {{\"replications\": {}, \"figures\": {{\n{}\n    }}}}",
                                  Json(name).dump(), entry.replications, join(lines, ",\n")));
  }
  return fmt::format(
      "{{\n  \"format\": {},\n  \"racksim\": \"{}\",\n  \"baseline\": {{\n{}\n  }}\n}}\n",
      baseline_format, version(), join(entries, ",\n"));
}

BaselineEntry baseline_entry(const Result& result) {
  constexpr int fewest_replications = 5;
  if (result.is_random("goodput") && result.replications() < fewest_replications) {
    result.scenario().refuse_key(
        "replications",
        fmt::format("so few cannot tell a change from noise. Use at least {} with a baseline",
                    fewest_replications));
  }
  BaselineEntry entry{result.replications(), {}};
  for (const std::string& name : result.figure_names()) {
    const Sample sample = result.sample(name);
    if (std::isnan(sample.mean)) continue;
    BaselineFigure& figure = entry.figures[name] = {sample.mean};
    if (!result.is_random(name)) continue;
    figure.deviation = std::sqrt(sample.variance() * entry.replications);
    if (const Range jumps = sample.jumps(); figure_named(name).falls_with_faults)
      figure.jump = std::max(jumps.low, jumps.high) * entry.replications;
  }
  return entry;
}

bool Shift::passed() const {
  return std::abs(after - before) <= allowed;
}

// Student's test for two samples, with Bonferroni's share of the false alarms for each figure.
std::vector<Shift> shifts_between(const BaselineEntry& before, const BaselineEntry& after,
                                  int scenarios) {
  const double first = before.replications;
  const double second = after.replications;
  const double freedom = std::max(1.0, first + second - 2);
  std::vector<std::string> jobs;
  for (const auto& [name, figure] : before.figures) {
    if (const std::string job = split_figure(name).job; !job.empty()) add_new(jobs, {job});
  }
  const double tests = static_cast<double>((figures_under("").size() + ledger_figures().size()) *
                                           (1 + jobs.size())) *
                       scenarios;
  const double tail = false_alarms / tests / 2;
  const double critical = student_quantile(1 - tail, freedom);
  std::vector<Shift> shifts;
  for (const std::string& name : figure_names(jobs)) {
    if (!before.figures.contains(name)) continue;
    const BaselineFigure& old = before.figures.at(name);
    if (!after.figures.contains(name)) {
      // Chance alone can leave a run without a fault.
      if (!is_estimated_as(name, Estimation::time_between_faults))
        shifts.push_back({name, old.mean, unknown});
      continue;
    }
    const BaselineFigure& now = after.figures.at(name);
    // With samples of unequal size, the smaller one may have missed a rare event's whole spread.
    const double old_variance = old.deviation * old.deviation;
    const double new_variance = now.deviation * now.deviation;
    const double pooled = ((first - 1) * old_variance + (second - 1) * new_variance) / freedom *
                          (1 / first + 1 / second);
    const double error = std::sqrt(std::max(pooled, old_variance / first + new_variance / second));
    double allowed = critical * error;
    if (figure_named(name).falls_with_faults && old.deviation > 0)
      allowed = std::min(allowed, widest_limit(old, first, second, tail));
    if (is_whole_number(name) && allowed > 0) allowed = std::ceil(allowed) + 1;
    shifts.push_back({name, old.mean, now.mean, allowed + 1e-9 * std::abs(old.mean)});
  }
  return shifts;
}

}  // namespace racksim

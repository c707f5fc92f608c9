#include "traces/fitting/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/problems.hpp"
#include "base/quantity.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "scenario/layers.hpp"

namespace racksim {
namespace {

using namespace std::chrono_literals;

// A large log needs few, and could not afford many.
int replications_for(const OutageLog& log, const LoggedFleet& fleet) {
  constexpr std::int64_t events = 1'500'000;
  return static_cast<int>(
      std::clamp<std::int64_t>(events / (std::ssize(log.outages) + fleet.hosts), 4, 200));
}

std::vector<Candidate> candidates_for(const OutageLog& log, const FitOptions& options,
                                      bool has_patterns) {
  constexpr std::size_t large_log = 200'000;
  std::vector<Candidate> candidates{{.kind = ModelKind::poisson, .ruled_out = has_patterns}};
  if (has_patterns) candidates.push_back({ModelKind::parametric});
  const auto parts = log.outages.size() > large_log ? std::vector{4} : std::vector{32, 16, 8, 4, 2};
  for (const int part : parts) {
    const Duration exact = log.span / part;
    const Duration unit = exact >= 48h ? 24h : exact >= 2h ? 1h : 1min;
    const Duration block = std::max(unit, exact / unit * unit);
    if (block != candidates.back().block) candidates.push_back({ModelKind::resample, block});
  }
  if (options.model == ModelKind::replay) candidates.push_back({ModelKind::replay});
  return candidates;
}

std::string text_of(const Candidate& candidate, const OutageLog& log,
                    std::span<const Outage> outages, const Fit& fit) {
  if (candidate.kind == ModelKind::poisson)
    return parametric_text(fit.parameters.without_patterns(), fit.fleet);
  if (candidate.kind == ModelKind::parametric) return parametric_text(fit.parameters, fit.fleet);
  return trace_text(log, fit.fleet, outages, candidate.block);
}

// How far from their average 99.5% of plain Poisson logs lie. A P99 is also a whole number.
HostsDown poisson_margin_of(const Fit& fit) {
  const HostsDown& error = fit.candidates.front().trial.standard_error;
  const double width = student_quantile(0.9975, fit.replications - 1) * std::sqrt(fit.replications);
  return {width * error.mean, width * error.p99 + 0.5};
}

// Only plain Poisson is forgiven chance: a richer model could scatter until any log is plausible.
double miss_of(const Candidate& candidate, const Fit& fit) {
  HostsDown allowed{std::max(0.10 * fit.logged.mean, 1e-9), std::max(0.15 * fit.logged.p99, 0.5)};
  if (candidate.kind == ModelKind::poisson && !candidate.ruled_out) {
    const HostsDown chance = poisson_margin_of(fit);
    allowed = {std::max(allowed.mean, chance.mean), std::max(allowed.p99, chance.p99)};
  }
  const auto miss_in = [&](double HostsDown::*figure) {
    const double standard_error = candidate.trial.standard_error.*figure;
    return (std::abs(candidate.trial.average.*figure - fit.logged.*figure) + standard_error) /
           allowed.*figure;
  };
  return std::max(miss_in(&HostsDown::mean), miss_in(&HostsDown::p99));
}

Candidate choose(std::vector<Candidate> candidates, std::optional<ModelKind> wanted) {
  // Without a pattern, the parametric model is plain Poisson.
  if (wanted == ModelKind::parametric && !candidates.front().ruled_out) wanted = ModelKind::poisson;
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return wanted ? candidate.kind != *wanted : candidate.ruled_out;
  });
  const auto simplest = std::ranges::find_if(candidates, &Candidate::matches);
  return simplest != candidates.end() ? *simplest
                                      : std::ranges::min(candidates, {}, &Candidate::miss);
}

bool is_far_off(const Candidate& candidate, const HostsDown& logged) {
  const HostsDown& average = candidate.trial.average;
  return !candidate.matches() && (std::abs(average.mean - logged.mean) > 0.15 * logged.mean ||
                                  std::abs(average.p99 - logged.p99) > 0.20 * logged.p99);
}

std::array<HalfOfLog, 2> halves_of(const OutageLog& log) {
  const Duration middle = log.span / 2;
  const auto early = std::ranges::count_if(
      log.outages, [&](const LoggedOutage& outage) { return outage.start < middle; });
  return {{{early, hosts_down_in(log, no_time, middle)},
           {std::ssize(log.outages) - early, hosts_down_in(log, middle, log.span)}}};
}

// The difference of two halves scatters twice as much as the whole.
bool halves_disagree(const Fit& fit) {
  const auto differ = [](double first, double second, double chance) {
    return std::abs(first - second) > std::max(chance, 0.25 * std::min(first, second));
  };
  const auto& [first, second] = fit.halves;
  const HostsDown chance = poisson_margin_of(fit);
  const double burst = fit.parameters.burst ? fit.parameters.burst->size : 1;
  const auto early = static_cast<double>(first.outages);
  const auto late = static_cast<double>(second.outages);
  return differ(early, late, 3 * std::sqrt((early + late) * (2 * burst - 1))) ||
         differ(first.down.mean, second.down.mean, 2 * chance.mean) ||
         differ(first.down.p99, second.down.p99, 2 * chance.p99);
}

std::vector<std::string> warnings_of(const OutageLog& log, const Fit& fit, bool was_named) {
  constexpr std::size_t few_outages = 30;
  std::vector<std::string> warnings;
  if (!fit.chosen.matches()) {
    warnings.emplace_back(was_named ? "The model that --model names does not match the log."
                                    : "No model matches the log, and this is the nearest. --model "
                                      "replay repeats the log itself.");
  }
  if (fit.chosen.kind == ModelKind::replay && !was_named) {
    warnings.emplace_back(
        "No model comes near the log, so this one replays it. Its replications differ only in "
        "where the outages fall.");
  }
  if (halves_disagree(fit)) {
    const auto& [first, second] = fit.halves;
    warnings.push_back(fmt::format(
        "The log's two halves disagree: {} outages against {}, with {:.2f} hosts down against "
        "{:.2f} and a P99 of {} against {}. The months to come may be like neither.",
        with_commas(first.outages), with_commas(second.outages), first.down.mean, second.down.mean,
        first.down.p99, second.down.p99));
  }
  if (const RepairTimes& repair = fit.parameters.repair; repair.unseen_share > 0.1) {
    warnings.push_back(fmt::format(
        "The log cannot tell how long repairs take: {:.0f}% outlast the {} that it has seen. The "
        "model ends them there, so it may have far too few hosts down. Fit a longer log, or close "
        "stale tickets.",
        100 * repair.unseen_share, round_quantity(repair.longest_hours * 3600, Dimension::time)));
  }
  if (log.outages.size() < few_outages) {
    warnings.push_back(fmt::format("With {}, the rate is rough and a pattern would hardly show.",
                                   counted(std::ssize(log.outages), "outage")));
  }
  return warnings;
}

void warn_of_what_is_left_out(const OutageLog& log, std::vector<std::string>& warnings) {
  const auto throughout = std::ranges::count_if(
      log.outages, [](const LoggedOutage& outage) { return outage.began_earlier && outage.open; });
  if (throughout == 0) return;
  warnings.push_back(fmt::format(
      "The model lacks the {} that the log has down from its start to its end. Plan for so many "
      "fewer, or for their repair.",
      counted(throughout, "host")));
}

std::string heading_comment(const OutageLog& log, const Fit& fit) {
  std::string text = fmt::format(
      "# A fault model from `racksim fit`: {}. It describes the log, and is no forecast.\n"
      "# The log has {} in {:.1f} days, on a fleet of {} with {} each.\n"
      "# Hosts down at once, mean and P99: {:.2f} and {} in the log, {:.2f} and {:.1f} here.\n"
      "# Name this file after a scenario, as in `extends: [prometheus-32k, THIS-FILE]`.\n",
      fit.chosen.name(), counted(std::ssize(log.outages), "outage"), to_hours(log.span) / 24,
      counted(fit.fleet.hosts, "host"), counted(fit.fleet.gpus_per_host, "GPU"), fit.logged.mean,
      fit.logged.p99, fit.chosen.trial.average.mean, fit.chosen.trial.average.p99);
  for (std::string warning : fit.warnings) {
    for (std::size_t end = 0; (end = warning.find(". ", end)) != std::string::npos;)
      warning.replace(end, 2, ".\n# ");
    text += "# " + warning + "\n";
  }
  return text + fmt::format("version: {}\n", scenario_version);
}

std::string sources_of(const OutageLog& log, const Fit& fit) {
  std::string basis = fmt::format("From `racksim fit` ({}), on a log of {} in {:.1f} days on {}.",
                                  fit.chosen.name(), counted(std::ssize(log.outages), "outage"),
                                  to_hours(log.span) / 24, counted(fit.fleet.hosts, "host"));
  for (const std::string& warning : fit.warnings) basis += " " + warning;
  if (fit.chosen.kind == ModelKind::poisson)
    return parametric_sources(fit.parameters.without_patterns(), basis);
  if (fit.chosen.kind == ModelKind::parametric) return parametric_sources(fit.parameters, basis);
  return trace_sources(basis);
}

}  // namespace

void warn_of_silence(const OutageLog& log, std::vector<std::string>& warnings) {
  constexpr std::chrono::days shortest{14};
  constexpr double fewest_missing = 30;  // Bursty logs have quiet spells that lack a dozen.
  const std::vector<LoggedOutage> faults = faults_in(log);
  Duration silence{};
  Duration ends{};
  for (Duration last{}; const LoggedOutage& fault : faults) {
    const Duration gap = fault.start - std::exchange(last, fault.start);
    if (gap > silence) std::tie(silence, ends) = std::pair(gap, fault.start);
  }
  if (const Duration gap = log.span - faults.back().start; gap > silence)
    std::tie(silence, ends) = std::pair(gap, log.span);
  if (silence < shortest ||
      static_cast<double>(faults.size()) * to_hours(silence) < fewest_missing * to_hours(log.span))
    return;
  warnings.push_back(
      fmt::format("The log has no fault from day {:.0f} to day {:.0f}{}. That counts as a real "
                  "lull, which lowers "
                  "its rate and widens a forecast. If nobody kept the log then, leave that time "
                  "out with --from or --to.",
                  to_hours(ends - silence) / 24, to_hours(ends) / 24,
                  log.reading.from.empty() ? "" : " after " + log.reading.from));
}

void refuse_unusable_log_or_fleet(const OutageLog& log, const LoggedFleet& fleet) {
  if (fleet.hosts < std::ssize(log.hosts)) {
    refuse(
        Origin::in("--hosts"), "",
        fmt::format("found {}, but the log names {}. Give the whole fleet, healthy hosts included",
                    with_commas(fleet.hosts), counted(std::ssize(log.hosts), "host")));
  }
  if (std::int64_t{fleet.hosts} * fleet.gpus_per_host > most_gpus) {
    refuse(Origin::in("--hosts"), "",
           fmt::format("these hosts have over {} GPUs. Check --hosts and --gpus-per-host",
                       with_commas(most_gpus)));
  }
  if (log.span < 1min || log.span > std::chrono::days{60 * 365}) {
    refuse({}, "",
           fmt::format("the log covers {}; expected from a minute to 60 years. Check --time-unit, "
                       "or give --from and --to",
                       round_quantity(to_seconds(log.span), Dimension::time)));
  }
}

std::string Candidate::name() const {
  return kind_name() + (block ? " " + spell_duration(*block) : "");
}

Fit fit_log(const OutageLog& whole_log, const FitOptions& options) {
  refuse_unusable_log_or_fleet(whole_log, options.fleet);
  Fit fit{.fleet = options.fleet,
          .with_earlier = hosts_down_in(whole_log, no_time, whole_log.span),
          .parameters = estimate_parameters(whole_log, options.fleet.hosts)};
  const OutageLog log = without_earlier_outages(whole_log);
  const bool starts_healthy = log.outages.size() == whole_log.outages.size();
  fit.logged = starts_healthy ? fit.with_earlier : hosts_down_in(log, no_time, log.span);
  fit.halves = halves_of(log);
  fit.replications = replications_for(log, options.fleet);
  fit.candidates = candidates_for(log, options, !fit.parameters.patterns().empty());
  const std::vector<Outage> outages = outages_to_play(log, fit.parameters.repair);
  Execution execution = options.execution;
  int tried = 0;
  execution.on_progress = [&](int done, int each) {
    if (options.execution.on_progress)
      options.execution.on_progress(tried * each + done,
                                    static_cast<int>(fit.candidates.size()) * each);
  };
  const auto judge = [&](Candidate& candidate) {
    candidate.trial = try_model(text_of(candidate, log, std::span(outages).first(1), fit), outages,
                                fit.fleet, log.span, fit.replications, execution);
    candidate.miss = miss_of(candidate, fit);
    ++tried;
  };
  std::ranges::for_each(fit.candidates, judge);
  fit.chosen = choose(fit.candidates, options.model);
  if (!options.model && is_far_off(fit.chosen, fit.logged)) {
    judge(fit.candidates.emplace_back(Candidate{ModelKind::replay}));
    fit.chosen = fit.candidates.back();
  }
  fit.warnings = warnings_of(log, fit, options.model.has_value());
  warn_of_what_is_left_out(whole_log, fit.warnings);
  warn_of_silence(whole_log, fit.warnings);
  fit.file =
      heading_comment(log, fit) + sources_of(log, fit) + text_of(fit.chosen, log, outages, fit);
  if (fit.file.size() > most_scenario_bytes) {
    refuse({}, "",
           fmt::format("the model ({}) holds more outages than a scenario file can. Fit a part of "
                       "the log with --from and --to, or give --model parametric",
                       fit.chosen.name()));
  }
  return fit;
}

}  // namespace racksim

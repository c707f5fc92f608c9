#include <fmt/format.h>

#include <cmath>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/fit_report.hpp"
#include "report/text/text_layout.hpp"

namespace racksim {
namespace {

std::string in_units(double hours) {
  return round_quantity(hours * 3600, Dimension::time);
}

std::string family_of(const LengthFit& fit) {
  if (fit.family == Family::weibull) return "weibull, shape " + readable(1 / fit.spread);
  if (fit.family == Family::lognormal) return "lognormal, sigma " + readable(fit.spread);
  return name_of(fit.family);
}

std::string describe_repair(const RepairTimes& repair, bool is_given) {
  if (is_given) return in_units(repair.mean_hours()) + ", as --repair assumes";
  return (repair.fitted ? family_of(*repair.fitted) : "empirical") + ", mean " +
         (repair.unseen_share > 0.1 ? "at least " : "") + in_units(repair.mean_hours());
}

std::string comparison(const Fit& fit) {
  Rows rows{{"", "mean", "P99", ""}};
  const auto add_logged = [&](const char* name, const HostsDown& down) {
    rows.push_back({name, fixed(down.mean, 2), fixed(down.p99, 0), ""});
  };
  add_logged("the log", fit.with_earlier);
  if (fit.logged.mean != fit.with_earlier.mean) add_logged("  begun in it", fit.logged);
  add_logged("  first half", fit.halves[0].down);
  add_logged("  second half", fit.halves[1].down);
  for (const Candidate& candidate : fit.candidates) {
    rows.push_back({candidate.name(), fixed(candidate.trial.average.mean, 2),
                    fixed(candidate.trial.average.p99, 1), verdict_on(candidate, fit)});
  }
  return fmt::format("Hosts down at once, with each model over {} replications\n",
                     fit.replications) +
         columns(rows, "lrrl");
}

}  // namespace

Rows estimate_rows(const Fit& fit) {
  const FaultParameters& found = fit.parameters;
  const HostPatterns& hosts = found.hosts;
  Rows rows{{"rate", fmt::format("an outage in {} GPU-hours, or {} of a host's up time",
                                 readable(fit.fleet.gpus_per_host / found.poisson_per_hour),
                                 in_units(1 / found.poisson_per_hour))},
            {"repair", describe_repair(found.repair, found.repair_is_given)}};
  if (hosts.lifetime) {
    rows.push_back({"lifetime", family_of(*hosts.lifetime) + ", mean " +
                                    in_units(1 / hosts.per_hour) +
                                    (hosts.starts_new ? ", from new" : ", of mixed ages")});
  }
  if (found.burst) {
    rows.push_back(
        {"burst", fmt::format("{} faults within {} (by moments)", readable(found.burst->size),
                              in_units(to_hours(found.burst->within)))});
  }
  if (found.drift) {
    rows.push_back(
        {"drift", fmt::format("sigma {}, period {} (by moments)", readable(found.drift->sigma),
                              in_units(to_hours(found.drift->period)))});
  }
  if (hosts.lemon_share > 0) {
    rows.push_back(
        {"lemons", fmt::format("{} of hosts fail {} times as often", percent(hosts.lemon_share, 1),
                               readable(hosts.lemon_factor))});
  }
  if (hosts.relapse_share > 0) {
    rows.push_back(
        {"relapse", fmt::format("{} of repairs, after {} on average",
                                percent(hosts.relapse_share, 1), in_units(hosts.relapse_hours))});
  }
  if (found.patterns().empty()) rows.push_back({"patterns", "none is significant"});
  return rows;
}

std::string verdict_on(const Candidate& candidate, const Fit& fit) {
  const bool needs_chance =
      candidate.kind == ModelKind::poisson &&
      std::abs(candidate.trial.average.mean - fit.logged.mean) > 0.1 * fit.logged.mean;
  const std::string verdict = candidate.matches()
                                  ? (needs_chance ? "matches within chance" : "matches")
                              : candidate.miss <= 1 ? "lacks the log's patterns"
                                                    : "misses";
  return candidate.name() == fit.chosen.name() ? verdict + ", chosen" : verdict;
}

std::string fit_text(const OutageLog& log, const Fit& fit) {
  std::string text = wrap(describe_log(log, fit.fleet), "") + reading_text(log);
  text += "\nEstimates\n" + columns(estimate_rows(fit), "ll") + "\n" + comparison(fit);
  text += "\n" + wrap(
                     "The model replaces a scenario's faults of hosts and GPUs. Those of racks, "
                     "switches, the network and the facility stay.",
                     "");
  for (const std::string& warning : fit.warnings) text += "\n" + wrap("Warning: " + warning, "");
  return text;
}

}  // namespace racksim

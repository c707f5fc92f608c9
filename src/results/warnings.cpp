#include "results/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "io/text_file.hpp"
#include "results/ineffective_keys.hpp"
#include "results/serving_warnings.hpp"
#include "results/shop_warnings.hpp"
#include "scenario/builtins.hpp"

namespace racksim {
namespace {

bool loses_bandwidth(const Faults& faults) {
  const auto in_network = [](const auto& fault) {
    return fault.component >= Component::optic && fault.component <= Component::bag_plane;
  };
  return std::any_of(faults.classes.begin(), faults.classes.end(), in_network) ||
         std::any_of(faults.script.begin(), faults.script.end(), in_network);
}

std::string explain_gap(double mtbi, double mtbf, bool short_of_hardware) {
  if (std::isnan(mtbi))
    return "Faults struck the job but never interrupted it, as it was not running.";
  const std::string gap =
      mtbi > 3 * mtbf
          ? fmt::format("The MTBI is {:.0f} times the MTBF", mtbi / mtbf)
          : fmt::format("The MTBI is {:.0f}% {} the MTBF", std::abs(mtbi / mtbf - 1) * 100,
                        mtbi > mtbf ? "above" : "below");

  return gap +
         (short_of_hardware
              ? ": a job that lacks hardware is seldom interrupted. Judge the fleet by the MTBF."
              : ": many faults while the job or a replica is stopped are no interruptions. Judge "
                "the fleet by the MTBF.");
}

// One warning for each reason.
void warn_of_ineffective_keys(const Plan& plan, std::vector<std::string>& notes) {
  constexpr std::size_t most_named = 4;
  std::vector<IneffectiveKey> rest = ineffective_keys(plan);
  while (!rest.empty()) {
    const std::string lack = rest.front().lack;
    std::vector<std::string> names;
    for (const IneffectiveKey& each : rest) {
      if (each.lack == lack && names.size() < most_named)
        names.push_back("`" + printable(each.key) + "`");
    }
    const auto count =
        std::erase_if(rest, [&](const IneffectiveKey& each) { return each.lack == lack; });
    if (count > most_named)
      names.push_back(counted(static_cast<std::int64_t>(count - most_named), "other key"));
    notes.push_back(fmt::format("{} {} no effect, as {}.", all_of(names),
                                names.size() == 1 ? "has" : "have", lack));
  }
}

void warn_of_uncovered_rollouts(const Result& result, std::vector<std::string>& notes) {
  const auto& causes = result.plan->faults.rollout_causes;
  const auto interrupts = [&](const Tally& tally) {
    return std::any_of(causes.begin(), causes.end(),
                       [&](CauseId cause) { return tally.causes[cause].interruptions > 0; });
  };
  if (std::none_of(result.tallies.begin(), result.tallies.end(), interrupts)) return;
  notes.push_back(fmt::format(
      "A roll-out interrupts work, as too few spares can stand in for a pod. Keep as many warm "
      "spare domains in each pool as `cluster.pod_domains`{}.",
      result.plan->layout.has_borrowers() ? ", beside those that are borrowed" : ""));
}

void warn_of_trips(const Result& result, std::vector<std::string>& notes) {
  double trips = 0;
  for (const Tally& tally : result.tallies) trips += static_cast<double>(tally.power.trips);
  if (trips == 0) return;
  trips /= result.replications();
  notes.push_back(
      fmt::format("Overloads trip the load: {} a run on average. Raise the limit, or {}.",
                  trips < 10 ? fmt::format("{:.2g}", trips) : with_commas(std::llround(trips)),
                  result.scenario().power.value().dimmer ? "let Dimmer go faster or lower"
                                                         : "set `power.dimmer: {}`"));
}

// What follows from a known bottleneck is not told as well.
std::vector<std::string> warnings_on(const Result& result, JobId id, bool has_bottleneck) {
  const JobPlan& job = result.plan->jobs[id];
  const auto mean = [&](const char* name) { return result.figure(job.figure(name)).mean; };
  std::vector<std::string> notes;
  if (mean("goodput") < 0.01 && !has_bottleneck)
    notes.emplace_back("The job makes next to no progress. The ledger shows what stops it.");
  if (const auto dropped = warning_of_dropped_demand(result, job)) notes.push_back(*dropped);
  if (!job.trains()) return notes;
  // Faults in workers are no interruptions, and evictions are no faults.
  const bool are_comparable = !job.workers && !job.given->borrows && !has_bottleneck;
  const double mtbi = mean("mtbi_gpu_hours");
  if (const double mtbf = mean("mtbf_gpu_hours");
      are_comparable && mtbf > 0 && !(std::abs(mtbi / mtbf - 1) <= 0.05))
    notes.push_back(explain_gap(mtbi, mtbf, mean("hardware_short_share") > 0.05));
  const TrainingRules& rules = job.training;
  const auto unfinished =
      std::count_if(result.tallies.begin(), result.tallies.end(),
                    [&](const Tally& tally) { return rules.work && !tally.jobs[id].done; });
  if (unfinished > 0) {
    notes.push_back(fmt::format(
        "`{}` was not done in {} of {}.{}", job.given->key(job.given->tokens ? "tokens" : "work"),
        with_commas(unfinished), counted(result.replications(), "replication"),
        has_bottleneck ? "" : " Raise `duration`."));
  } else if (rules.work && result.leaves_work_undone(id)) {
    notes.push_back(
        fmt::format("Rare faults leave `{}` undone in {:.2g}% of runs. Raise `duration`.",
                    job.given->key(job.given->tokens ? "tokens" : "work"),
                    100 * result.chance_of_undone_work(id)));
  }
  if (const Duration upload = result.tallies.front().jobs[id].full_upload;
      to_seconds(upload) > 1.001 * to_seconds(rules.interval)) {
    notes.push_back(fmt::format("An upload takes {}, longer than the checkpoint interval.",
                                round_quantity(to_seconds(upload), Dimension::time)));
  }
  if (!rules.exchange && loses_bandwidth(result.scenario().faults)) {
    notes.push_back(
        fmt::format("Lost bandwidth slows only transfers, as the step is given. With `{}` it slows "
                    "training too.",
                    job.given->key("model")));
  }
  return notes;
}

void tell_of_staying_classes(const Faults& faults, std::vector<std::string>& notes) {
  std::vector<std::string> replaced;
  replaced.reserve(faults.replaces.size());
  for (const Component component : faults.replaces) replaced.push_back(name_of(component));
  std::vector<std::string> staying;
  for (const FaultClass& given : faults.classes) {
    if (std::ranges::count(faults.replaces, given.component) == 0)
      staying.push_back(quote(given.name));
  }
  if (replaced.empty() || staying.empty()) return;
  notes.push_back(
      fmt::format("The fault model replaces only the classes whose component is {}. These stay: "
                  "{}. If its log has their "
                  "outages too, set them to null under `faults.classes`.",
                  one_of(replaced), join(staying, ", ")));
}

void warn_of_single_replicas(const Plan& plan, std::vector<std::string>& notes) {
  for (const JobPlan& job : plan.jobs) {
    const std::string key = job.given->key("recovery.replica.gpus");
    if (!job.trains() || plan.layout.holdings[job.holder].replicas() > 1 ||
        !job.given->recovery.replica ||
        !builtin::is_from(nearest_node(plan.scenario->document, key).origin,
                          builtin::recovery_presets))
      continue;
    notes.push_back(fmt::format(
        "One replica of the recovery preset takes all of the {}'s GPUs, so each fault restarts it. "
        "Lower `{}`.",
        job.syncer ? "learner" : "job", key));
  }
}

void warn_of_values_outside_ranges(const Scenario& scenario, std::vector<std::string>& notes) {
  for (const UncertainInput& input : scenario.uncertain) {
    if (!input.leaves_out_value_in(scenario.document)) continue;
    notes.push_back(fmt::format(
        "The stated `{}` lies outside its range of {} to {}, so the answer and the outlook rest on "
        "different values. Change one of the two.",
        printable(input.name), input.low.value(), input.high.value()));
  }
}

}  // namespace

std::vector<std::string> each_warning_once(const std::vector<std::vector<std::string>>& by_place,
                                           const std::function<std::string(std::size_t)>& describe,
                                           const std::string& preposition,
                                           const std::string& noun) {
  struct Kind {
    std::size_t first_place = 0;
    std::string first_warning;
    int further_places = 0;
  };
  std::vector<Kind> kinds;
  std::map<std::string, std::size_t> by_words;
  for (std::size_t place = 0; place < by_place.size(); ++place) {
    for (const std::string& warning : by_place[place]) {
      std::string words = warning;
      std::erase_if(words, [](unsigned char letter) { return std::isalpha(letter) == 0; });
      const auto [known, is_new] = by_words.try_emplace(words, kinds.size());
      if (is_new) kinds.push_back({place, warning});
      if (!is_new) ++kinds[known->second].further_places;
    }
  }
  std::vector<std::string> told;
  told.reserve(kinds.size());
  for (const Kind& kind : kinds) {
    const std::string others = kind.further_places == 0
                                   ? ""
                                   : fmt::format(", and likewise {} {}", lower_case(preposition),
                                                 counted(kind.further_places, "other " + noun));
    told.push_back(fmt::format("{} {}{}: {}", preposition, printable(describe(kind.first_place)),
                               others, kind.first_warning));
  }
  return told;
}

std::vector<std::string> warnings_on_input(const Plan& plan) {
  std::vector<std::string> notes;
  if (const auto& undecoded = plan.scenario->undecoded) {
    notes.push_back(fmt::format("A byte at {} cannot be decoded, and is spelled out. {}.",
                                undecoded->describe_briefly(), encoding_advice));
  }
  tell_of_staying_classes(plan.scenario->faults, notes);
  warn_of_single_replicas(plan, notes);
  warn_of_ineffective_keys(plan, notes);
  warn_of_values_outside_ranges(*plan.scenario, notes);
  if (const auto missing = warning_of_missing_prices(plan)) notes.push_back(*missing);
  return notes;
}

std::vector<std::string> warnings_on_run(const Result& result) {
  std::vector<std::string> notes;
  if (!result.missed_precision.empty()) notes.push_back(result.missed_precision);
  warn_of_uncovered_rollouts(result, notes);
  const std::optional<std::string> bottleneck = warning_of_bottleneck(result);
  if (bottleneck) notes.push_back(*bottleneck);
  std::vector<std::vector<std::string>> by_job;
  for (const JobId id : result.plan->jobs.ids())
    by_job.push_back(warnings_on(result, id, bottleneck.has_value()));
  const std::vector<std::string> names = result.scenario().job_names();
  add_new(notes, names.empty() ? by_job.front()
                               : each_warning_once(
                                     by_job, [&](std::size_t job) { return quote(names[job]); },
                                     "In", "job"));
  warn_of_trips(result, notes);
  if (result.replications() == 1 && result.has_chance()) {
    notes.emplace_back("One replication gives no confidence interval. Raise `replications`.");
  }
  return notes;
}

std::vector<std::string> Result::warnings() const {
  std::vector<std::string> notes = warnings_on_input(*plan);
  add_new(notes, warnings_on_run(*this));
  return notes;
}

}  // namespace racksim

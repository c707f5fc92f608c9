#include "results/closed_form.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace racksim {
namespace {

// The formulas are of one job, and count the faults of the parts that it computes on.
bool formulas_apply(const Plan& plan) {
  const Scenario& scenario = *plan.scenario;
  const auto is_counted = [](const FaultClass& given) {
    return !is_network(given.component) && !is_facility(given.component);
  };
  return !scenario.involves.beyond_formulas && scenario.jobs.size() == 1 &&
         (!plan.power || plan.power->only_measures()) &&
         std::ranges::all_of(scenario.faults.classes, is_counted);
}

// The formulas know no slowdown and no planned stop, whichever mechanism brought one.
bool has_other_losses(const Result& result) {
  return result.figure("ledger.slowdown").mean > 0 || result.figure("ledger.maintenance").mean > 0;
}

// Of the parts that the job holds on a healthy fleet.
double strikes_per_second(const ResolvedClass& fault_class, const Layout& layout) {
  double per_hour = 0;
  std::set<int> shared;
  for (const Place& place : layout.holdings[HolderId{0}].places) {
    const Pool& pool = layout.pools[place.pool];
    const DomainId id = place.usual;
    const Domain& domain = layout.domains[id];
    const ClassRate& rate = fault_class.rates[pool.platform];
    const int hosts = divide_up(place.ranks.count, domain.gpus_per_host);
    const Span parts = parts_in(layout, rate.component, id);
    int count = parts.count;
    if (rate.component == Component::host) count = hosts;
    if (rate.component == Component::gpu)
      count =
          layout.spare_unit == SpareUnit::gpu ? place.ranks.count : hosts * domain.gpus_per_host;
    if (rate.component >= Component::pod) count = shared.insert(parts.first).second ? 1 : 0;
    per_hour += count * rate.per_hour;
  }
  return per_hour / 3600;
}

}  // namespace

std::optional<ClosedForm> closed_form(const Result& result) {
  const Plan& plan = *result.plan;
  if (!formulas_apply(plan) || has_other_losses(result)) return std::nullopt;
  const JobPlan& job = *plan.sole_job();
  const Holding& holding = plan.layout.holdings[job.holder];
  const Recovery& recovery = job.given->recovery;
  double rate = 0;
  double detecting = 0;  // The rate times the mean detection time.
  for (const ResolvedClass& fault_class : plan.faults.classes) {
    const FaultClass& given = *fault_class.given;
    const double own = strikes_per_second(fault_class, plan.layout);
    rate += own;
    detecting += own * (given.detect ? to_seconds(given.detect->mean())
                                     : given.detect_factor * to_seconds(recovery.detect));
  }
  const TrainingRules& rules = job.training;
  const double interval = to_seconds(rules.interval);
  const double upload = to_seconds(result.tallies.front().jobs[JobId{0}].full_upload);
  if (rate == 0 || upload > interval || uploads_as_events(plan, job) > 0) return std::nullopt;
  // The formulas are of the long run, but a run begins with a checkpoint and keeps its last work.
  constexpr double fewest_cycles = 50;
  if (result.figure("elapsed_hours").mean * 3600 < fewest_cycles * interval) return std::nullopt;
  const double cycle = interval + to_seconds(rules.stall);
  ClosedForm form{0, rules.gpus * (1 + detecting) / rate / 3600};

  const int replicas = holding.replicas();
  const int least = rules.least_replicas.of(replicas);
  const double bringing_up = to_seconds(recovery.restart.at(rules.gpus));
  if (!recovery.replica || least == replicas) {
    const double restart = bringing_up + (rules.checkpoint_bytes > 0 ? upload : 0);
    form.goodput = rate * interval * std::exp(-rate * (upload + restart)) /
                   std::expm1(rate * cycle) / (1 + detecting);
    return form;
  }
  const double stall = to_seconds(recovery.replica->stall.at(rules.gpus));
  const double out = rate * std::max(0.0, to_seconds(recovery.replica->rejoin) - stall);
  // It leaves job restarts out, so these have to be rare.
  if (replicas - least < out + 3 * std::sqrt(out) ||
      holding.replica_gpus < holding.places[PlaceId{0}].ranks.count)
    return std::nullopt;
  constexpr double most_lost_to_restarts = 0.002;
  const double restarts_per_second =
      result.figure("job_restarts").mean / result.figure("elapsed_hours").mean / 3600;
  if (restarts_per_second * (interval / 2 + bringing_up) > most_lost_to_restarts)
    return std::nullopt;
  const double live = std::exp(-out / replicas);
  const double step = rate * to_seconds(rules.step);
  const double running = recovery.replica->stall_again ? std::exp(-rate * stall) / (1 + detecting)
                                                       : 1 / (1 + detecting + rate * stall);
  if (!recovery.replica->stall_again) form.mtbi_gpu_hours += rules.gpus * stall / 3600;
  form.goodput = live * running * interval / cycle * step / std::expm1(step);
  form.mtbi_gpu_hours /= std::exp(-rate * to_seconds(recovery.replica->rejoin) / replicas);
  form.exact = false;
  return form;
}

}  // namespace racksim

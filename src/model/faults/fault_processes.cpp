#include "model/faults/fault_processes.hpp"

#include "plan/warm_up.hpp"

namespace racksim {

FaultProcesses::FaultProcesses(const Plan& plan, const Random& random, int forced) {
  const Scenario& scenario = *plan.scenario;
  const Duration warm_up = plan.faults.warm_up;
  const Instant end = time_zero + scenario.duration;

  RateCurve& common = curves_.emplace_back(scenario, warm_up, scenario.faults.timeline);
  if (const auto& drift = scenario.faults.drift)
    common = common * RateCurve(scenario, warm_up, *drift, random);
  for (const ResolvedClass& resolved : plan.faults.classes) {
    const std::vector<RatePoint>& timeline = resolved.given->timeline;
    if (!timeline.empty()) curves_.push_back(common * RateCurve(scenario, warm_up, timeline));
    class_curves_.push_back(timeline.empty() ? &common : &curves_.back());
    processes_.emplace_back(random, *class_curves_.back(), resolved.warm_up, end);
  }
  if (scenario.power) {
    for (const GridEvent& event : scenario.power->grid) {
      const Duration own = event.mtbf ? warm_up_of(event, scenario) : no_time;
      processes_.emplace_back(random, curves_.emplace_back(own), own, end);
    }
  }
  for (const RareFault& rare : plan.rare_faults) {
    PoissonProcess& process =
        rare.fault_class >= 0 ? of_class(rare.fault_class) : of_grid(rare.grid_event);
    process.watch(rare, std::ssize(watched_) == forced);
    watched_.push_back(&process);
  }
}

std::vector<double> FaultProcesses::odds(Instant now) const {
  std::vector<double> all;
  all.reserve(watched_.size());
  for (const PoissonProcess* process : watched_) all.push_back(process->odds(now));
  return all;
}

}  // namespace racksim

#include "run/event_budget.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/faults/ageing_faults.hpp"
#include "model/faults/trace_faults.hpp"
#include "plan/rate_curve.hpp"
#include "run/rare_events.hpp"

namespace racksim {
namespace {

struct EventSource {
  std::string key;
  std::string remedy;
  double events = 0;
};

// How many times more often than its MTBF says a class fails, as with very young or worn parts.
double ageing_factor(const ResolvedClass& fault_class, const Faults& faults, double hours) {
  double factor = 1;
  if (!fault_class.given->ages() || !fault_class.given->lifetime.value().age) return factor;
  const Lifetime& lifetime = fault_class.given->lifetime.value();
  const double age = to_hours(lifetime.age.value() + faults.screening.burn_in.value_or(no_time));
  for (const ClassRate& rate : fault_class.rates) {
    const double per_hour = rate.per_hour / fault_class.burst_size();
    if (const double lives = hours * per_hour; lives > 0)
      factor = std::max(factor, LifeCurve(lifetime).faults_within(lives, age * per_hour) / lives);
  }
  return factor;
}

void add_power_events(const Plan& plan, std::vector<EventSource>& sources) {
  const Power& power = *plan.power.value().given;
  const double seconds = to_seconds(plan.scenario->duration);
  // Each may take Dimmer down to its lowest cap and up again.
  const double each =
      1 + (power.dimmer ? 2 * (1 - plan.power->lowest_cap()) / power.dimmer->step : 0);
  for (const GridEvent& event : power.grid) {
    const auto gap = event.mtbf ? event.mtbf : event.every;
    sources.push_back({"power.grid." + event.name, "Let it come less often",
                       each * (gap ? seconds / to_seconds(*gap) : 1)});
  }
  if (plan.power->has_limits) {
    sources.push_back(
        {"power.trip.reset", "Lengthen it",
         plan.layout.buildings.size() * seconds / to_seconds(power.trip.after + power.trip.reset)});
  }
}

std::vector<EventSource> event_sources(const Plan& plan) {
  const Scenario& scenario = *plan.scenario;
  const Faults& faults = scenario.faults;
  const double hours = to_hours(scenario.duration + plan.faults.trace_warm_up);
  const RateCurve curve(scenario, plan.faults.warm_up, faults.timeline);
  std::vector<EventSource> sources{
      {"faults.script", "Shorten the script", static_cast<double>(plan.faults.script.size())}};
  for (const ResolvedClass& fault_class : plan.faults.classes) {
    const FaultClass& given = *fault_class.given;
    const double exposed =
        (curve * RateCurve(scenario, plan.faults.warm_up, given.timeline))
            .hours_between(time_zero - fault_class.warm_up, time_zero + scenario.duration);
    const double ageing = ageing_factor(fault_class, faults, exposed);
    const bool by_lifetime = ageing > 2;
    sources.push_back(
        {given.share && given.scale == 1 && !by_lifetime ? "faults.mtbi"
                                                         : "faults.classes." + given.name,
         by_lifetime ? "Check this rate and its `lifetime`" : "Check this rate and its unit",
         draws_per_hour(fault_class, plan.layout) * exposed * ageing});
    if (faults.lemons && is_in_host(given.component)) {
      sources.push_back(
          {"faults.lemons", "Lower their factor",
           sources.back().events * faults.lemons->share * (faults.lemons->factor - 1)});
    }
  }
  if (const auto& trace = faults.trace) {
    const double each_pass = static_cast<double>(trace->outages.size()) +
                             (trace->block ? to_hours(trace->span) / to_hours(*trace->block) : 0);
    sources.push_back({"faults.trace", "Check its hosts and its span",
                       each_pass * tiles_of(*trace, plan.layout) * hours / to_hours(trace->span)});
  }
  for (EventSource& source : sources) source.events *= faults_from_each(faults);
  for (const PlannedStop& stop : scenario.maintenance.stops) {
    if (stop.every)
      sources.push_back({"maintenance.stops", "Stop less often", hours / to_hours(*stop.every)});
  }
  if (plan.power) add_power_events(plan, sources);
  for (const JobPlan& job : plan.jobs) {
    if (plan.shortcuts || !job.trains()) continue;
    sources.push_back({job.given->key("step"),
                       "Drop --no-shortcuts, under which each step is an event",
                       job.given->learner_count() * to_seconds(scenario.duration) /
                           to_seconds(job.training.step)});
  }
  return sources;
}

// Each event looks through the corruptions that are open, and in a job with workers through the
// stragglers too. A thousand of them cost as much again.
void add_hidden_faults(const Plan& plan, std::vector<EventSource>& sources) {
  constexpr double open_for_an_event = 1000;
  const double events = expected_events(plan);
  const bool has_workers = std::ranges::any_of(plan.layout.holdings, &Holding::independent);
  for (const ResolvedClass& fault_class : plan.faults.classes) {
    const FaultClass& given = *fault_class.given;
    if (!given.corruption && !(given.straggler && has_workers)) continue;
    const Distribution& found =
        given.straggler ? given.straggler->found : given.corruption.value().found;
    const double hours =
        to_hours(std::min(found.quantile(0.5), plan.scenario->duration + fault_class.warm_up));
    sources.push_back(
        {"faults.classes." + given.name, "Let its faults be found sooner",
         events * draws_per_hour(fault_class, plan.layout) * hours / open_for_an_event});
  }
}

}  // namespace

double expected_events(const Plan& plan) {
  double events = 0;
  for (const EventSource& source : event_sources(plan)) events += source.events;
  return events;
}

void refuse_if_over_budget(const Plan& plan, double most) {
  auto sources = event_sources(plan);
  add_hidden_faults(plan, sources);
  for (const JobPlan& job : plan.jobs)
    sources.push_back({job.given->key("checkpoint.interval"), "Lengthen the interval",
                       uploads_as_events(plan, job)});
  double events = 0;
  const int runs = plan.scenario->replications + forced_runs(plan, plan.scenario->replications);
  for (const EventSource& source : sources) events += source.events * runs;
  if (events <= most) return;
  const auto largest = std::max_element(
      sources.begin(), sources.end(),
      [](const EventSource& left, const EventSource& right) { return left.events < right.events; });
  refuse(
      nearest_node(plan.scenario->document, largest->key).origin, largest->key,
      fmt::format("this run would take about {:.2g} events, over the limit of {:.2g}, and this "
                  "key adds most. {}, lower `duration` or `replications`, or lift the limit with "
                  "--max-events {:.0e}",
                  events, most, largest->remedy, std::pow(10.0, std::ceil(std::log10(events)))));
}

}  // namespace racksim

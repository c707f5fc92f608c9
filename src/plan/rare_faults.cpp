#include "plan/rare_faults.hpp"

#include <algorithm>

#include "plan/rate_curve.hpp"
#include "plan/warm_up.hpp"

namespace racksim {
namespace {

// A fault of the warm-up can cost as much as any, so the window holds most that outlast it.
constexpr double missed_by_window = 0.2;

// What stops or slows a whole job for as long as it lasts.
bool costs_by_its_length(Component component) {
  return (component >= Component::building && component <= Component::site) ||
         component >= Component::bag_link;
}

// Of a fault that is common and costs by its length, the longest are still rare.
void add_if_rare(RareFault fault, double hours, bool length_decides, std::vector<RareFault>& rare) {
  constexpr double longest_in_a_run = 0.3;
  fault.expected = fault.per_hour * hours;
  if (fault.expected >= 1 && length_decides && fault.lengths_vary) {
    fault.longest_share = longest_in_a_run / fault.expected;
    fault.expected = longest_in_a_run;
  }
  if (fault.expected > 0 && fault.expected < 1) rare.push_back(std::move(fault));
}

}  // namespace

std::vector<RareFault> find_rare_faults(const Scenario& scenario, const Layout& layout,
                                        const FaultModel& model, Duration usual_length) {
  std::vector<RareFault> rare;
  const Instant until = time_zero + usual_length;
  const RateCurve curve(scenario, model.warm_up, scenario.faults.timeline);
  for (int index = 0; index < std::ssize(model.classes); ++index) {
    const ResolvedClass& resolved = model.classes[index];
    const FaultClass& given = *resolved.given;
    if (given.ages()) continue;
    const Instant from = time_zero - std::min(resolved.warm_up, look_back(given, missed_by_window));
    const RateCurve own = curve * RateCurve(scenario, model.warm_up, given.timeline);
    add_if_rare({"faults.classes." + given.name, index, -1,
                 draws_per_hour(resolved, layout) / resolved.burst_size(), from, until,
                 !given.repair.is_fixed()},
                own.hours_between(from, until), costs_by_its_length(given.component), rare);
  }
  for (int index = 0; scenario.power && index < std::ssize(scenario.power->grid); ++index) {
    const GridEvent& event = scenario.power->grid[index];
    if (!event.mtbf) continue;
    const Instant from = time_zero - std::min(warm_up_of(event, scenario),
                                              look_back(event.length, missed_by_window));
    add_if_rare({"power.grid." + event.name, -1, index, 1 / to_hours(*event.mtbf), from, until,
                 !event.length.is_fixed()},
                to_hours(until - from), true, rare);
  }
  return rare;
}

}  // namespace racksim

#include "plan/power_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

double speed_under(double cap, const std::vector<CurvePoint>& curve) {
  if (cap >= 1) return 1;
  const auto above = std::find_if(curve.begin() + 1, curve.end(),
                                  [&](const CurvePoint& point) { return point.power > cap; });
  const CurvePoint low = *(above - 1);
  const CurvePoint high = above == curve.end() ? CurvePoint{} : *above;
  return low.speed + (high.speed - low.speed) * (cap - low.power) / (high.power - low.power);
}

double standing_cap(const Scenario& scenario, const Platform& platform, int working) {
  const Power& power = scenario.power.value();
  if (!power.limits.domain || working == 0) return 1;
  const double full = platform.power.value();
  const double gpu_watts = full / platform.gpus_per_domain();
  const double idle_watts = (platform.gpus_per_domain() - working) * power.idle * gpu_watts;
  const double limit = power.limits.domain->of(full);
  const double lowest = power.curve.front().power;
  if (const double least = idle_watts + working * lowest * gpu_watts; exceeds(least, limit)) {
    scenario.refuse_key(
        "power.limits.domain",
        fmt::format("a {} domain with {} at the lowest cap draws {}. Allow that much, or begin "
                    "`power.curve` lower",
                    quote(platform.name), counted(working, "working GPU"),
                    round_quantity(least, Dimension::power)));
  }
  return std::clamp((limit - idle_watts) / (working * gpu_watts), lowest, 1.0);
}

void name_causes(PowerRules& rules, FaultModel& faults) {
  const Power& power = *rules.given;
  if (power.dimmer || power.limits.domain) rules.cap_cause = faults.cause_named("power_cap");
  if (power.ramp.building || power.ramp.site) rules.ramp_cause = faults.cause_named("ramp_limit");
  if (rules.has_limits) rules.overload_cause = faults.cause_named("overload");
  for (const GridEvent& event : power.grid)
    rules.grid_causes.push_back(faults.cause_named(event.name));
}

}  // namespace

Levels PowerRules::levels_under(double cap, double floor) const {
  const double rest = std::max(given->idle, floor * cap);
  return {cap, std::max(rest, std::min(cap, 1 - given->swing)), rest,
          speed_under(cap, given->curve)};
}

std::optional<PowerRules> resolve_power(const Scenario& scenario, const Layout& layout,
                                        FaultModel& faults) {
  if (!scenario.power) return std::nullopt;
  const Power& power = *scenario.power;
  Table<PoolId, int> busiest(layout.pools.size());
  for (const Holding& holding : layout.holdings) {
    for (const Place& place : holding.places)
      busiest[place.pool] = std::max(busiest[place.pool], place.ranks.count);
  }

  PowerRules rules{&power};
  for (const BuildingId id : layout.buildings.ids()) {
    const Building& building = layout.buildings[id];
    const Platform& platform = layout.platforms[building.platform];
    int working = 0;
    for (const DomainId domain : building.domains)
      working = std::max(working, busiest[layout.domains[domain].pool]);
    const double domain_watts = platform.power.value() * power.pue;
    const double full = domain_watts * building.domains.size();
    const auto& limit = building.power_limit ? building.power_limit : power.limits.building;
    rules.buildings.add(
        {domain_watts / platform.gpus_per_domain(), layout.gpus_in(id), platform.gpus_per_domain(),
         working, standing_cap(scenario, platform, working), limit ? limit->of(full) : HUGE_VAL});
    rules.full_watts += full;
    rules.has_limits = rules.has_limits || limit || power.limits.site;
  }
  if (power.limits.site) rules.site_limit = power.limits.site->of(rules.full_watts);
  name_causes(rules, faults);
  return rules;
}

}  // namespace racksim

// The checks on power and cooling that involve several keys.
#include <fmt/format.h>

#include "base/ids.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "scenario/checks/checks.hpp"

namespace racksim {
namespace {

void check_hall(const Scenario& scenario, const BuildingGroup& hall, const std::string& key,
                Problems& problems) {
  const Platform& platform = scenario.platform_or_default(hall.platform);
  const CoolingKind kind = scenario.cooling_of(hall);
  const CoolingSystem& system = scenario.cooling[kind];
  if (system.can_cool(platform.power)) return;
  const CoolingKind fitting = scenario.cooling.plainest_for(platform.power);
  const std::string& name = cooling_names()[number(kind)];
  scenario.complain(
      problems,
      hall.cooling               ? key
      : scenario.cluster.cooling ? "cluster.cooling"
                                 : "cooling",
      fmt::format(
          "{} cools at most {} a domain, and {} draws {}. {} `cooling.{}.most`", name,
          round_quantity(system.most_watts.value(), Dimension::power), quote(platform.name),
          round_quantity(platform.power.value(), Dimension::power),
          fitting == kind ? "Raise" : "Use " + cooling_names()[number(fitting)] + ", or raise",
          name));
}

void check_curve(const Scenario& scenario, const Power& power, Problems& problems) {
  if (power.curve.empty()) {
    scenario.complain(problems, "power.curve", "it has no point. Give one, or remove the key");
  } else if (power.curve.front().power < power.idle) {
    scenario.complain(problems, "power.idle",
                      "an idle GPU would draw more than one under the lowest cap. Lower it, or "
                      "begin `power.curve` higher");
  }
  for (std::size_t index = 1; index < power.curve.size(); ++index) {
    const CurvePoint& before = power.curve[index - 1];
    if (power.curve[index].power > before.power && power.curve[index].speed >= before.speed)
      continue;
    scenario.complain(problems, fmt::format("power.curve.{}", index),
                      "power and speed have to rise from point to point. Put them in order");
  }
}

void check_grid(const Scenario& scenario, const Power& power, Problems& problems) {
  for (const GridEvent& event : power.grid) {
    const std::string key = "power.grid." + event.name;
    if (event.every && !event.at) {
      scenario.complain(problems, key + ".every",
                        "it repeats an event that has `at`. Give that in place of `mtbf`, or "
                        "remove it");
    }
    if (event.every && event.length.mean() > *event.every) {
      scenario.complain(
          problems, key + ".every",
          "the event would begin again before it ends. Make this at least its `length`");
    }
    if (event.at) check_not_past(scenario, *event.at, key + ".at", problems);
  }
}

}  // namespace

void check_cooling(const Scenario& scenario, Problems& problems) {
  if (scenario.cluster.buildings.empty()) {
    for (const Platform* platform : scenario.platforms_in_use())
      check_hall(scenario, {.platform = platform->name}, "", problems);
  }
  int index = 0;
  for (const BuildingGroup& group : scenario.cluster.buildings) {
    const std::string key = fmt::format("cluster.buildings.{}", index++);
    check_hall(scenario, group, key + ".cooling", problems);
    if (group.power_limit && !scenario.power) {
      scenario.complain(problems, key + ".power_limit",
                        "power is not modelled without `power`. Add `power: {}`, or remove it");
    }
  }
}

void check_power(const Scenario& scenario, Problems& problems) {
  if (!scenario.power) return;
  const Power& power = *scenario.power;
  for (const Platform* platform : scenario.platforms_in_use()) {
    if (platform->power) continue;
    scenario.complain(problems, "platforms." + platform->name + ".power",
                      "missing; `power` needs what a domain draws under load, as in 135kW");
  }
  if (power.idle + power.swing > 1 + 1e-12) {
    scenario.complain(problems, "power.swing",
                      fmt::format("a working GPU would fall below an idle one. Use at most {}, or "
                                  "lower `power.idle`",
                                  round_quantity(1 - power.idle, Dimension::share)));
  }
  if (power.limits.domain && scenario.cluster.spares.power_gain > 0) {
    scenario.complain(problems, "cluster.spares.power_gain",
                      "`power.limits.domain` already gives working GPUs the power of idle ones. "
                      "Set this to 0%");
  }
  check_curve(scenario, power, problems);
  check_grid(scenario, power, problems);
}

}  // namespace racksim

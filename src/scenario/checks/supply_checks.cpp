// The checks on spare parts and prices that involve several keys.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "scenario/checks/checks.hpp"

namespace racksim {
namespace {

std::vector<std::string> causes_of_repairs(const Faults& faults) {
  std::vector<std::string> known;
  for (const FaultClass& given : faults.classes) add_new(known, {given.name});
  for (const ScriptedFault& given : faults.script) add_new(known, {given.cause});
  if (faults.trace) add_new(known, faults.trace->causes);
  return known;
}

void check_parts(const Scenario& scenario, Problems& problems) {
  if (scenario.faults.shop.parts.empty()) return;
  const std::vector<std::string> known = causes_of_repairs(scenario.faults);
  std::map<std::string, std::string> part_of_class;
  for (const SparePart& part : scenario.faults.shop.parts) {
    const auto complain = [&](const std::string& message) {
      scenario.complain(problems, fmt::format("faults.shop.parts.{}.classes", part.name), message);
    };
    if (part.classes.empty()) complain("no repair takes this part. Name a fault class");
    for (const std::string& name : part.classes) {
      const std::string& taken = part_of_class.try_emplace(name, part.name).first->second;
      if (std::ranges::count(known, name) == 0) {
        complain(
            fmt::format("{} is no fault class; {}", quote(name),
                        known.empty() ? "add `faults.preset` or a class" : suggest(name, known)));
      } else if (taken != part.name) {
        complain(fmt::format("a repair takes one part, and {} already takes {}. Name it once",
                             quote(name), quote(taken)));
      }
    }
  }
}

}  // namespace

void check_supply(const Scenario& scenario, Problems& problems) {
  check_parts(scenario, problems);
  const Costs& cost = scenario.cost;
  if (cost.kwh && !scenario.power) {
    scenario.complain(problems, "cost.kwh",
                      "no energy is counted. Add `power: {}`, or remove this price");
  }
  const auto is_owned = [](const Platform* platform) {
    return platform->purchase_price.has_value();
  };
  if (cost.billed == Billed::job && std::ranges::any_of(scenario.platforms_in_use(), is_owned)) {
    scenario.complain(problems, "cost.billed",
                      "the owner of a fleet pays for all of it. Give the platform a `price` for a "
                      "GPU-hour in place of its `purchase_price`, or use `fleet`");
  }
}

}  // namespace racksim

// The checks on hubs, links and network faults that involve several keys.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/checks/checks.hpp"

namespace racksim {
namespace {

void check_class(const Scenario& scenario, const FaultClass& given, Problems& problems) {
  const std::string key = "faults.classes." + given.name;
  if (!given.mtbf_seconds && !given.share && given.component != Component::optic) {
    scenario.complain(problems, key + ".mtbf",
                      fmt::format("missing; expected a duration, as in 20000h{}",
                                  is_network(given.component) ? "" : ", or give share instead"));
  }
  if (is_network(given.component) && given.share) {
    scenario.complain(problems, key + ".share",
                      "most network faults strike no job, so they have no share of its MTBI. Give "
                      "an mtbf instead");
  }
  if (is_network(given.component) && given.idle_factor) {
    scenario.complain(problems, key + ".idle_factor", "the network is never idle. Remove it");
  }
}

void check_rerouted(const Scenario& scenario, Component component, const std::string& key,
                    Problems& problems) {
  if (component == Component::nvlink_switch ||
      (is_network(component) && component != Component::storage))
    return;
  scenario.complain(problems, key + ".rerouted",
                    fmt::format("traffic cannot be rerouted around a fault of {}. Remove it",
                                name_of(component)));
}

}  // namespace

void check_hubs(const Scenario& scenario, Problems& problems) {
  const Cluster& cluster = scenario.cluster;
  const std::vector<std::string> hubs = cluster.bag.hub_names();
  const auto check_name = [&](const std::string& hub, const std::string& key) {
    if (std::count(hubs.begin(), hubs.end(), hub) > 0) return;
    scenario.complain(
        problems, key,
        fmt::format("{} is not in `cluster.bag.hubs`; {}", quote(hub), suggest(hub, hubs)));
  };
  for (auto hub = hubs.begin(); hub != hubs.end(); ++hub) {
    if (std::find(hubs.begin(), hub, *hub) == hub) continue;
    scenario.complain(problems, fmt::format("cluster.bag.hubs.{}", hub - hubs.begin()),
                      fmt::format("{} is listed twice. Give each hub its own name", quote(*hub)));
  }
  int index = 0;
  for (const BuildingGroup& group : cluster.buildings) {
    if (group.hub) check_name(*group.hub, fmt::format("cluster.buildings.{}.hub", index));
    ++index;
  }
  index = 0;
  for (const HubLink& link : cluster.bag.links) {
    const std::string key = fmt::format("cluster.bag.links.{}", index++);
    check_name(link.from, key + ".from");
    check_name(link.to, key + ".to");
    if (link.from == link.to) {
      scenario.complain(problems, key + ".to", "a link joins two hubs. Name another one");
    }
  }
}

void check_network_faults(const Scenario& scenario, Problems& problems) {
  for (const FaultClass& given : scenario.faults.classes) {
    check_class(scenario, given, problems);
    if (given.rerouted)
      check_rerouted(scenario, given.component, "faults.classes." + given.name, problems);
    if (given.rerouted && !is_network(given.component) && (given.straggler || given.corruption)) {
      scenario.complain(problems, "faults.classes." + given.name + ".rerouted",
                        "nothing is routed around a fault that is hidden. Remove it, or make these "
                        "two classes");
    }
  }
  int index = 0;
  for (const ScriptedFault& given : scenario.faults.script) {
    const std::string key = fmt::format("faults.script.{}", index++);
    if (given.rerouted) check_rerouted(scenario, given.component, key, problems);
    const bool is_unique =
        given.component == Component::storage || given.component == Component::site;
    if (!given.index && !given.of && !is_unique) {
      scenario.complain(problems, key + ".index",
                        "missing; expected a whole number from 0, or give `of`");
    }
  }
}

}  // namespace racksim

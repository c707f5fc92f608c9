#include "support/random_faults.hpp"

#include "topology/parts.hpp"

namespace racksim::testing {
namespace {

bool can_be_rerouted(Component component) {
  return is_network(component) && component != Component::storage;
}

}  // namespace

Component FaultWriter::component_between(Component first, Component last) {
  return static_cast<Component>(between(number(first), number(last)));
}

Component FaultWriter::any_component(const Layout& layout) {
  if (!modelled_ && chance(0.15)) return chance(0.8) ? Component::cooling_unit : Component::site;
  const Component component = chance(0.4) ? component_between(Component::optic, Component::storage)
                              : chance(0.4)
                                  ? component_between(Component::gpu, Component::host)
                                  : component_between(Component::gpu, Component::building);
  return count_of(layout, component) > 0 ? component : Component::domain;
}

void FaultWriter::add_faults(const Layout& layout) {
  open("faults");
  set("  idle_factor", any_of({"1", "1", "0", "0.5", "2"}));
  const int crews = chance(0.3) ? between(1, 4) : 0;
  const int classes = between(modelled_ ? 1 : 0, 4);
  if (classes > 0) open("  classes");
  for (int index = 0; index < classes; ++index) {
    const Component component = any_component(layout);
    open(fmt::format("    class_{}", index));
    set("      component", name_of(component));
    set("      mtbf", fmt::format("{}min", count_of(layout, component) * between(8, 100)));
    set("      repair", time_or_distribution(30));
    bool is_rerouted = can_be_rerouted(component) && chance(0.6);
    if (is_rerouted) set("      rerouted", fmt::format("{}%", 25 * between(0, 4)));
    add_design([&] {
      if (chance(0.15)) set("      restart_factor", any_of({"0.1", "2"}));
      if (component != Component::nvlink_switch || chance(0.5)) return;
      is_rerouted = true;
      set("      rerouted", share(100));
    });
    if (chance(0.2)) {
      set("      detect", time_or_distribution(6));
    } else if (chance(0.2)) {
      set("      detect_factor", between(0, 4));
    }
    add_class_patterns(component, !is_rerouted);
  }
  if (crews > 0 || has_patterns_) add_shop(crews, classes);
  if (classes > 0) add_fleet_patterns();
  if (pattern(0.25)) add_trace();
  if (!modelled_) add_script(layout);
}

void FaultWriter::add_supply(int classes) {
  if (chance(0.3)) set("    hands_on", time_or_distribution(10));
  if (chance(0.15)) {
    open("    shift");
    set("      from", time(0, 120));
    set("      length", time(22 * 60, 23 * 60));
    set("      days", 7);
  }
  if (classes == 0 || chance(0.6)) return;
  open("    parts");
  for (int index = 0; index < std::min(classes, 2); ++index) {
    open(fmt::format("      part_{}", index));
    set("        classes",
        index == 0 && classes > 2 ? "[class_0, class_2]" : fmt::format("[class_{}]", index));
    set("        stock", between(0, 3));
    set("        lead", time_or_distribution(60));
    set("        price", between(1, 900));
  }
}

void FaultWriter::add_shop(int crews, int classes) {
  open("  shop");
  set("    crews", crews > 0 ? std::to_string(crews) : "null");
  add_design([&] { add_supply(classes); });
  if (pattern(0.3)) set("    quarantine", time_or_distribution(10));
  if (pattern(0.3)) {
    open("    automatic");
    set("      time", time_or_distribution(5));
    set("      success", share(100));
  }
  if (fails_in_hosts_ && pattern(0.6)) {
    open("    diagnosis");
    set("      missed", share(50));
    set("      wrong", share(50));
    set("      recurs", time_or_distribution(20));
  }
  if (pattern(0.3)) {
    open("    relapse");
    set("      share", share(50));
    set("      after", time_or_distribution(20));
  }
  if (pattern(0.3)) {
    open("    retire");
    set("      faults", between(1, 3));
    set("      within", time(1, 200));
    set("      replacement", time_or_distribution(40));
  }
}

void FaultWriter::add_timeline(const std::string& indent) {
  open(indent + "timeline");
  for (int from = 0; from < minutes_; from += 100) {
    set(indent + "  - at", time(from, from + 100));
    set(indent + "    scale", any_of({"0", "0.3", "1", "3"}));
    set(indent + "    ramp", chance(0.5));
  }
}

void FaultWriter::add_class_patterns(Component component, bool may_hide) {
  if (pattern(0.2)) add_timeline("      ");
  if (is_network(component)) return;
  fails_in_pods_ = true;
  fails_in_hosts_ = fails_in_hosts_ || is_in_host(component);
  if (pattern(0.3)) {
    ages_ = true;
    open("      lifetime");
    const bool weibull = chance(0.5);
    set("        distribution", weibull ? "weibull" : "lognormal");
    set(weibull ? "        shape" : "        sigma", any_of({"0.5", "1", "3"}));
    set("        age", time(0, 100));
  }
  if (pattern(0.3)) {
    open("      burst");
    set("        size", between(1, 4));
    set("        within", time(0, 10));
    set("        scope",
        component < Component::domain ? any_of({"domain", "pod", "building", "site"}) : "site");
  }
  if (!may_hide || component == Component::cooling_unit || !pattern(0.5)) return;
  const bool straggles = chance(0.5);
  open(straggles ? "      straggler" : "      corruption");
  set("        found", time_or_distribution(60));
  if (straggles) set("        slowdown", fmt::format("{}%", between(1, 90)));
}

void FaultWriter::add_fleet_patterns() {
  if (pattern(0.2)) add_timeline("  ");
  if (pattern(0.2)) set("  drift", "{sigma: 0.7, period: 1h}");
  const bool lemons = fails_in_hosts_ && pattern(0.4);
  if (lemons) set("  lemons", fmt::format("{{share: 20%, factor: 8, cured: {}}}", share(100)));
  if (lemons && chance(0.3)) {
    set("  screening", "{catches: 50%}");
  } else if (ages_ && chance(0.3)) {
    set("  screening", fmt::format("{{burn_in: {}}}", time(0, 10)));
  }
  if (!fails_in_hosts_ || !pattern(0.5)) return;
  open("  prediction");
  set("    recall", share(100));
  set("    precision", any_of({"30%", "80%", "100%"}));
  set("    stop", time(0, 3));
  add_design([&] {
    if (chance(0.4)) set("    lead", time_or_distribution(4));
  });
}

void FaultWriter::add_trace() {
  const int hosts = between(4, 30);
  const int span = between(60, 300);
  open("  trace");
  set("    hosts", hosts);
  set("    gpus_per_host", 1 << between(1, 3));
  set("    span", fmt::format("{}min", span));
  if (chance(0.5)) {
    set("    block", time(1, 60));
  } else {
    set("    offset", time(0, 59));
    set("    repeat", chance(0.5));
  }
  set("    tiles", any_of({"together", "apart"}));
  set("    shuffle", chance(0.5));
  set("    outages", "|");
  for (int left = between(1, 5); left > 0; --left) {
    const int host = between(0, hosts - 1);
    const int start = 60 * between(0, span);
    text_ += fmt::format("      {} {} {}\n", host, start, 60 * between(0, 30));
  }
}

void FaultWriter::add_maintenance() {
  const bool stops = pattern(0.3);
  const bool rollouts = pattern(0.3);
  if (stops || rollouts) open("maintenance");
  if (stops) open("  stops");
  for (int left = stops ? between(1, 2) : 0; left > 0; --left) {
    set("    - at", time(0, minutes_));
    set("      length", time(1, 15));
    if (chance(0.5)) set("      every", time(10, 60));
  }
  if (rollouts) open("  rollouts");
  for (int left = rollouts ? between(1, 2) : 0; left > 0; --left) {
    set("    - at", time(0, minutes_));
    set("      pod_time", time_or_distribution(20));
    set("      pods_at_once", between(1, 3));
    set("      stop", time(0, 3));
    if (fails_in_pods_) set("      scale", any_of({"0", "0.5", "1"}));
  }
}

void FaultWriter::add_script(const Layout& layout) {
  open("  script");
  for (int left = between(1, 12); left > 0; --left) {
    const Component component = any_component(layout);
    set("    - at", time(0, minutes_));
    set("      component", name_of(component));
    set("      index", between(0, count_of(layout, component) - 1));
    set("      repair", time(0, 40));
    if (can_be_rerouted(component)) set("      rerouted", chance(0.6));
    add_design([&] {
      if (component == Component::nvlink_switch && chance(0.5)) set("      rerouted", true);
    });
    set("      cause", any_of({"script", "class_0", "other"}));
    if (chance(0.2)) set("      detect", time(0, 6));
  }
}

}  // namespace racksim::testing

// The checks on fault patterns and remedies that involve several keys.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "scenario/checks/checks.hpp"

namespace racksim {
namespace {

class PatternCheck {
 public:
  PatternCheck(const Scenario& scenario, Problems& problems)
      : scenario_(scenario), faults_(scenario.faults), problems_(problems) {}

  void run() {
    check_timeline(faults_.timeline, "faults.timeline");
    for (const FaultClass& given : faults_.classes) check_class(given);
    check_remedies();
    check_maintenance();
  }

 private:
  template <class Predicate>
  bool any_class(Predicate holds) const {
    return std::any_of(faults_.classes.begin(), faults_.classes.end(), holds);
  }

  void refuse_if(bool wrong, const std::string& key, const std::string& message) {
    if (wrong) scenario_.complain(problems_, key, message);
  }

  void check_timeline(const std::vector<RatePoint>& points, const std::string& key) {
    std::optional<Duration> before;
    for (std::size_t index = 0; index < points.size(); ++index) {
      const RatePoint& point = points[index];
      const std::string point_key = fmt::format("{}.{}", key, index);
      if (!check_anchored(scenario_, point.at, point_key + ".at", problems_)) continue;
      const Duration at = scenario_.time_until(point.at);
      refuse_if(before > at, point_key + ".at",
                "this is before the point above it. Put them in order");
      refuse_if(point.ramp && before.value_or(no_time) < no_time && at > no_time,
                point_key + ".ramp",
                "a ramp cannot begin before `start`. Move the point above it to that day, with the "
                "scale reached by then");
      before = at;
    }
  }

  void check_class(const FaultClass& given) {
    const std::string key = "faults.classes." + given.name;
    check_timeline(given.timeline, key + ".timeline");
    for (const auto& [name, is_given] : {std::pair("lifetime", given.lifetime.has_value()),
                                         {"burst", given.burst.has_value()},
                                         {"straggler", given.straggler.has_value()},
                                         {"corruption", given.corruption.has_value()}}) {
      refuse_if(is_given && is_network(given.component), key + "." + name,
                "the network's parts do not have this. Remove it");
    }
    refuse_if(given.component == Component::cooling_unit && (given.straggler || given.corruption),
              key + (given.straggler ? ".straggler" : ".corruption"),
              "a cooling fault throttles as `cooling` says. Remove it");
    if (!given.burst || is_network(given.component)) return;
    constexpr std::array wholes{Component::domain, Component::pod, Component::building};
    const auto scope = static_cast<std::size_t>(given.burst->scope);
    const Component size =
        given.component == Component::cooling_unit ? Component::pod : given.component;
    refuse_if(scope < wholes.size() && size >= wholes.at(scope), key + ".burst.scope",
              fmt::format("it holds no second {}. Name a wider scope", name_of(given.component)));
  }

  void check_remedies() {
    const bool on_hosts =
        any_class([](const FaultClass& given) { return is_in_host(given.component); });
    const std::string needs_hosts =
        "it has no effect without a class for host or gpu. Add one, or remove it";
    refuse_if(faults_.lemons && !on_hosts, "faults.lemons", needs_hosts);
    const bool hosts_fail =
        on_hosts || faults_.trace ||
        std::any_of(faults_.script.begin(), faults_.script.end(),
                    [](const ScriptedFault& given) { return is_in_host(given.component); });
    refuse_if(faults_.prediction && !hosts_fail, "faults.prediction", needs_hosts);
    refuse_if(faults_.shop.diagnosis && !hosts_fail, "faults.shop.diagnosis", needs_hosts);
    for (const auto& [name, is_given] :
         {std::pair("drift", faults_.drift.has_value()), {"timeline", !faults_.timeline.empty()}}) {
      refuse_if(is_given && faults_.classes.empty(), std::string("faults.") + name,
                "it changes the rates of classes, and there are none. Add a preset, or remove it");
    }
    refuse_if(faults_.screening.catches && !faults_.lemons, "faults.screening.catches",
              "there are no lemons to catch. Add `faults.lemons`, or remove it");
    refuse_if(faults_.screening.burn_in &&
                  !any_class([](const FaultClass& given) { return given.ages(); }),
              "faults.screening.burn_in",
              "no part ages. Give a class a weibull or lognormal `lifetime`, or remove it");
  }

  void check_maintenance() {
    int index = 0;
    for (const PlannedStop& stop : scenario_.maintenance.stops) {
      check_not_past(scenario_, stop.at, fmt::format("maintenance.stops.{}.at", index++),
                     problems_);
    }
    std::vector<std::string> known;
    for (const FaultClass& given : faults_.classes) {
      if (!is_network(given.component)) known.push_back(given.name);
    }
    index = 0;
    for (const FirmwareRollout& rollout : scenario_.maintenance.rollouts) {
      const std::string key = fmt::format("maintenance.rollouts.{}", index++);
      check_not_past(scenario_, rollout.at, key + ".at", problems_);
      refuse_if(rollout.scale != 1 && known.empty(), key + ".scale",
                "it changes the rates of classes outside the network, and there are none. Add a "
                "preset, or remove it");
      for (const std::string& name : rollout.classes) {
        refuse_if(std::count(known.begin(), known.end(), name) == 0, key + ".classes",
                  fmt::format("{} is no class of a pod's hardware; {}", quote(name),
                              suggest(name, known)));
      }
    }
  }

  const Scenario& scenario_;
  const Faults& faults_;
  Problems& problems_;
};

}  // namespace

void check_patterns(const Scenario& scenario, Problems& problems) {
  PatternCheck(scenario, problems).run();
}

}  // namespace racksim

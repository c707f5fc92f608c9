// The faults that a scenario asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/distribution.hpp"
#include "scenario/fault_patterns.hpp"
#include "scenario/remedies.hpp"

namespace racksim {

enum class Component {
  gpu,
  host,
  nvlink_switch,
  domain,
  pod,
  building,
  cooling_unit,
  site,
  optic,
  fabric_switch,
  bag_plane,
  bag_link,
  hub,
  storage
};

constexpr bool is_in_host(Component component) {
  return component <= Component::host;
}

constexpr bool is_facility(Component component) {
  return component == Component::cooling_unit || component == Component::site;
}

constexpr bool is_network(Component component) {
  return component >= Component::optic;
}

// The names of the components, in the order of the enumerators.
const std::vector<std::string>& component_names();
const std::string& name_of(Component component);

struct FaultClass {
  std::string name;
  Component component = Component::host;
  // A class's rate is given by the MTBF of each component, or by its share of all faults.
  std::optional<double> mtbf_seconds;
  std::optional<double> share;  // A share of the faults that `Faults::mtbi` counts.
  std::optional<double> mtbi;   // Takes the place of `Faults::mtbi` for this class.
  double scale = 1;
  Distribution repair;
  std::optional<Distribution> detect;
  double detect_factor = 0;  // Multiplies the job's detection time. It is 0 if `detect` is set.
  std::optional<double> restart_factor;
  std::optional<double> idle_factor;
  std::optional<double> rerouted;
  std::optional<Lifetime> lifetime;
  std::optional<Burst> burst;
  std::optional<Straggler> straggler;
  std::optional<Corruption> corruption;
  std::vector<RatePoint> timeline;

  bool ages() const { return lifetime && lifetime->kind != Lifetime::Kind::exponential; }
};

struct ScriptedFault {
  Duration at{};
  Component component = Component::host;
  std::optional<std::string> of;
  std::optional<int> index;
  Duration repair{};
  std::optional<Duration> detect;
  std::optional<bool> rerouted;
  std::string cause;
};

struct Faults {
  std::string preset;
  std::optional<double> mtbi;  // GPU-hours.
  double idle_factor = 1;
  std::vector<FaultClass> classes;
  std::optional<bool> inherit_classes;  // Only the merging of files uses this.
  std::vector<Component> replaces;      // Inherited classes of these components have given way.
  std::vector<ScriptedFault> script;
  std::optional<Trace> trace;
  std::vector<RatePoint> timeline;
  std::optional<Drift> drift;
  std::optional<Lemons> lemons;
  RepairShop shop;
  Screening screening;
  std::optional<Prediction> prediction;
};

}  // namespace racksim

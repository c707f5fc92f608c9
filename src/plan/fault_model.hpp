// A scenario's faults with every rate fixed, and its causes numbered.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "plan/fault.hpp"
#include "plan/open_repairs.hpp"
#include "topology/network_parts.hpp"

namespace racksim {

// A class on one platform.
struct ClassRate {
  Component component = Component::host;
  double per_hour = 0;  // For each component in the job.
};

// A class on one fabric, link or hub.
struct GroupRate {
  PartGroup group;
  double per_hour = 0;  // For each part.
  double rerouted = 1;
};

struct ResolvedClass {
  const FaultClass* given = nullptr;
  CauseId cause{};
  double idle_factor = 1;
  Table<PlatformId, ClassRate> rates;  // Outside the network,
  std::vector<GroupRate> groups;       // or in it.

  std::uint64_t mended_by = 0;  // A bit for each roll-out that scales it.
  Duration warm_up{};

  // Faults are drawn at this multiple of the rate, and then thinned.
  double full_factor() const { return std::max(1.0, idle_factor); }
  double burst_size() const { return given->burst ? given->burst->size : 1; }
};

struct TimedFault {
  Instant at;
  Fault fault;
};

struct FaultModel {
  Table<CauseId, std::string> causes;
  CauseId not_in_service = no_id<CauseId>;  // If a job of a given size has to wait for a building.
  CauseId false_alarm = no_id<CauseId>;
  CauseId eviction = no_id<CauseId>;
  std::vector<CauseId> trace_causes;
  std::vector<CauseId> rollout_causes;
  std::map<CauseId, SparePartId> spare_parts;  // That the repairs of a cause take.
  std::vector<ResolvedClass> classes;
  std::vector<TimedFault> script;  // By time, and at one time in the order written.
  OpenRepairs open_repairs;
  std::map<std::string, CauseId> cause_ids;
  Duration warm_up{};  // The longest of the classes' and the trace's.
  Duration trace_warm_up{};

  SparePartId spare_part_for(CauseId cause) const {
    const auto found = spare_parts.find(cause);
    return found == spare_parts.end() ? no_id<SparePartId> : found->second;
  }
  // Adds it if it is new.
  CauseId cause_named(const std::string& name);
};

// Throws InputError if the script names a part that is not there.
FaultModel resolve_faults(const Scenario& scenario, const Layout& layout);

// How often a class is drawn in the whole fleet, before its timeline and its lemons.
double draws_per_hour(const ResolvedClass& fault_class, const Layout& layout);

// One fault and those that it brings after it, at most.
double faults_from_each(const Faults& faults);

}  // namespace racksim

// A scenario's power as it holds in each building, and what a GPU draws under a cap.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "plan/fault_model.hpp"

namespace racksim {

struct BuildingPower {
  double gpu_watts = 0;  // At full power, with its part of the rack and of the building's overhead.
  int gpus = 0;
  int domain_gpus = 0;
  int busiest_domain = 0;  // The most GPUs that work in one.
  double standing_cap = 1;
  double limit = HUGE_VAL;
};

// Shares of a GPU's full power.
struct Levels {
  double cap = 1;
  double low = 1;  // In the trough of a step, in a checkpoint's stall, and waiting for slower GPUs.
  double rest = 0;  // Held by a job, and not working.
  double speed = 1;
};

struct PowerRules {
  const Power* given = nullptr;
  Table<BuildingId, BuildingPower> buildings;
  double full_watts = 0;
  double site_limit = HUGE_VAL;
  bool has_limits = false;  // Of the site or a building.

  CauseId cap_cause = no_id<CauseId>;
  CauseId ramp_cause = no_id<CauseId>;
  CauseId overload_cause = no_id<CauseId>;
  std::vector<CauseId> grid_causes;

  bool only_measures() const {
    return !has_limits && cap_cause == no_id<CauseId> && ramp_cause == no_id<CauseId> &&
           grid_causes.empty();
  }
  double lowest_cap() const { return given->curve.front().power; }
  Levels levels_under(double cap) const { return levels_under(cap, given->floor); }
  Levels levels_under(double cap, double floor) const;
};

// Nothing without `power`. Adds its causes to `faults`, and throws InputError.
std::optional<PowerRules> resolve_power(const Scenario& scenario, const Layout& layout,
                                        FaultModel& faults);

// Rounding must not make an overload of a draw that is exactly at its limit.
inline bool exceeds(double watts, double limit) {
  return watts > limit * (1 + 1e-12);
}

}  // namespace racksim

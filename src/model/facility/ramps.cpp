#include "model/facility/ramps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace racksim {

Table<BuildingId, double> Ramps::rises_of(const GpusByBuilding& live) const {
  Table<BuildingId, double> watts;
  for (const BuildingId id : halls_.ids()) {
    const Hall& hall = halls_[id];
    watts.add(live[id] * hall.rated->gpu_watts * (hall.levels.cap - hall.levels.rest));
  }
  return watts;
}

double Ramps::seconds_for(const Table<BuildingId, double>& watts) const {
  const RampLimits& limits = plan_.power.value().given->ramp;
  return std::max(
      std::accumulate(watts.begin(), watts.end(), 0.0) / limits.site.value_or(HUGE_VAL),
      *std::max_element(watts.begin(), watts.end()) / limits.building.value_or(HUGE_VAL));
}

Duration Ramps::time_for(const GpusByBuilding& live) const {
  if (plan_.power.value().ramp_cause == no_id<CauseId>) return no_time;
  return from_seconds(seconds_for(rises_of(live)));
}

// Each ramp is as steep as it could be alone.
Instant Ramps::turn_of(HolderId holder, const GpusByBuilding& live, Instant now) const {
  Table<BuildingId, double> each_second(halls_.size());
  const auto add = [&](const GpusByBuilding& rising) {
    const Table<BuildingId, double> watts = rises_of(rising);
    const double seconds = std::max(seconds_for(watts), to_seconds(one_tick));
    for (const BuildingId id : watts.ids()) each_second[id] += watts[id] / seconds;
  };
  add(live);
  Instant first_end = never;
  for (const HolderId other : plan_.jobs[plan_.layout.holdings[holder].job].holders()) {
    if (other == holder || ramps_[other].ends <= now) continue;
    add(ramps_[other].live);
    first_end = std::min(first_end, ramps_[other].ends);
  }
  return seconds_for(each_second) > 1 + 1e-9 ? first_end : now;
}

}  // namespace racksim

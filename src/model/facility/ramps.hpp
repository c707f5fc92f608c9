// The rises of power with which jobs start to train. The learners of one job share its limits.
#pragma once

#include "model/facility/halls.hpp"
#include "model/facility/load.hpp"
#include "plan/plan.hpp"

namespace racksim {

class Ramps {
 public:
  Ramps(const Plan& plan, const Halls& halls)
      : plan_(plan), halls_(halls), ramps_(plan.layout.holdings.size()) {}

  // How long these GPUs need from rest to their caps.
  Duration time_for(const GpusByBuilding& live) const;
  // It is `now` if the limits leave room for this ramp, and else the time to ask again.
  Instant turn_of(HolderId holder, const GpusByBuilding& live, Instant now) const;
  void set(HolderId holder, const GpusByBuilding& live, Instant ends) {
    ramps_[holder] = {live, ends};
  }

 private:
  struct Ramp {
    GpusByBuilding live;
    Instant ends = time_zero;
  };

  Table<BuildingId, double> rises_of(const GpusByBuilding& live) const;
  // Under the tightest limit.
  double seconds_for(const Table<BuildingId, double>& watts) const;

  const Plan& plan_;
  const Halls& halls_;
  Table<HolderId, Ramp> ramps_;
};

}  // namespace racksim

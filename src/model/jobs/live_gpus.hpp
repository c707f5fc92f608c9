// Where the GPUs of a job's live replicas are. A degraded domain counts with those that it has, and
// with the power of as many more as its `boost` gives back.
#pragma once

#include <vector>

#include "model/facility/load.hpp"
#include "model/fleet/placement.hpp"

namespace racksim {

class LiveGpus {
 public:
  LiveGpus(const Layout& layout, const Placement& placement, double boost = 0);

  // Follows a replica that went out, came back or moved. A live one has all of its domains.
  void recount(ReplicaId replica, bool is_live);

  const GpusByBuilding& by_building() const {
    return is_whole_job_ ? placement_.held_by_building() : live_;
  }

  // Sets the load's GPUs. Returns the live ranks for each live GPU, which is over 1 while domains
  // are degraded.
  double fill_in(Load& load) const;

 private:
  struct Count {
    BuildingId building;
    int ranks;
    int gpus;
  };

  void add(const Count& count, int sign);

  const Placement& placement_;
  double boost_;
  int ranks_ = 0;
  int gpus_ = 0;
  bool is_whole_job_ = false;  // The job's one replica is live, which needs no counting.
  GpusByBuilding live_;
  GpusByBuilding lacking_;
  Table<ReplicaId, BuildingId> bound_to_;  // If its places can be filled in one building only.
  Table<ReplicaId, std::vector<Count>> counted_;
};

}  // namespace racksim

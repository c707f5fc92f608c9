// Where the GPUs of a job's live replicas are.
#pragma once

#include <vector>

#include "model/facility/load.hpp"
#include "model/fleet/placement.hpp"

namespace racksim {

class LiveGpus {
 public:
  LiveGpus(const Layout& layout, const Placement& placement);

  // Follows a replica that went out, came back or moved. A live one has all of its domains.
  void recount(ReplicaId replica, bool is_live);

  const GpusByBuilding& by_building() const {
    return is_whole_job_ ? placement_.held_by_building() : live_;
  }

 private:
  const Placement& placement_;
  bool is_whole_job_ = false;  // The job's one replica is live, which needs no counting.
  GpusByBuilding live_;
  Table<ReplicaId, BuildingId> bound_to_;  // If its places can be filled in one building only.
  Table<ReplicaId, std::vector<std::pair<BuildingId, int>>> counted_;
};

}  // namespace racksim

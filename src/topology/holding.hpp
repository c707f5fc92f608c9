// The places that one holder of hardware needs filled. A job is one holder, or one for each of its
// learners. The rollout workers of reinforcement learning are a further one.
#pragma once

#include <optional>
#include <vector>

#include "base/ids.hpp"
#include "base/time.hpp"
#include "topology/span.hpp"

namespace racksim {

// One domain's position in a job.
struct Place {
  PoolId pool{};
  int index_in_pool = 0;  // Among its holder's places there.
  Span ranks;
  DomainId usual{};  // These two are where it is on a healthy fleet.
  BuildingId home{};
  Instant opens;       // After time 0 where a `fill` job grows into it.
  int least_gpus = 0;  // With fewer than its ranks, but this many, a domain may fill it degraded.
};

struct Holding {
  JobId job{};
  int priority = 0;
  bool borrows = false;      // It has only idle spare domains.
  bool grows = false;        // With the buildings that come into service.
  bool independent = false;  // Its replicas are workers or boxes, none of which waits for another.
  bool degrades = false;     // Some of its places take a domain that lacks GPUs.
  std::optional<int> learner;  // Its number in its job. A job's learners follow each other.

  int gpus = 0;
  int replica_gpus = 0;  // All of them, if it has no replicas.
  Table<PlaceId, Place> places;
  Table<PoolId, std::vector<PlaceId>> places_in;
  Table<BuildingId, int> gpus_in;  // On a healthy fleet.

  int replicas() const { return gpus / replica_gpus; }
  IdRange<ReplicaId> replicas_of(Span ranks) const {
    return {ranks.first / replica_gpus, (ranks.past() - 1) / replica_gpus + 1};
  }
  bool outranks(const Holding& other) const {
    return borrows != other.borrows ? other.borrows : priority > other.priority;
  }
};

}  // namespace racksim

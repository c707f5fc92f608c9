// Whether the newest copy in host memory is still whole. Each replica that was live when the copy
// was staged holds all of it: every rank its own part, and that of one other rank.
#pragma once

#include <span>
#include <vector>

#include "topology/layout.hpp"

namespace racksim {

class MemoryCopies {
 public:
  MemoryCopies(const Layout& layout, const Holding& holding, MemoryPeer peer);

  // Ranks that a job has yet to grow into hold no copy.
  void follow_openings(Instant now);

  // A replica that is dropped starts afresh, and holds only copies staged after its return.
  void drop(ReplicaId replica);
  void hold_from(ReplicaId replica, std::int64_t copy) { holds_from_[replica] = copy; }

  // For the faults of a job restart, until the restore has made the copy whole again.
  void wipe(std::span<const Span> ranks);
  void forget_wipes() { wiped_.clear(); }

  bool survives(std::int64_t copy) const;

 private:
  bool is_complete(ReplicaId replica) const;

  int open_ranks_below(int rank) const;

  const Holding& holding_;
  std::vector<Span> unopened_;
  Table<ReplicaId, int> peer_distances_;  // In ranks, around the replica.
  Table<ReplicaId, std::int64_t> holds_from_;
  std::vector<Span> wiped_;
};

}  // namespace racksim

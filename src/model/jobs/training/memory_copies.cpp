#include "model/jobs/training/memory_copies.hpp"

#include <algorithm>
#include <limits>

namespace racksim {
namespace {

int ranks_to_peer(const Layout& layout, const Place& place, MemoryPeer peer) {
  if (peer == MemoryPeer::host)
    return layout.platforms[layout.pools[place.pool].platform].gpus_per_host;
  if (peer == MemoryPeer::domain) return place.ranks.count;
  return peer == MemoryPeer::pod ? place.ranks.count * layout.pod_domains : 0;
}

bool overlap(Span left, Span right) {
  return left.first < right.past() && right.first < left.past();
}

}  // namespace

MemoryCopies::MemoryCopies(const Layout& layout, const Holding& holding, MemoryPeer peer)
    : holding_(holding), peer_distances_(holding.replicas()), holds_from_(holding.replicas()) {
  // On mixed platforms the largest host, domain or pod decides.
  for (const Place& place : holding.places) {
    for (const ReplicaId id : holding.replicas_of(place.ranks))
      peer_distances_[id] = std::max(peer_distances_[id], ranks_to_peer(layout, place, peer));
  }
}

void MemoryCopies::follow_openings(Instant now) {
  unopened_.clear();
  for (const Place& place : holding_.places) {
    if (place.opens <= now) continue;
    if (unopened_.empty() || unopened_.back().past() != place.ranks.first)
      unopened_.push_back({place.ranks.first, 0});
    unopened_.back().count += place.ranks.count;
  }
}

int MemoryCopies::open_ranks_below(int rank) const {
  int open = rank;
  for (const Span ranks : unopened_) open -= std::clamp(rank - ranks.first, 0, ranks.count);
  return open;
}

void MemoryCopies::drop(ReplicaId replica) {
  holds_from_[replica] = std::numeric_limits<std::int64_t>::max();
}

void MemoryCopies::wipe(std::span<const Span> ranks) {
  wiped_.insert(wiped_.end(), ranks.begin(), ranks.end());
}

bool MemoryCopies::survives(std::int64_t copy) const {
  for (const ReplicaId replica : holds_from_.ids()) {
    if (holds_from_[replica] <= copy && is_complete(replica)) return true;
  }
  return false;
}

bool MemoryCopies::is_complete(ReplicaId replica) const {
  const Span own{number(replica) * holding_.replica_gpus, holding_.replica_gpus};
  const auto within = [&](Span ranks) {
    const int first = open_ranks_below(std::max(ranks.first, own.first));
    return Span{first, open_ranks_below(std::min(ranks.past(), own.past())) - first};
  };
  // Open ranks form a ring, so nothing is further away than half of them.
  const int ring = within(own).count;
  const int distance = std::min(peer_distances_[replica], ring / 2);
  for (const Span holders : wiped_) {
    if (!overlap(holders, own)) continue;
    const Span peers{within(holders).first + distance, within(holders).count};
    const Span wrapped{peers.first - ring, peers.count};
    const auto takes_peers = [&](Span other) {
      return overlap(other, own) &&
             (overlap(within(other), peers) || overlap(within(other), wrapped));
    };
    if (std::any_of(wiped_.begin(), wiped_.end(), takes_peers)) return false;
  }
  return true;
}

}  // namespace racksim

#include "model/jobs/live_gpus.hpp"

#include <algorithm>

namespace racksim {

LiveGpus::LiveGpus(const Layout& layout, const Placement& placement)
    : placement_(placement),
      live_(placement.held_by_building().size()),
      counted_(placement.holding().replicas()) {
  const Table<PlaceId, Place>& places = placement.holding().places;
  for (const ReplicaId replica : counted_.ids()) {
    const IdRange<PlaceId> own = placement.places_of(replica);
    const PoolId pool = places[PlaceId{own.first}].pool;
    const std::vector<Section>& sections = layout.pools[pool].sections;
    const bool is_bound = pool == places[PlaceId{own.past - 1}].pool && sections.size() == 1;
    bound_to_.add(is_bound ? sections.front().building : no_id<BuildingId>);
  }
}

void LiveGpus::recount(ReplicaId replica, bool is_live) {
  const Holding& holding = placement_.holding();
  if (counted_.size() == 1) {
    is_whole_job_ = is_live;
    return;
  }
  auto& counted = counted_[replica];
  for (const auto& [building, gpus] : counted) live_[building] -= gpus;
  counted.clear();
  if (const BuildingId building = bound_to_[replica]; is_live && building != no_id<BuildingId>) {
    live_[building] += counted.emplace_back(building, holding.replica_gpus).second;
    return;
  }
  const Span ranks{number(replica) * holding.replica_gpus, holding.replica_gpus};
  for (int place = placement_.places_of(replica).first, rank = ranks.first;
       is_live && rank < ranks.past(); ++place) {
    const int gpus = std::min(holding.places[PlaceId{place}].ranks.past(), ranks.past()) - rank;
    const BuildingId building = placement_.building_of(PlaceId{place});
    if (counted.empty() || counted.back().first != building) counted.emplace_back(building, 0);
    counted.back().second += gpus;
    live_[building] += gpus;
    rank += gpus;
  }
}

}  // namespace racksim

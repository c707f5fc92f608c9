#include "model/jobs/live_gpus.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {

LiveGpus::LiveGpus(const Layout& layout, const Placement& placement, double boost)
    : placement_(placement),
      boost_(boost),
      live_(placement.held_by_building().size()),
      lacking_(live_),
      counted_(placement.holding().replicas()) {
  const Table<PlaceId, Place>& places = placement.holding().places;
  for (const ReplicaId replica : counted_.ids()) {
    const IdRange<PlaceId> own = placement.places_of(replica);
    const PoolId pool = places[PlaceId{own.first}].pool;
    const std::vector<Section>& sections = layout.pools[pool].sections;
    const bool is_bound = !placement.holding().degrades &&
                          pool == places[PlaceId{own.past - 1}].pool && sections.size() == 1;
    bound_to_.add(is_bound ? sections.front().building : no_id<BuildingId>);
  }
}

double LiveGpus::fill_in(Load& load) const {
  load.held = placement_.held_by_building();
  load.live = by_building();
  if (ranks_ == gpus_) return 1;
  for (const BuildingId id : lacking_.ids()) load.held[id] -= lacking_[id];
  return static_cast<double>(ranks_) / gpus_;
}

void LiveGpus::add(const Count& count, int sign) {
  live_[count.building] += sign * count.gpus;
  lacking_[count.building] += sign * (count.ranks - count.gpus);
  ranks_ += sign * count.ranks;
  gpus_ += sign * count.gpus;
}

void LiveGpus::recount(ReplicaId replica, bool is_live) {
  const Holding& holding = placement_.holding();
  if (counted_.size() == 1 && !holding.degrades) {
    is_whole_job_ = is_live;
    return;
  }
  std::vector<Count>& counted = counted_[replica];
  for (const Count& count : counted) add(count, -1);
  counted.clear();
  if (!is_live) return;
  if (const BuildingId building = bound_to_[replica]; building != no_id<BuildingId>)
    return add(counted.emplace_back(Count{building, holding.replica_gpus, holding.replica_gpus}),
               1);
  const Span own{number(replica) * holding.replica_gpus, holding.replica_gpus};
  for (int place = placement_.places_of(replica).first, rank = own.first; rank < own.past();
       ++place) {
    const int ranks = std::min(holding.places[PlaceId{place}].ranks.past(), own.past()) - rank;
    const double powered =
        holding.degrades ? std::min(1.0, placement_.strength(PlaceId{place}) * (1 + boost_)) : 1;
    const BuildingId building = placement_.building_of(PlaceId{place});
    if (counted.empty() || counted.back().building != building) counted.push_back({building, 0, 0});
    counted.back().ranks += ranks;
    counted.back().gpus += static_cast<int>(std::lround(ranks * powered));
    rank += ranks;
  }
  for (const Count& count : counted) add(count, 1);
}

}  // namespace racksim

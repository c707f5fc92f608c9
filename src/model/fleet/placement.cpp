#include "model/fleet/placement.hpp"

#include <algorithm>

#include "model/fleet/remote_spares.hpp"

namespace racksim {

Placement::Placement(const Layout& layout, HolderId id, Occupancy& occupancy,
                     const RemoteSpares& remote)
    : layout_(layout),
      holding_(layout.holdings[id]),
      id_(id),
      occupancy_(occupancy),
      remote_(remote),
      domain_in_(holding_.places.size(), no_id<DomainId>),
      empty_places_(holding_.replicas()),
      is_open_(holding_.replicas()),
      places_of_(holding_.replicas()),
      held_by_building_(layout.buildings.size()) {
  for (const auto& places : holding_.places_in)
    pools_.add({BitSet(static_cast<int>(places.size()))});
  for (const PlaceId place : holding_.places.ids()) {
    for (const ReplicaId replica : holding_.replicas_of(holding_.places[place].ranks)) {
      if (places_of_[replica].size() == 0) places_of_[replica].first = number(place);
      places_of_[replica].past = number(place) + 1;
    }
    if (holding_.places[place].opens == time_zero) open(place);
  }
}

void Placement::open(PlaceId id) {
  const Place& place = holding_.places[id];
  pools_[place.pool].empty.set(place.index_in_pool, true);
  pools_[place.pool].has_places = true;
  wanted_gpus_ += place.ranks.count;
  occupancy_.set_short(id_, true);
  for (const ReplicaId replica : holding_.replicas_of(place.ranks)) {
    if (is_whole(replica)) --whole_replicas_;
    is_open_.set(number(replica), true);
    ++empty_places_[replica];
  }
}

void Placement::vacate_all() {
  for (const PlaceId place : holding_.places.ids()) {
    if (domain_in_[place] != no_id<DomainId>) vacate(place);
  }
}

void Placement::close() {
  vacate_all();
  std::fill(pools_.begin(), pools_.end(), PoolState{BitSet(0)});
  wanted_gpus_ = 0;
  occupancy_.set_short(id_, false);
  closed_ = true;
}

void Placement::fill(PoolId pool) {
  const std::vector<PlaceId>& places = holding_.places_in[pool];
  if (places.empty()) return;
  fill_places(pool);
  // A replica that is broken here has domains to give in the pool where it begins.
  const ReplicaId first{holding_.replicas_of(holding_.places[places.front()].ranks).first};
  const PoolId begins_in = holding_.places[PlaceId{places_of_[first].first}].pool;
  if (begins_in != pool && !is_whole(first)) fill_places(begins_in);
}

void Placement::fill_places(PoolId pool_id) {
  const std::vector<PlaceId>& in_pool = holding_.places_in[pool_id];
  PoolState& state = pools_[pool_id];
  if (state.empty.count() == 0) return;
  int too_large = most_gpus;  // For the spares that it would take.
  int left_empty = 0;
  for (int index = state.empty.next(0); index != BitSet::none;
       index = state.empty.next(index + 1)) {
    const PlaceId id = in_pool[index];
    const Place& place = holding_.places[id];
    if (const DomainId spare = place.ranks.count < too_large ? find_spare(place) : no_id<DomainId>;
        spare != no_id<DomainId>) {
      occupy(id, spare);
      continue;
    }
    too_large = std::min(too_large, place.ranks.count);
    const bool may_degrade = holding_.degrades && left_empty >= spares_to_reclaim(place);
    if (const DomainId damaged = may_degrade ? find_damaged(place) : no_id<DomainId>;
        damaged != no_id<DomainId>) {
      occupy(id, damaged);
    } else if (const PlaceId donor = find_donor(place, place.least_gpus); donor != no_id<PlaceId>) {
      const DomainId domain = domain_in_[donor];
      vacate(donor);
      occupy(id, domain);
    } else if (!occupancy_.has_idle(pool_id) && find_donor(place, 0) == no_id<PlaceId>) {
      return;  // Nothing is left for the places above either.
    } else {
      ++left_empty;
    }
  }
}

// In the place's own building, then in the others that the holder runs in, and then in the rest.
DomainId Placement::find_spare(const Place& place) const {
  if (!occupancy_.has_idle(place.pool)) return no_id<DomainId>;
  const int gpus = place.ranks.count;
  const DomainId at_home = occupancy_.find_idle(place.pool, layout_.section_of(place.usual), gpus);
  if (at_home != no_id<DomainId>) return at_home;
  const auto remoteness = [&](BuildingId building) {
    return holding_.gpus_in[building] > 0 ? 0 : held_by_building_[building] > 0 ? 1 : 2;
  };
  for (const int wanted : {0, 1, 2}) {
    for (const Section& section : layout_.pools[place.pool].sections) {
      if (remoteness(section.building) != wanted) continue;
      const DomainId spare = occupancy_.find_idle(place.pool, section, gpus);
      if (spare != no_id<DomainId> && would_take(spare, place)) return spare;
    }
  }
  return no_id<DomainId>;
}

// The healthiest idle domain that can fill the place degraded.
DomainId Placement::find_damaged(const Place& place) const {
  if (!occupancy_.has_idle(place.pool)) return no_id<DomainId>;
  DomainId best = no_id<DomainId>;
  int most = place.least_gpus - 1;
  for (const Section& section : layout_.pools[place.pool].sections) {
    const DomainId idle = occupancy_.healthiest_idle(place.pool, section);
    if (idle == no_id<DomainId> || occupancy_.usable_gpus(idle) <= most || !would_take(idle, place))
      continue;
    best = idle;
    most = occupancy_.usable_gpus(idle);
  }
  return best;
}

// The borrowed ones that it can give notice for.
int Placement::spares_to_reclaim(const Place& place) const {
  if (holding_.borrows || !layout_.has_borrowers()) return 0;
  return static_cast<int>(
      std::ranges::count_if(occupancy_.borrowed_fit_spares(place.pool),
                            [&](DomainId spare) { return would_take(spare, place); }));
}

bool Placement::has_spare_for(const Place& place) const {
  return find_spare(place) != no_id<DomainId> ||
         spares_to_reclaim(place) > pools_[place.pool].empty.count();
}

double Placement::strength(ReplicaId replica) const {
  double weakest = 1;
  for (const PlaceId place : places_of_[replica]) weakest = std::min(weakest, strength(place));
  return weakest;
}

double Placement::strength(PlaceId place) const {
  if (domain_in_[place] == no_id<DomainId>) return 1;
  const int seated = occupancy_.seated(domain_in_[place]);
  const int ranks = holding_.places[place].ranks.count;
  return seated < ranks ? static_cast<double>(seated) / ranks : 1;
}

bool Placement::would_take(DomainId spare, const Place& place) const {
  const Section& section = layout_.section_of(spare);
  return holding_.gpus_in[section.building] > 0 || held_by_building_[section.building] > 0 ||
         remote_.are_worth_taking(*this, place, section);
}

void Placement::move(PlaceId id, DomainId idle) {
  vacate(id);
  occupy(id, idle);
}

void Placement::swap_domains(PlaceId first, PlaceId second) {
  const DomainId of_first = domain_in_[first];
  const DomainId of_second = domain_in_[second];
  vacate(first);
  move(second, of_first);
  occupy(first, of_second);
}

// The last place with `gpus` usable GPUs of the highest replica above that is broken as well.
PlaceId Placement::find_donor(const Place& place, int gpus) const {
  const std::vector<PlaceId>& in_pool = holding_.places_in[place.pool];
  const int lowest = number(in_pool.front());
  const int own = holding_.replicas_of(place.ranks).first;
  const BitSet& empty = pools_[place.pool].empty;
  // The pool's last replica may have its empty place in a later pool.
  const auto count = static_cast<int>(in_pool.size());
  const ReplicaId last{holding_.replicas_of(holding_.places[in_pool.back()].ranks).first};
  int index = is_whole(last) ? empty.previous(count) : count - 1;
  while (index > place.index_in_pool) {
    const ReplicaId replica{holding_.replicas_of(holding_.places[in_pool[index]].ranks).first};
    if (number(replica) == own) break;
    const IdRange<PlaceId> places = places_of_[replica];
    const int past = std::min(places.past, number(in_pool.back()) + 1);
    for (int at = past - 1; at >= places.first && empty_places_[replica] < places.size(); --at) {
      const DomainId domain = domain_in_[PlaceId{at}];
      if (domain != no_id<DomainId> && occupancy_.usable_gpus(domain) >= gpus) return PlaceId{at};
    }
    index = empty.previous(places.first - lowest);
  }
  return no_id<PlaceId>;
}

void Placement::count_held(DomainId domain, int gpus) {
  const BuildingId building = layout_.domains[domain].building;
  held_gpus_ += gpus;
  occupancy_.set_short(id_, held_gpus_ < wanted_gpus_);
  held_by_building_[building] += gpus;
  if (holding_.gpus_in[building] == 0) remote_gpus_ += gpus;
}

void Placement::occupy(PlaceId id, DomainId domain) {
  const Place& place = holding_.places[id];
  occupancy_.take(domain, {id_, id});
  domain_in_[id] = domain;
  pools_[place.pool].empty.set(place.index_in_pool, false);
  count_held(domain, place.ranks.count);
  for (const ReplicaId replica : holding_.replicas_of(place.ranks)) {
    if (--empty_places_[replica] == 0) ++whole_replicas_;
  }
}

void Placement::vacate(PlaceId id) {
  const Place& place = holding_.places[id];
  const DomainId domain = domain_in_[id];
  occupancy_.give_up(domain);
  domain_in_[id] = no_id<DomainId>;
  pools_[place.pool].empty.set(place.index_in_pool, true);
  count_held(domain, -place.ranks.count);
  for (const ReplicaId replica : holding_.replicas_of(place.ranks)) {
    if (empty_places_[replica]++ == 0) --whole_replicas_;
  }
}

}  // namespace racksim

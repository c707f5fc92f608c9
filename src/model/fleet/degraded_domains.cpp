#include "model/fleet/degraded_domains.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

namespace racksim {
namespace {

ReplicaId replica_at(const Holding& holding, PlaceId place) {
  return ReplicaId{holding.replicas_of(holding.places[place].ranks).first};
}

IdRange<PlaceId> common_places(IdRange<PlaceId> left, IdRange<PlaceId> right) {
  return {std::max(left.first, right.first), std::min(left.past, right.past)};
}

}  // namespace

DegradedDomains::DegradedDomains(const Layout& layout, const Occupancy& occupancy,
                                 Placements& placements)
    : layout_(layout),
      occupancy_(occupancy),
      placements_(placements),
      holders_(layout.holdings.size()),
      in_pool_(layout.pools.size()) {
  for (const HolderId holder : holders_.ids()) {
    const Holding& holding = layout.holdings[holder];
    if (!holding.degrades) continue;
    OfHolder& own = holders_[holder];
    are_allowed_ = true;
    own = {BitSet(holding.places.size()), Table<PlaceId, int>(holding.places.size())};
    const Place* first = nullptr;
    for (const PlaceId id : holding.places.ids()) {
      const Place& place = holding.places[id];
      if (first == nullptr || first->pool != place.pool || first->home != place.home) {
        first = &place;
        own.rows.push_back({{number(id), number(id)}});
      }
      ++own.rows.back().places.past;
      own.row_of.add(static_cast<int>(own.rows.size()) - 1);
    }
  }
}

void DegradedDomains::recount(Occupancy::Tenant tenant, Instant now) {
  const Holding& holding = layout_.holdings[tenant.holder];
  const Place& place = holding.places[tenant.place];
  const DomainId domain = placements_[tenant.holder].domain_in(tenant.place);
  const int missing = domain == no_id<DomainId> ? 0 : place.ranks.count - occupancy_.seated(domain);
  OfHolder& own = holders_[tenant.holder];
  const int before = std::exchange(own.missing_gpus[tenant.place], missing);
  if (missing == before) return;
  const int change = (missing > 0 ? 1 : 0) - (before > 0 ? 1 : 0);
  Row& row = own.rows[own.row_of[tenant.place]];
  row.is_gathered = false;
  row.degraded += change;
  count_ += change;
  if (!holding.borrows) in_pool_[place.pool] += change;
  own.places.set(number(tenant.place), missing > 0);
  if (domain != no_id<DomainId>) tell_of(tenant, now);
}

void DegradedDomains::tell_of(Occupancy::Tenant tenant, Instant now) const {
  const DomainId domain = placements_[tenant.holder].domain_in(tenant.place);
  observer_.about(tenant.holder)
      .note(now, observed::Degraded{domain, tenant.place, occupancy_.seated(domain)});
}

void DegradedDomains::open_books(Observer observer) {
  observer_ = observer;
  for (const HolderId holder : holders_.ids()) {
    const BitSet& places = holders_[holder].places;
    for (int place = places.next(0); place != BitSet::none; place = places.next(place + 1))
      tell_of({holder, PlaceId{place}}, time_zero);
  }
}

const std::vector<DegradedDomains::Takeover>& DegradedDomains::regroup() {
  takeovers_.clear();
  for (; interrupted_ != 0; interrupted_ &= interrupted_ - 1) {
    Placement& placement = placements_[HolderId{std::countr_zero(interrupted_)}];
    let_spares_take_over(placement);
    for (Row& row : holders_[placement.id()].rows) {
      if (!std::exchange(row.is_gathered, true) && row.degraded > 1) gather(placement, row);
    }
  }
  return takeovers_;
}

// Adds the row's to `damages_`, but for those that a spare has just taken over from.
void DegradedDomains::list_weakest_first(HolderId holder, const Row& row) {
  const BitSet& places = holders_[holder].places;
  for (int index = places.next(row.places.first); index != BitSet::none && index < row.places.past;
       index = places.next(index + 1)) {
    const PlaceId place{index};
    const int usable = occupancy_.usable_gpus(placements_[holder].domain_in(place));
    if (usable < layout_.holdings[holder].places[place].ranks.count)
      damages_.push_back({place, usable});
  }
  std::ranges::sort(damages_, {}, [](const Damage& damage) {
    return std::pair(damage.usable_gpus, damage.place);
  });
}

void DegradedDomains::let_spares_take_over(Placement& placement) {
  const Holding& holding = placement.holding();
  damages_.clear();
  for (Row& row : holders_[placement.id()].rows) {
    const PoolId pool = holding.places[PlaceId{row.places.first}].pool;
    if (row.degraded == 0 || occupancy_.fit_spares(pool) == 0) continue;
    list_weakest_first(placement.id(), row);
  }
  for (const Damage& damage : damages_) {
    const Place& place = holding.places[damage.place];
    const DomainId spare = placement.find_spare(place);
    if (spare == no_id<DomainId>) continue;
    placement.move(damage.place, spare);
    takeovers_.push_back({placement.id(), place.pool});
  }
}

// The replicas with most damaged domains are filled up with them, and the weakest go together.
void DegradedDomains::choose_replicas(const Placement& placement, const Row& row) {
  const Holding& holding = placement.holding();
  by_damage_.clear();
  for (const Damage& damage : damages_) {
    const ReplicaId replica = replica_at(holding, damage.place);
    const auto known = std::ranges::find(by_damage_, replica, &std::pair<int, ReplicaId>::second);
    --(known == by_damage_.end() ? by_damage_.emplace_back(0, replica) : *known).first;
  }
  std::ranges::sort(by_damage_);
  // Of equally weak ones, those go first that need not move.
  std::ranges::sort(damages_, {}, [&](const Damage& damage) {
    const auto own = std::ranges::find(by_damage_, replica_at(holding, damage.place),
                                       &std::pair<int, ReplicaId>::second);
    return std::tuple(damage.usable_gpus, own, damage.place);
  });
  const int size = holding.places[damages_.front().place].ranks.count;
  auto next = damages_.begin();
  for (const auto& [count, replica] : by_damage_) {
    for (const PlaceId place : common_places(placement.places_of(replica), row.places)) {
      if (next == damages_.end()) return;
      if (holding.places[place].ranks.count == size &&
          placement.domain_in(place) != no_id<DomainId>)
        (next++)->target = replica;
    }
  }
}

void DegradedDomains::gather(Placement& placement, const Row& row) {
  const Holding& holding = placement.holding();
  if (holding.places.size() == holding.replicas()) return;
  damages_.clear();
  list_weakest_first(placement.id(), row);
  if (damages_.empty()) return;
  // Only places of one size can exchange their domains.
  const int size = holding.places[damages_.front().place].ranks.count;
  const auto has_other_size = [&](PlaceId place) {
    return holding.places[place].ranks.count != size;
  };
  std::erase_if(damages_, [&](const Damage& damage) { return has_other_size(damage.place); });
  choose_replicas(placement, row);
  for (Damage& damage : damages_) {
    if (replica_at(holding, damage.place) == damage.target) continue;
    for (const PlaceId place : common_places(placement.places_of(damage.target), row.places)) {
      const auto other = std::ranges::find(damages_, place, &Damage::place);
      const bool stays = other != damages_.end() && other->target == damage.target;
      if (stays || has_other_size(place) || placement.domain_in(place) == no_id<DomainId>) continue;
      placement.swap_domains(damage.place, place);
      if (other != damages_.end()) other->place = damage.place;
      damage.place = place;
      break;
    }
  }
}

}  // namespace racksim

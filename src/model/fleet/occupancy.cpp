#include "model/fleet/occupancy.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/invariant.hpp"

namespace racksim {

Occupancy::Occupancy(const Layout& layout, const Hardware& hardware)
    : layout_(layout),
      hardware_(hardware),
      seats_(layout.gpus, no_seat),
      tenants_(layout.domains.size()),
      seated_(layout.domains.size()) {
  for (const Pool& pool : layout.pools) {
    const auto domains = static_cast<int>(pool.domains.size());
    // A pool without places still counts its sound domains as spares.
    const int slice = layout.platforms[pool.platform].usual_slice();
    pools_.add({BitSet(domains), BitSet(domains), BitSet(domains), most_gpus,
                pool.active_domains == 0 ? slice : 0});
  }
  for (const Holding& holding : layout.holdings) {
    for (const Place& place : holding.places) {
      PoolState& pool = pools_[place.pool];
      pool.smallest_place = std::min(pool.smallest_place, place.least_gpus);
      if (!holding.borrows) pool.largest_place = std::max(pool.largest_place, place.ranks.count);
    }
  }
  for (const DomainId domain : layout.domains.ids()) review(domain);
}

void Occupancy::take(DomainId domain, Tenant tenant) {
  invariant(
      !tenants_[domain].exists() &&
          usable_gpus(domain) >= layout_.holdings[tenant.holder].places[tenant.place].least_gpus,
      "a place is filled by an idle domain with enough GPUs");
  tenants_[domain] = tenant;
  seat_afresh(domain);
  moves_.push_back({tenant, domain, true});
  review(domain);
}

// Its seats have to be empty.
void Occupancy::seat_afresh(DomainId domain) {
  const Span gpus = layout_.domains[domain].gpus;
  const int ranks = seated_[domain] =
      std::min(ranks_of(tenants_[domain]).count, usable_gpus(domain));
  if (usable_gpus(domain) == gpus.count) {
    std::iota(&seats_[gpus.first], &seats_[gpus.first] + ranks, std::int16_t{0});
    return;
  }
  for (int seat = 0, gpu = gpus.first; seat < ranks; ++seat) {
    gpu = next_free_gpu(gpu);
    seats_[gpu] = static_cast<std::int16_t>(seat);
  }
}

void Occupancy::give_up(DomainId domain) {
  const Span gpus = layout_.domains[domain].gpus;
  std::fill_n(&seats_[gpus.first], gpus.count, no_seat);
  moves_.push_back({std::exchange(tenants_[domain], {}), domain, false});
  review(domain);
}

void Occupancy::reseat(DomainId domain, Span gpus) {
  const Span all = layout_.domains[domain].gpus;
  if (std::min(seated_[domain], usable_gpus(domain)) < ranks_of(tenants_[domain]).count) {
    std::fill_n(&seats_[all.first], all.count, no_seat);
    return seat_afresh(domain);
  }
  int free = all.first;
  for (int gpu = gpus.first; gpu < gpus.past(); ++gpu) {
    if (seats_[gpu] == no_seat) continue;
    free = next_free_gpu(free);
    std::swap(seats_[gpu], seats_[free]);
  }
}

void Occupancy::review(DomainId id) {
  const Domain& domain = layout_.domains[id];
  PoolState& pool = pools_[domain.pool];
  pool.idle.set(domain.index_in_pool,
                !tenants_[id].exists() && usable_gpus(id) >= pool.smallest_place);
  fit_spares_ -= pool.fit.count();
  pool.fit.set(domain.index_in_pool, !is_owned(id) && usable_gpus(id) >= pool.largest_place);
  fit_spares_ += pool.fit.count();
  pool.standing_by.set(domain.index_in_pool,
                       !is_owned(id) && hardware_.gpus_once_warm(id) >= pool.largest_place);
}

DomainId Occupancy::find_idle(PoolId pool, const Section& section, int gpus) const {
  const BitSet& idle = pools_[pool].idle;
  for (int index = idle.next(section.indexes.first);
       index != BitSet::none && index < section.indexes.past(); index = idle.next(index + 1)) {
    const DomainId domain = layout_.pools[pool].domains[index];
    if (usable_gpus(domain) >= gpus) return domain;
  }
  return no_id<DomainId>;
}

DomainId Occupancy::healthiest_idle(PoolId pool, const Section& section) const {
  const BitSet& idle = pools_[pool].idle;
  DomainId best = no_id<DomainId>;
  for (int index = idle.next(section.indexes.first);
       index != BitSet::none && index < section.indexes.past(); index = idle.next(index + 1)) {
    const DomainId domain = layout_.pools[pool].domains[index];
    if (best == no_id<DomainId> || usable_gpus(domain) > usable_gpus(best)) best = domain;
  }
  return best;
}

std::vector<DomainId> Occupancy::borrowed_fit_spares(PoolId pool) const {
  const BitSet& fit = pools_[pool].fit;
  std::vector<DomainId> found;
  for (int index = fit.next(0); index != BitSet::none; index = fit.next(index + 1)) {
    const DomainId domain = layout_.pools[pool].domains[index];
    if (tenants_[domain].exists()) found.push_back(domain);
  }
  return found;
}

std::vector<DomainId> Occupancy::standing_by(PoolId pool, const Section& section) const {
  const BitSet& all = pools_[pool].standing_by;
  std::vector<DomainId> found;
  for (int index = all.next(section.indexes.first);
       index != BitSet::none && index < section.indexes.past(); index = all.next(index + 1))
    found.push_back(layout_.pools[pool].domains[index]);
  return found;
}

DomainId Occupancy::highest_idle_fit_spare(PoolId pool) const {
  const std::vector<DomainId>& domains = layout_.pools[pool].domains;
  const BitSet& fit = pools_[pool].fit;
  for (int index = fit.previous(static_cast<int>(domains.size())); index != BitSet::none;
       index = fit.previous(index)) {
    if (!tenants_[domains[index]].exists()) return domains[index];
  }
  return no_id<DomainId>;
}

// Callers know from the count of usable GPUs that the domain has one.
int Occupancy::next_free_gpu(int from) const {
  while (seats_[from] != no_seat || !hardware_.is_sound(from)) ++from;
  return from;
}

bool Occupancy::holds_any(const Reach& reach) const {
  for (int gpu = reach.gpus.first; gpu < reach.gpus.past(); ++gpu) {
    if (seats_[gpu] != no_seat) return true;
  }
  if (!reach.whole_domains()) return false;
  for (const DomainId domain : reach.domains) {
    if (tenants_[domain].exists()) return true;
  }
  return false;
}

void Occupancy::add_ranks(DomainId domain, Span gpus, std::vector<Span>& ranks) const {
  const Span all = ranks_of(tenants_[domain]);
  if (gpus.count == 0) ranks.push_back(all);
  for (int gpu = gpus.first; gpu < gpus.past(); ++gpu) {
    if (seats_[gpu] == no_seat) continue;
    const int rank = all.first + seats_[gpu];
    if (!ranks.empty() && ranks.back().past() == rank) {
      ++ranks.back().count;
    } else {
      ranks.push_back({rank, 1});
    }
  }
}

}  // namespace racksim

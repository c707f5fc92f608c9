#include "model/fleet/remote_spares.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace racksim {
namespace {

bool is_slower(double speed, double than) {
  return speed < than * (1 - 1e-9);
}

}  // namespace

RemoteSpares::RemoteSpares(const Plan& plan, const Occupancy& occupancy)
    : plan_(plan),
      layout_(plan.layout),
      occupancy_(occupancy),
      exchanges_(plan.exchanges()),
      holders_(layout_.holdings.size()) {
  for (const HolderId holder : holders_.ids()) {
    if (layout_.can_change_buildings(layout_.holdings[holder])) roamers_ |= bit_of(holder);
  }
  roamers_ &= plan.senders();
}

bool RemoteSpares::would_slow(HolderId holder, BuildingId building) const {
  const Holding& holding = layout_.holdings[holder];
  if ((roamers_ & bit_of(holder)) == 0 || holding.gpus_in[building] > 0) return false;
  GpusIn held = holding.gpus_in;
  held[building] = holding.places[PlaceId{0}].ranks.count;
  return is_slower(speed(holder, held), speed(holder, holding.gpus_in));
}

bool RemoteSpares::are_worth_taking(const Placement& placement, const Place& empty,
                                    const Section& section) const {
  const HolderId holder = placement.id();
  if ((roamers_ & bit_of(holder)) == 0) return true;
  const Holding& holding = placement.holding();
  const int replicas = placement.wanted_gpus() / holding.replica_gpus;
  const int least = holding.independent ? 1 : plan_.training_of(holder).least_replicas.of(replicas);
  if (placement.whole_replicas() < std::max(least, 1)) return true;

  const auto spares = static_cast<int>(occupancy_.standing_by(empty.pool, section).size());
  const int gained = std::min(std::max(spares, 1) * empty.ranks.count,
                              placement.wanted_gpus() - placement.held_gpus());
  GpusIn held = placement.held_by_building();
  const double speed_without = speed(holder, held);
  held[section.building] += gained;
  const double speed_with = speed(holder, held);
  // Broken replicas are regrouped into as many whole ones as their domains make.
  const int whole_without = placement.held_gpus() / holding.replica_gpus;
  const int whole_with = (placement.held_gpus() + gained) / holding.replica_gpus;
  return !is_slower(speed_with, speed_without) ||
         speed_with * whole_with > speed_without * whole_without;
}

void RemoteSpares::follow(const Placement& placement, CauseId cause, Instant now) {
  if ((roamers_ & bit_of(placement.id())) == 0) return;
  Roamer& roamer = holders_[placement.id()];
  roamer.departure.due = never;
  if (placement.remote_gpus() == 0) {
    roamer.remote_since = never;
  } else {
    if (roamer.remote_since == never) {
      roamer.remote_since = now;
      roamer.departure = {.holder = placement.id(), .cause = cause};
    }
    plan_departure(placement, now);
  }
  for (const HolderId holder : holders_.ids()) {
    if (holders_[holder].departure.due < next_departure().due) first_to_leave_ = holder;
  }
}

double RemoteSpares::speed(HolderId holder, GpusIn held) const {
  const Holding& holding = layout_.holdings[holder];
  // A few empty places in its usual buildings make no difference worth a move.
  for (const BuildingId id : held.ids()) {
    if (held[id] > 0 && holding.gpus_in[id] > 0) held[id] = holding.gpus_in[id];
  }
  double speed = exchanges_[holder] == nullptr ? 1 : exchange_speed(holder, held);
  const TrainingRules& rules = plan_.training_of(holder);
  if (holding.independent || rules.checkpoint_bytes == 0) return speed;
  // Training waits for an upload that takes longer than the interval.
  const double bytes_of_gpu = rules.checkpoint_bytes / std::accumulate(held.begin(), held.end(), 0);
  double upload_seconds = rules.checkpoint_bytes / layout_.network.storage_bandwidth;
  for (const BuildingId id : held.ids()) {
    upload_seconds =
        std::max(upload_seconds, held[id] * bytes_of_gpu / layout_.network.link_of(id).bandwidth);
  }
  return std::min(speed, to_seconds(rules.interval) / upload_seconds);
}

double RemoteSpares::exchange_speed(HolderId holder, const GpusIn& spread) const {
  const Exchange& exchange = *exchanges_[holder];
  std::vector<bool> ring;
  for (const int gpus : spread) ring.push_back(gpus > 0);
  const auto [known, is_new] = holders_[holder].ring_seconds.try_emplace(std::move(ring));
  if (is_new) known->second = exchange.healthy_across(spread, plan_.site);
  const ExchangeTimes times{exchange.healthy_inside(spread, plan_.site), known->second};
  if (!exchange.is_chain)
    return exchange.step_seconds(exchange.healthy) / exchange.step_seconds(times);
  // Workers stand still for each broadcast.
  return (exchange.compute_seconds + exchange.healthy.inside + exchange.healthy.across) /
         (exchange.compute_seconds + times.inside + times.across);
}

// It leaves once staying has cost as much as the move will. So a move that gains next to nothing is
// put off for long, and all moves together never cost more than the slowdown that they end.
void RemoteSpares::plan_departure(const Placement& placement, Instant now) {
  const HolderId holder = placement.id();
  const Holding& holding = placement.holding();
  const GpusIn& held = placement.held_by_building();
  const double staying = speed(holder, held);
  double best = staying;
  Departure& departure = holders_[holder].departure;
  std::vector<int> firsts_left{0};
  for (const BuildingId id : held.ids()) {
    if (held[id] > 0 && holding.gpus_in[id] == 0)
      firsts_left.push_back(layout_.buildings[id].order_of_use);
  }
  for (const int first_left : firsts_left) {
    std::vector<Departure::Step> steps = steps_out_of(placement, first_left);
    if (steps.empty()) continue;
    GpusIn after = held;
    int moved = 0;
    Duration wait{};
    for (const auto& [place, to] : steps) {
      const int gpus = holding.places[place].ranks.count;
      after[placement.building_of(place)] -= gpus;
      after[layout_.domains[to].building] += gpus;
      moved += std::max(gpus, holding.replica_gpus);
      wait = std::max(wait, lead_time(to));
    }
    const double leaving = speed(holder, std::move(after));
    if (!is_slower(best, leaving)) continue;
    best = leaving;
    const double stopped =
        holding.independent ? std::min(1.0, static_cast<double>(moved) / holding.gpus) : 1;
    wait = std::max(wait, scaled(plan_.scenario->cluster.spares.move_stop,
                                 stopped * leaving / (leaving - staying)));
    departure.due = std::max(now, holders_[holder].remote_since + wait);
    departure.steps = std::move(steps);
  }
}

// Out of the remote buildings from the one at `first_left` in the order of spares on. A building is
// left whole or not at all, since one domain there keeps it in the ring.
std::vector<Departure::Step> RemoteSpares::steps_out_of(const Placement& placement,
                                                        int first_left) const {
  const Holding& holding = placement.holding();
  std::vector<Departure::Step> steps;
  for (const PoolId pool : layout_.pools.ids()) {
    if (holding.places_in[pool].empty()) continue;
    const std::vector<Section>& sections = layout_.pools[pool].sections;
    const std::vector<DomainId> free = destinations(holding, pool, first_left);
    std::size_t taken = 0;
    for (const Section& section : std::views::reverse(sections)) {
      const BuildingId building = section.building;
      if (taken == free.size() || holding.gpus_in[building] > 0 ||
          placement.held_by_building()[building] == 0 ||
          layout_.buildings[building].order_of_use < first_left)
        continue;
      std::vector<PlaceId> there;
      for (int index = section.indexes.first; index < section.indexes.past(); ++index) {
        const Occupancy::Tenant& tenant = occupancy_.tenant(layout_.pools[pool].domains[index]);
        if (tenant.holder == placement.id()) there.push_back(tenant.place);
      }
      if (taken + there.size() > free.size()) continue;
      for (const PlaceId place : there) steps.push_back({place, free[taken++]});
    }
  }
  return steps;
}

// Those in its usual buildings come first, and then those that need no lead time.
std::vector<DomainId> RemoteSpares::destinations(const Holding& holding, PoolId pool,
                                                 int first_left) const {
  std::vector<DomainId> found;
  for (const Section& section : layout_.pools[pool].sections) {
    if (holding.gpus_in[section.building] == 0 &&
        layout_.buildings[section.building].order_of_use >= first_left)
      continue;
    const std::vector<DomainId> spares = occupancy_.standing_by(pool, section);
    found.insert(found.end(), spares.begin(), spares.end());
  }
  const auto is_idle = [&](DomainId domain) {
    return !occupancy_.tenant(domain).exists() && !occupancy_.is_cold(domain);
  };
  if (holding.borrows) {
    // What is fit for the owners' places may be too small for a borrower's.
    const int slice =
        plan_.scenario->cluster.spares.slice_of(layout_.platforms[layout_.pools[pool].platform]);
    std::erase_if(found, [&](DomainId domain) {
      return !is_idle(domain) || occupancy_.usable_gpus(domain) < slice;
    });
  }
  const auto rank = [&](DomainId domain) {
    return std::pair(holding.gpus_in[layout_.domains[domain].building] == 0, !is_idle(domain));
  };
  std::stable_sort(found.begin(), found.end(),
                   [&](DomainId left, DomainId right) { return rank(left) < rank(right); });
  return found;
}

Duration RemoteSpares::lead_time(DomainId destination) const {
  if (occupancy_.is_cold(destination)) return plan_.scenario->cluster.spares.cold.value().bring_in;
  const Occupancy::Tenant& tenant = occupancy_.tenant(destination);
  if (!tenant.exists()) return no_time;
  return plan_.jobs[layout_.holdings[tenant.holder].job].given->borrows.value().notice;
}

}  // namespace racksim

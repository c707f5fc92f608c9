#include "model/fleet/fleet.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

Fleet::Fleet(const Plan& plan, const Random& random)
    : layout_(plan.layout),
      shares_pools_(plan.scenario->cluster.spares.shared),
      not_in_service_(plan.faults.not_in_service),
      hardware_(layout_),
      connections_(plan),
      occupancy_(layout_, hardware_),
      remote_(plan, occupancy_),
      degraded_(layout_, occupancy_, placements_),
      workshop_(plan, random),
      cold_(layout_, plan.scenario->cluster.spares, hardware_, occupancy_),
      evictions_(layout_, *plan.scenario, occupancy_, placements_),
      hidden_(layout_, occupancy_),
      books_(hardware_, occupancy_, placements_, evictions_, plan.jobs.size()),
      change_{.impacts = Impacts(layout_.holdings.size())},
      eviction_{.cause = plan.faults.eviction, .course = Course::evicted},
      departure_{.course = Course::departure,
                 .planned_stop = plan.scenario->cluster.spares.move_stop} {
  for (const HolderId holder : layout_.holdings.ids()) {
    placements_.add({layout_, holder, occupancy_, remote_});
    shortages_.add({layout_.holdings[holder].borrows ? eviction_.cause : no_id<CauseId>});
  }
  place_afresh();
  for (const BuildingId id : layout_.buildings.ids()) {
    if (network().is_in_service(id)) books_.provision(layout_.gpus_in(id));
  }
  if (next_opening() != never || cold_.exist()) follow_connections(time_zero - plan.faults.warm_up);
}

void Fleet::place_afresh() {
  evictions_.withdraw_all();
  for (Placement& placement : placements_) placement.vacate_all();
  for (Placement& placement : placements_) {
    for (const PoolId pool : layout_.pools.ids()) placement.fill(pool);
  }
  for (const Occupancy::Move& move : occupancy_.moves()) {
    hidden_.follow_move(move.domain);
    degraded_.follow(move.tenant, changed_at_);
  }
  occupancy_.forget_moves();
}

void Fleet::open_books(Observer observer) {
  change_.fault = nullptr;  // The warm-up's last fault is gone.
  if (touched_) place_afresh();
  if (cold_.exist()) follow_connections(time_zero);
  changed_at_ = time_zero;
  for (const HolderId holder : placements_.ids()) {
    remote_.start_afresh(holder);
    connections_.note_move(holder);
  }
  end_change();
  observer_ = observer;
  books_.open();
  degraded_.open_books(observer);
  workshop_.open_books(observer);
  tell_of_spares(time_zero);
  for (const PoolId pool : layout_.pools.ids()) books_.watch_spares(pool);
}

void Fleet::close_books(Instant now, Tally& tally) {
  tally.fleet = books_.close(now);
  tally.hosts_down = books_.hosts_down_times();
  workshop_.close_books(now, tally);
}

bool Fleet::is_up(const Part& part) const {
  if (next_opening() != never && part.domain != no_id<DomainId> &&
      part.component != Component::site &&
      !network().is_in_service(layout_.domains[part.domain].building)) {
    return false;
  }
  return is_network(part.component) ? network().is_up(part) : hardware_.is_up(part);
}

bool Fleet::is_powered(BuildingId building) const {
  return network().is_in_service(building) && hardware_.is_up({Component::site}) &&
         hardware_.is_up({Component::building, {}, number(building)});
}

int Fleet::empty_places(PoolId pool) const {
  int count = 0;
  for (const Placement& placement : placements_) {
    if (!placement.holding().borrows) count += placement.empty_places(pool).count();
  }
  return count;
}

const FleetChange& Fleet::fail(const Fault& fault, Instant now) {
  begin_change(now, &fault);
  take_in(fault, now);
  if (fault.course == Course::hidden || fault.repair == no_time) return end_change();
  take_out(fault, now);
  if (!fault.is_planned()) return end_change();
  // A job moves off in good order, and suffers only where it has nowhere to go.
  for (const HolderId holder : change_.impacts.touched())
    std::swap(change_.impacts.on(holder).wiped, change_.impacts.on(holder).moved);
  while (evictions_.next() == now) {
    const DomainId domain = evictions_.take();
    evict(domain, now);
    refill_after_change_in(layout_.domains[domain].pool, now);
  }
  for (const HolderId holder : change_.impacts.touched()) {
    std::erase_if(change_.impacts.on(holder).stopped, [&](Span ranks) {
      return placements_[holder].is_whole(
          ReplicaId{layout_.holdings[holder].replicas_of(ranks).first});
    });
  }
  return end_change();
}

void Fleet::add_ranks(const Reach& reach, std::vector<Span> Impact::*ranks) {
  for (const DomainId domain : reach.domains) {
    const Occupancy::Tenant& tenant = occupancy_.tenant(domain);
    if (tenant.exists())
      occupancy_.add_ranks(domain, reach.gpus, change_.impacts.on(tenant.holder).*ranks);
  }
}

// Works out whom the fault reaches.
void Fleet::take_in(const Fault& fault, Instant now) {
  if (fault.course == Course::hidden) {
    hidden_.add(fault);
  } else if (fault.course != Course::eased) {
    is_network(fault.part.component) ? fail_in_network(fault)
                                     : add_ranks(reach_of(layout_, fault.part), &Impact::wiped);
  }
  if (fault.blamed) add_ranks(reach_of(layout_, *fault.blamed), &Impact::wiped);
  if (fault.ends_hiding()) hidden_.remove(fault, change_.impacts);
  if (observer_.listening()) tell_of(fault, now);
}

void Fleet::tell_of(const Fault& fault, Instant now) const {
  const bool takes_out = fault.repair > no_time;
  bool strikes = false;
  for (const HolderId holder : change_.impacts.touched())
    strikes |= change_.impacts[holder].struck();
  const observed::PartEvent event{fault.cause, fault.part.component, fault.part.index, strikes,
                                  takes_out && !fault.blamed};
  if (fault.course == Course::hidden) {
    observer_.note(
        now, observed::Onset{{event.cause, event.component, event.index, is_held(fault.part)}});
  } else if (fault.course == Course::eased) {
    observer_.note(now, observed::Eased{event});
  } else if (fault.is_planned()) {
    observer_.note(now, observed::Drain{event});
  } else {
    observer_.note(now, observed::Fault{event});
  }
  if (const auto& blamed = fault.blamed) {
    observer_.note(now, observed::Drain{{fault.cause, blamed->component, blamed->index,
                                         is_held(*blamed), takes_out}});
  }
}

void Fleet::fail_in_network(const Fault& fault) {
  if (!fault.rerouted) {
    for (const Reach& user : connections_.users_of(fault.part)) add_ranks(user, &Impact::stopped);
  }
  change_.network = connections_.take_out(fault);
  // What a building holds in memory is out of reach with it.
  for (const BuildingId id :
       change_.network.bag ? layout_.buildings.ids() : IdRange<BuildingId>{}) {
    if (network().is_connected(id)) continue;
    add_ranks({layout_.buildings[id].domains, {}},
              fault.repair == no_time ? &Impact::stopped : &Impact::wiped);
  }
  if (fault.repair > no_time) return;
  connections_.put_back(fault.part, fault.cause);
  change_.network = {};
}

void Fleet::take_out(const Fault& fault, Instant now) {
  workshop_.admit(fault, now);
  for (const HolderId holder : placements_.ids())
    shortages_[holder].held_before = placements_[holder].held_gpus();
  if (is_network(fault.part.component)) {
    if (!change_.network.bag || !follow_connections(now)) return;
  } else {
    const Part& part = fault.blamed ? *fault.blamed : fault.part;
    const Reach reach = reach_of(layout_, part);
    // A roll-out knows its pods ahead, and has called the cold spares that they need.
    for (const DomainId domain : reach.domains) {
      if (fault.course == Course::update && cold_.exist() && occupancy_.is_owned(domain))
        cold_.bring_in_now(layout_.domains[domain].pool);
    }
    hardware_.take_out(part, reach);
    mend(reach);
    refill_around(part, now);
  }
  for (const HolderId holder : placements_.ids()) {
    Shortage& shortage = shortages_[holder];
    if (placements_[holder].held_gpus() < shortage.held_before || shortage.cause == no_id<CauseId>)
      shortage.cause = fault.cause;
  }
}

const FleetChange& Fleet::finish_repair() {
  const Instant now = next_repair();
  begin_change(now);
  if (workshop_.next_done() == now) {
    change_.repair = workshop_.advance();
    if (change_.repair) put_back(*change_.repair);
  } else if (cold_.next_arrival() == now) {
    refill_after_change_in(layout_.domains[cold_.arrive()].pool, now);
  } else {
    leave_remote_spares(now);
  }
  return end_change();
}

void Fleet::leave_remote_spares(Instant now) {
  const Departure& departure = remote_.next_departure();
  departure_.cause = departure.cause;
  Impact& impact = change_.impacts.on(departure.holder);
  change_.fault = impact.fault = &departure_;
  for (const auto& [place, to] : departure.steps) {
    if (occupancy_.is_cold(to)) cold_.bring_in_now(to);
    if (occupancy_.tenant(to).exists()) evict(to, now);
    placements_[departure.holder].move(place, to);
    impact.moved.push_back(layout_.holdings[departure.holder].places[place].ranks);
  }
  remote_.start_afresh(departure.holder);
  refill_all(now);
}

const FleetChange& Fleet::evict_next() {
  const Instant now = next_eviction();
  begin_change(now, &eviction_);
  const DomainId domain = evictions_.take();
  evict(domain, now);
  refill_after_change_in(layout_.domains[domain].pool, now);
  return end_change();
}

void Fleet::evict(DomainId domain, Instant now) {
  const Occupancy::Tenant tenant = occupancy_.tenant(domain);
  eviction_.part = {Component::domain, domain, number(domain)};
  observer_.about(tenant.holder).note(now, observed::Eviction{eviction_.cause, domain});
  add_ranks(reach_of(layout_, eviction_.part), &Impact::wiped);
  change_.impacts.on(tenant.holder).fault = &eviction_;
  if (change_.fault != &eviction_) ++change_.impacts.on(tenant.holder).planned_evictions;
  placements_[tenant.holder].vacate(tenant.place);
  shortages_[tenant.holder].cause = eviction_.cause;
}

const FleetChange& Fleet::regroup_degraded(Instant now) {
  begin_change(now);
  const std::vector<DegradedDomains::Takeover>& takeovers = degraded_.regroup();
  tell_of_moves(now);
  for (const auto& [holder, pool] : takeovers) {
    books_.count_swap(layout_.holdings[holder].job, true);
    refill_after_change_in(pool, now);
  }
  return end_change();
}

const FleetChange& Fleet::release(JobId job, Instant now) {
  begin_change(now);
  for (Placement& placement : placements_) {
    if (placement.holding().job == job) placement.close();
  }
  books_.follow_wants();
  tell_of_moves(now);
  refill_all(now);
  return end_change();
}

const FleetChange& Fleet::open_next() {
  const Instant now = next_opening();
  begin_change(now);
  for (const BuildingId id : connections_.open_next()) {
    for (Shortage& shortage : shortages_) {
      if (!network().is_connected(id)) shortage.cause = connections_.cut_by(id);
    }
    books_.provision(layout_.gpus_in(id));
  }
  for (const HolderId holder : placements_.ids()) {
    const Holding& holding = layout_.holdings[holder];
    for (const PlaceId place : holding.places.ids()) {
      if (holding.places[place].opens != now || placements_[holder].is_closed()) continue;
      placements_[holder].open(place);
      change_.impacts.on(holder).opened.push_back(place);
    }
  }
  books_.follow_wants();
  change_.network.bag = change_.power_changed = true;
  follow_connections(now);
  return end_change();
}

// Takes out the buildings that lost their connection, and brings in those that have it again.
// Returns whether there were any.
bool Fleet::follow_connections(Instant now) {
  const std::vector<BuildingId> switched = connections_.take_switched();
  for (const BuildingId id : switched) {
    const bool connected = network().is_connected(id);
    connected ? observer_.note(now, observed::BuildingIn{id})
              : observer_.note(now, observed::BuildingOut{id});
    hardware_.count_outage(layout_.buildings[id].domains, connected ? -1 : 1);
    mend({layout_.buildings[id].domains, {}});
  }
  refill_all(now);
  return !switched.empty();
}

void Fleet::follow_building_shares() {
  const HolderId holder = connections_.follow_moves(placements_);
  if (holder == no_id<HolderId> || std::exchange(change_.network.bag, true)) return;
  connections_.blame(change_.fault != nullptr ? change_.fault->cause : shortages_[holder].cause);
}

void Fleet::put_back(const Repair& repair) {
  observer_.note(repair.done,
                 observed::Repair{{repair.cause, repair.part.component, repair.part.index}});
  if (is_network(repair.part.component)) {
    change_.network = connections_.put_back(repair.part, repair.cause);
    if (change_.network.bag) follow_connections(repair.done);
    return;
  }
  const Reach reach = reach_of(layout_, repair.part);
  hardware_.put_back(repair.part, reach);
  hidden_.mend(repair, reach);
  mend({reach.domains, {}});
  refill_around(repair.part, repair.done);
}

void Fleet::begin_change(Instant now, const Fault* fault) {
  changed_at_ = now;
  change_.fault = fault;
  change_.network = {};
  change_.repair.reset();
  change_.power_changed = false;
  change_.impacts.begin(fault);
  books_.charge_until(now);
}

const FleetChange& Fleet::end_change() {
  hidden_.review(change_.impacts);
  books_.set_degraded(degraded_.count());
  if (connections_.has_moves()) follow_building_shares();
  for (const HolderId holder :
       remote_.can_slow_anyone() ? placements_.ids() : IdRange<HolderId>{}) {
    const bool is_touched = (change_.impacts.concerned() & bit_of(holder)) != 0;
    const Fault* const fault = is_touched ? change_.impacts[holder].fault : change_.fault;
    const bool sent_it = change_.fault != nullptr && fault != nullptr;
    remote_.follow(placements_[holder], sent_it ? fault->cause : shortages_[holder].cause,
                   changed_at_);
  }
  change_.impacts.end(change_.network, change_.repair ? change_.repair->cause : no_id<CauseId>);
  return change_;
}

// Follows a change of health. `reach.gpus` are those that went out.
void Fleet::mend(const Reach& reach) {
  touched_ = true;
  for (const DomainId domain : reach.domains) {
    if (const Occupancy::Tenant tenant = occupancy_.tenant(domain); tenant.exists()) {
      const Holding& holding = layout_.holdings[tenant.holder];
      const Span ranks = holding.places[tenant.place].ranks;
      if (stays(domain, tenant)) {
        const int seated = occupancy_.seated(domain);
        occupancy_.reseat(domain, reach.gpus);
        if (occupancy_.seated(domain) > seated)
          change_.impacts.on(tenant.holder).reinforced.push_back(ranks);
        hidden_.follow_move(domain);
        degraded_.follow(tenant, changed_at_);
        if (!holding.borrows) continue;
      } else {
        placements_[tenant.holder].vacate(tenant.place);
        change_.impacts.on(tenant.holder).stopped.push_back(ranks);
        books_.count_swap(holding.job, !reach.whole_domains());
      }
    }
    occupancy_.review(domain);
  }
}

bool Fleet::stays(DomainId domain, const Occupancy::Tenant& tenant) const {
  const int usable = hardware_.usable_gpus(domain);
  if (usable >= occupancy_.seated(domain)) return true;
  const Place& place = layout_.holdings[tenant.holder].places[tenant.place];
  return usable >= place.least_gpus && !placements_[tenant.holder].has_spare_for(place);
}

// Owners come first, then the reserve of cold spares, and then those that borrow. While an owner
// has a degraded domain, idle spares are kept ready for its next interruption.
void Fleet::refill(PoolId pool, Instant now) {
  const auto fill = [&](bool borrowers) {
    for (const HolderId holder : IdsIn<HolderId>{occupancy_.short_holders()}) {
      if (layout_.holdings[holder].borrows == borrowers) placements_[holder].fill(pool);
    }
  };
  fill(false);
  if (degraded_.are_allowed()) tell_of_moves(now);
  const bool keeps_spares = degraded_.count_in(pool) > 0;
  if (cold_.exist()) {
    call_cold_spares(pool, now);
    if (!keeps_spares) cold_.set_surplus_aside(pool);
  }
  if (!keeps_spares) fill(true);
  const Fault* const fault = change_.fault;
  evictions_.review(pool, now, fault != nullptr && fault->is_planned() && fault != &eviction_);
  books_.watch_spares(pool);
  tell_of_moves(now);
}

void Fleet::call_cold_spares(PoolId pool, Instant now) {
  const int to_relieve = std::max(0, degraded_.count_in(pool) - occupancy_.fit_spares(pool));
  const auto is_wanted = [this, pool](DomainId spare) {
    return degraded_.count_in(pool) > 0 ||
           std::any_of(placements_.begin(), placements_.end(), [&](const Placement& placement) {
             const Holding& holding = placement.holding();
             const int empty = placement.empty_places(pool).next(0);
             return !holding.borrows && empty != BitSet::none &&
                    placement.would_take(spare, holding.places[holding.places_in[pool][empty]]);
           });
  };
  cold_.call_in(pool, empty_places(pool) + to_relieve, is_wanted, now);
}

// Whether a remote spare is worth taking depends on what its holder has in the other pools too.
void Fleet::refill_after_change_in(PoolId pool, Instant now) {
  remote_.can_slow_anyone() ? refill_all(now) : refill(pool, now);
}

void Fleet::tell_of_moves(Instant now) {
  for (const Occupancy::Move& move : occupancy_.moves()) {
    const auto [holder, place] = move.tenant;
    connections_.note_move(holder);
    hidden_.follow_move(move.domain);
    if (move.joined)
      change_.impacts.on(holder).filled.push_back(layout_.holdings[holder].places[place].ranks);
    const Observer about = observer_.about(holder);
    move.joined ? about.note(now, observed::DomainJoined{{move.domain, place}})
                : about.note(now, observed::DomainLeft{{move.domain, place}});
  }
  for (const Occupancy::Move& move : occupancy_.moves()) degraded_.follow(move.tenant, now);
  occupancy_.forget_moves();
  tell_of_spares(now);
}

void Fleet::tell_of_places() const {
  for (const HolderId holder : layout_.holdings.ids()) {
    const Table<PlaceId, Place>& places = layout_.holdings[holder].places;
    const Observer about = observer_.about(holder);
    for (const PlaceId place : places.ids()) {
      const DomainId held = placements_[holder].domain_in(place);
      if (held == places[place].usual) continue;
      about.note(time_zero, observed::DomainLeft{{places[place].usual, place}});
      if (held != no_id<DomainId>) about.note(time_zero, observed::DomainJoined{{held, place}});
    }
  }
}

void Fleet::tell_of_spares(Instant now) {
  if (observer_.listening() &&
      std::exchange(spares_told_, occupancy_.fit_spares()) != occupancy_.fit_spares())
    observer_.note(now, observed::Spares{spares_told_});
}

void Fleet::refill_around(const Part& part, Instant now) {
  change_.power_changed =
      part.component == Component::building || part.component == Component::site;
  // Where each job has pools of its own, neighbouring domains may be in different ones.
  const bool spans_pools =
      part.component == Component::site || (!shares_pools_ && part.component > Component::domain);
  spans_pools ? refill_all(now) : refill_after_change_in(layout_.domains[part.domain].pool, now);
}

void Fleet::refill_all(Instant now) {
  for (const PoolId pool : layout_.pools.ids()) refill(pool, now);
}

}  // namespace racksim

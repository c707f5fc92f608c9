#include "model/jobs/training/replicas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace racksim {

Replicas::Replicas(const Surroundings& around, const Progress& progress,
                   const RecoveryPolicy& policy)
    : plan_(around.plan),
      job_(around.job),
      placement_(around.fleet.placement(job_.holder)),
      traffic_(around.traffic),
      progress_(progress),
      causes_(around.causes),
      observer_(around.observer.about(job_.holder)),
      rejoin_(policy.rejoin()),
      live_in_(plan_.layout.buildings.size()),
      enlisted_(placement_.holding().replicas()),
      out_(placement_.holding().replicas()),
      ready_(placement_.holding().replicas()) {
  // The one replica of a job that has no others is nothing to speak of.
  if (!policy.has_replicas()) observer_ = {};
  const auto& degrade = job_.given->recovery.degrade;
  if (plan_.power) live_gpus_.emplace(plan_.layout, placement_, degrade ? degrade->boost : 0);
  for (const ReplicaId id : IdRange<ReplicaId>{0, placement_.holding().replicas()}) {
    const PlaceId first{placement_.places_of(id).first};
    replicas_.add({first, placement_.holding().places[first].home});
  }
}

void Replicas::enlist(ReplicaId id, CauseId shortage, Instant now) {
  enlisted_.set(number(id), true);
  replicas_[id].home = building_of(id);
  ++live_in_[replicas_[id].home];
  if (suspended_ || !placement_.is_whole(id)) take_out(id, shortage, now, now);
  recount(id);
}

void Replicas::take_out(ReplicaId id, CauseId cause, Instant detected, Instant now,
                        double rejoin_factor) {
  Replica& replica = replicas_[id];
  if (is_live(id)) {
    out_.set(number(id), true);
    --live_in_[replica.home];
    recount(id);
    absent_weight_ += job_.training.replica_weights[id];
    replica.charged_until = progress_.odometer().trained;
    replica.detected = detected;
    replica.rejoin_factor = rejoin_factor;
    observer_.note(now, observed::ReplicaOut{id});
  } else {
    charge_absence(id);
    call_off(id, now);
    replica.detected = std::max(replica.detected, detected);
    replica.rejoin_factor = std::max(replica.rejoin_factor, rejoin_factor);
  }
  // While it waits for hardware, the fault that took the hardware is what keeps it out.
  if (!replica.lacks_hardware) replica.cause = cause;
  replica.lacks_hardware = !placement_.is_whole(id);
}

void Replicas::review(ReplicaId id, Instant now) {
  Replica& replica = replicas_[id];
  if (is_live(id)) return recount(id);
  if (!placement_.is_whole(id)) return;
  replica.lacks_hardware = false;
  if (suspended_ || ready_.of(id) != never || replica.fetch != no_id<TransferId>) return;
  ready_.set(id, std::max(replica.detected, now) + scaled(rejoin_, replica.rejoin_factor));
}

std::optional<ReplicaId> Replicas::advance(Instant now) {
  const ReplicaId id = ready_.first();
  ready_.set(id, never);
  if (job_.training.replica_state == 0) return id;
  fetch_state(id, job_.training.replica_state, now);
  return std::nullopt;
}

void Replicas::fetch_state(ReplicaId id, double bytes, Instant now) {
  Replica& replica = replicas_[id];
  const BuildingId building = building_of(id);
  replica.lane = traffic_.lanes().between(plan_.site.node_of(donor_for(building)),
                                          plan_.site.replica_in(building, job_.holder));
  replica.fetch =
      traffic_.start(std::array{Flow{replica.lane, bytes}}, {job_.holder, number(id)}, now);
}

void Replicas::follow_bag(Instant now) {
  for (int index = out_.next(0); index != BitSet::none; index = out_.next(index + 1)) {
    const Replica& replica = replicas_[ReplicaId{index}];
    if (replica.fetch == no_id<TransferId> || traffic_.lanes().route(replica.lane) != nullptr)
      continue;
    fetch_state(ReplicaId{index}, traffic_.cancel(replica.fetch, now), now);
  }
}

BuildingId Replicas::building_of(ReplicaId id) const {
  const DomainId domain = placement_.domain_in(replicas_[id].first_place);
  return domain == no_id<DomainId> ? replicas_[id].home : plan_.layout.domains[domain].building;
}

void Replicas::bring_back(ReplicaId id, Instant now) {
  Replica& replica = replicas_[id];
  charge_absence(id);
  replica.fetch = no_id<TransferId>;
  out_.set(number(id), false);
  replica.home = building_of(id);
  ++live_in_[replica.home];
  recount(id);
  absent_weight_ -= job_.training.replica_weights[id];
  observer_.note(now, observed::ReplicaBack{id});
}

void Replicas::suspend(Instant now) {
  suspended_ = true;
  for (int index = out_.next(0); index != BitSet::none; index = out_.next(index + 1)) {
    call_off(ReplicaId{index}, now);
  }
}

void Replicas::bring_up_whole(Instant now) {
  suspended_ = false;
  for (int index = out_.next(0); index != BitSet::none; index = out_.next(index + 1)) {
    replicas_[ReplicaId{index}].detected = now;
    if (placement_.is_whole(ReplicaId{index})) bring_back(ReplicaId{index}, now);
  }
}

void Replicas::close_books() {
  for (int index = out_.next(0); index != BitSet::none; index = out_.next(index + 1)) {
    charge_absence(ReplicaId{index});
  }
}

// A replica runs at the pace of its weakest domain.
void Replicas::follow_degraded_domains(ReplicaId id) {
  const double boost = job_.given->recovery.degrade.value().boost;
  const double speed = is_live(id) && placement_.is_whole(id)
                           ? std::min(1.0, placement_.strength(id) * (1 + boost))
                           : 1;
  const std::int64_t grains =
      std::llrint((1 - speed) * job_.training.replica_weights[id] * grains_of_weight);
  degraded_grains_ += grains - std::exchange(replicas_[id].degraded_grains, grains);
}

void Replicas::call_off(ReplicaId id, Instant now) {
  Replica& replica = replicas_[id];
  if (replica.fetch != no_id<TransferId>) traffic_.cancel(replica.fetch, now);
  replica.fetch = no_id<TransferId>;
  ready_.set(id, never);
}

void Replicas::charge_absence(ReplicaId id) {
  Replica& replica = replicas_[id];
  const Duration trained = progress_.odometer().trained;
  charge(causes_, replica.cause,
         gpu_time(job_.training.replica_weights[id], trained - replica.charged_until));
  replica.charged_until = trained;
}

// Its own building if a replica is live there, and else the one with the shortest link, at its own
// hub if it can be.
BuildingId Replicas::donor_for(BuildingId building) const {
  if (live_in_[building] > 0) return building;
  const NetworkLayout& network = plan_.layout.network;
  const auto remoteness = [&](BuildingId other) {
    return std::pair(network.link_of(other).hub != network.link_of(building).hub,
                     network.link_of(other).metres);
  };
  BuildingId nearest = building;
  for (const BuildingId other : live_in_.ids()) {
    if (live_in_[other] > 0 && (nearest == building || remoteness(other) < remoteness(nearest))) {
      nearest = other;
    }
  }
  return nearest;
}

}  // namespace racksim

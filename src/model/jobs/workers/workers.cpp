#include "model/jobs/workers/workers.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/invariant.hpp"
#include "model/jobs/calendar.hpp"

namespace racksim {
namespace {

// By WorkerState.
constexpr std::array state_buckets{Bucket::productive, Bucket::detect,  Bucket::waiting,
                                   Bucket::restart,    Bucket::restart, Bucket::lost_work,
                                   Bucket::maintenance};

bool computes(WorkerState state) {
  return state == WorkerState::up || state == WorkerState::redo;
}

}  // namespace

Workers::Workers(const Surroundings& around, const Rules& rules)
    : around_(around),
      rules_(rules),
      placement_(around.fleet.placement(rules.holder)),
      workers_(placement_.holding().replicas()),
      timers_(workers_.size()),
      working_{.workers = workers_.size()},
      books_(placement_.holding().replica_gpus, around.causes) {
  around_.observer = around.observer.about(rules.holder);
  if (around.facility == nullptr) return;
  around.facility->connect(rules.holder, clock_);
  live_gpus_.emplace(around.plan.layout, placement_);
}

void Workers::start() {
  for (const ReplicaId id : workers_.ids()) {
    if (placement_.is_whole(id)) {
      if (live_gpus_) live_gpus_->recount(id, true);
      continue;
    }
    workers_[id].cause = around_.fleet.first_shortage_cause(rules_.holder);
    enter(id, WorkerState::waiting, time_zero);
  }
  follow_calendar(time_zero);
}

void Workers::finish(Instant now) {
  settle(now);
  for (Worker& worker : workers_) leave_state(worker, now);
  books_.change_to({}, now);
  if (around_.facility != nullptr) around_.facility->set_stalled(rules_.holder, books_.stalled());
}

void Workers::act(Instant now) {
  if (next_stop_ == now) {
    follow_calendar(now);
  } else if (stop_ends_ == now) {
    stop_ends_ = never;
  } else {
    end_state(timers_.first(), now);
  }
}

void Workers::follow_calendar(Instant now) {
  const PlannedStops stops = planned_stops_at(*around_.plan.scenario, now);
  next_stop_ = stops.next;
  if (stops.until > now)
    stop_ends_ = stop_ends_ == never ? stops.until : std::max(stop_ends_, stops.until);
}

void Workers::react(const Impact& impact, Instant now) {
  const auto for_each_in = [&](const std::vector<Span>& spans, auto act_on) {
    for (const Span ranks : spans) {
      for (const ReplicaId id : placement_.holding().replicas_of(ranks)) act_on(id);
    }
  };
  for (const auto* spans : {&impact.wiped, &impact.stopped})
    for_each_in(*spans, [&](ReplicaId id) { take_fault(id, *impact.fault, now); });
  for_each_in(impact.moved, [&](ReplicaId id) {
    if (workers_[id].state != WorkerState::up || impact.fault->planned_stop == no_time) return;
    enter(id, WorkerState::moving, now, now + impact.fault->planned_stop);
    workers_[id].cause = impact.fault->cause;
  });
  for_each_in(impact.filled, [&](ReplicaId id) {
    if (workers_[id].state == WorkerState::waiting && placement_.is_whole(id)) end_state(id, now);
    if (live_gpus_ && computes(workers_[id].state)) live_gpus_->recount(id, true);
  });
}

// One that lacks hardware has nothing more to lose.
void Workers::take_fault(ReplicaId id, const Fault& fault, Instant now) {
  Worker& worker = workers_[id];
  if (worker.state == WorkerState::waiting) return;
  const bool was_up = worker.state == WorkerState::up;
  const bool undetected = was_up || worker.undetected;
  if (was_up || worker.state == WorkerState::moving) worker.lost_in_flight = true;
  const Instant detected = now + fault.detect(around_.job.given->recovery.detect);
  enter(id, WorkerState::detect, now,
        worker.state == WorkerState::detect ? std::max(timers_.of(id), detected) : detected);
  worker.cause = fault.cause;
  worker.restart_factor =
      was_up ? fault.restart_factor : std::max(worker.restart_factor, fault.restart_factor);
  worker.undetected = undetected;
  undetected_ += undetected ? 1 : 0;
  times_lost_ += was_up ? 1 : 0;
}

void Workers::take_delivery(const Transfer& done, Instant now) {
  const ReplicaId id{done.tag.what};
  workers_[id].fetch = no_id<TransferId>;
  end_state(id, now);
}

// A state that would take no time is passed over.
void Workers::end_state(ReplicaId id, Instant now) {
  const WorkerState ended = workers_[id].state;
  if (!placement_.is_whole(id)) {
    invariant(ended == WorkerState::detect, "a worker loses hardware only by a fault");
    enter(id, WorkerState::waiting, now);
  } else if (ended < WorkerState::restart && rules_.restart > no_time) {
    enter(id, WorkerState::restart, now, now + scaled(rules_.restart, workers_[id].restart_factor));
  } else if (ended < WorkerState::fetch && rules_.state_bytes > 0) {
    fetch_state(id, now);
  } else if (ended < WorkerState::redo && workers_[id].lost_in_flight &&
             rules_.in_flight > no_time) {
    enter(id, WorkerState::redo, now, now + rules_.in_flight);
  } else {
    workers_[id].restart_factor = 1;
    enter(id, WorkerState::up, now);
  }
}

// From its neighbours, across the fabric of its building.
void Workers::fetch_state(ReplicaId id, Instant now) {
  enter(id, WorkerState::fetch, now);
  const Site& site = around_.plan.site;
  const BuildingId building = placement_.building_of(PlaceId{placement_.places_of(id).first});
  const LaneId lane = around_.traffic.lanes().between(site.node_of(building),
                                                      site.replica_in(building, rules_.holder));
  workers_[id].fetch = around_.traffic.start(std::array{Flow{lane, rules_.state_bytes}},
                                             {rules_.holder, number(id)}, now);
}

void Workers::leave_state(Worker& worker, Instant now) {
  if (worker.state == WorkerState::up) {
    --working_.workers;
  } else {
    books_.charge_one(state_buckets.at(number(worker.state)), worker.cause, now - worker.since);
  }
  if (std::exchange(worker.undetected, false)) --undetected_;
  if (worker.fetch != no_id<TransferId>)
    around_.traffic.cancel(std::exchange(worker.fetch, no_id<TransferId>), now);
}

void Workers::enter(ReplicaId id, WorkerState state, Instant now, Instant ends) {
  Worker& worker = workers_[id];
  leave_state(worker, now);
  if (state != worker.state) around_.observer.note(now, observed::WorkerChange{id, state});
  worker.state = state;
  worker.since = now;
  timers_.set(id, ends);
  if (state == WorkerState::up) ++working_.workers;
  if (live_gpus_) live_gpus_->recount(id, computes(state));
}

void Workers::review(Instant now) {
  working_.stopped = stop_ends_ != never;
  follow_hidden_faults();
  if (around_.facility != nullptr) {
    draw_power(now);
    working_.cap = {
        Bucket::slowdown, around_.plan.power.value().cap_cause,
        1 - std::min(1.0, around_.facility->pace(rules_.holder) * rules_.compute_headroom)};
  }
  book(now);
}

void Workers::hold_back(const Loss& broadcast, const Loss& degraded, const Loss& stall,
                        Instant now) {
  working_.broadcast = broadcast;
  working_.degraded = degraded;
  working_.stall = stall;
  if (around_.facility != nullptr) draw_power(now);
  book(now);
}

void Workers::set_busy(const Busy& busy, Instant now) {
  load_.busy = busy;
  draw_power(now);
}

void Workers::drift_to(const Busy& busy, Instant now) {
  settle(now);
  load_.busy = busy;
  around_.facility->drift_to(rules_.holder, load_, now);
}

// A worker goes at the pace of its slowest part, and all that it makes on a corrupting one is lost.
void Workers::follow_hidden_faults() {
  std::map<ReplicaId, Straggling> slowest;
  for (const AilingRanks& ailing : around_.hidden.ailing(rules_.holder)) {
    const double pace = ailing.corrupts() ? 0 : ailing.straggling.pace;
    for (const ReplicaId id : placement_.holding().replicas_of(ailing.ranks())) {
      if (workers_[id].state == WorkerState::up && pace < slowest[id].pace)
        slowest[id] = {pace, ailing.straggling.cause};
    }
  }
  working_.stragglers.clear();
  working_.corrupting.clear();
  for (const auto& [id, straggling] : slowest) {
    straggling.pace == 0 ? working_.corrupting.push_back(straggling.cause)
                         : working_.stragglers.push_back(straggling);
  }
}

void Workers::draw_power(Instant now) {
  settle(now);
  // Workers that are out lose no time to a planned stop, and so no energy.
  const bool stopped = working_.stopped && working_.workers > 0;
  load_.state = stopped ? Load::State::stopped : Load::State::running;
  load_.bucket = stopped ? Bucket::maintenance : Bucket::productive;
  load_.pace = (1 - working_.broadcast.share) * (1 - working_.stall.share);
  load_.stalled = (1 - working_.broadcast.share) * working_.stall.share;
  load_.held = placement_.held_by_building();
  load_.live = live_gpus_.value().by_building();
  around_.facility->set_load(rules_.holder, load_, now);
}

void Workers::book(Instant now) {
  if (working_ == books_.working()) return;
  books_.change_to(working_, now);
  const double unstalled = working_.speed() * (1 - working_.broadcast.share);
  around_.observer.note(now, observed::Workers{working_.workers, working_.stopped,
                                               unstalled * (1 - working_.stall.share),
                                               unstalled * working_.stall.share, corrupting()});
}

}  // namespace racksim

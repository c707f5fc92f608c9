#include "model/jobs/training/training_job.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "base/invariant.hpp"
#include "model/jobs/calendar.hpp"

namespace racksim {

namespace {

struct Account {
  Activity activity;
  Bucket bucket;
};

// By Stage. Progress keeps the books while the job trains.
constexpr std::array<Account, 13> accounts = {{{Activity::waiting, Bucket::waiting},
                                               {Activity::training, Bucket::productive},
                                               {Activity::detect, Bucket::detect},
                                               {Activity::replica_stall, Bucket::restart},
                                               {Activity::detect, Bucket::detect},
                                               {Activity::waiting, Bucket::waiting},
                                               {Activity::restart, Bucket::restart},
                                               {Activity::restore, Bucket::restart},
                                               {Activity::maintenance, Bucket::maintenance},
                                               {Activity::ramp, Bucket::waiting},
                                               {Activity::growth, Bucket::restart},
                                               {Activity::quorum_wait, Bucket::waiting},
                                               {Activity::ramp, Bucket::waiting}}};

}  // namespace

TrainingJob::TrainingJob(const Surroundings& around)
    : plan_(around.plan),
      given_(*around.job.given),
      rules_(around.job.training),
      holder_(around.job.holder),
      holding_(plan_.layout.holdings[holder_]),
      random_(around.random),
      fleet_(around.fleet),
      placement_(fleet_.placement(holder_)),
      degraded_(around.degraded),
      traffic_(around.traffic),
      facility_(around.facility),
      causes_(around.causes),
      ledger_at_end_(around.ledgers[holder_]),
      observer_(around.observer.about(holder_)),
      policy_(recovery_policy_for(given_.recovery)),
      progress_(rules_, plan_.shortcuts, observer_),
      checkpoints_(plan_, around.job, traffic_, progress_),
      replicas_(around, progress_, *policy_),
      storage_delays_(fleet_, progress_, causes_),
      corruptions_(around.hidden, holder_, progress_),
      rollbacks_(around, progress_, corruptions_, tally_),
      pace_(around, progress_, replicas_, corruptions_) {
  if (facility_ != nullptr) facility_->connect(holder_, progress_.odometer().trained);
}

void TrainingJob::start() {
  shortage_cause_ = fleet_.first_shortage_cause(holder_);
  Impact opening{.network = {.bag = true}};
  for (const PlaceId place : holding_.places.ids()) {
    if (holding_.places[place].opens == time_zero) opening.opened.push_back(place);
  }
  grow(opening);
  follow_network(opening);
  follow_calendar();
  replicas_.suspend(now_);
  if (!has_enough_hardware()) enter(Stage::awaiting_start);
  start_if_possible();
  plan_ahead();
}

JobTally TrainingJob::finish(Instant now) {
  settle(now);
  checkpoints_.cancel(now);
  replicas_.suspend(now);
  replicas_.close_books();
  traffic_.set_exchanging(holder_, false, now);
  if (const CorruptedWork* const unfound = corruptions_.earliest())
    rollbacks_.go_back_to(unfound->clean, unfound->cause, now);

  const Progress::Odometer& totals = progress_.odometer();
  tally_.ledger[Bucket::productive] = totals.work;
  tally_.ledger[Bucket::checkpoint] = totals.stalled;
  tally_.ledger[Bucket::replica_out] = totals.absent;
  tally_.ledger[Bucket::slowdown] = totals.slowdown;
  pace_.close_books();
  storage_delays_.charge_waits();
  invariant(tally_.ledger.total() == elapsed_, "the ledger adds up");
  ledger_at_end_ = tally_.trainer = tally_.ledger;
  tally_.uptime = totals.trained;
  tally_.output = totals.output;
  if (totals.trained > no_time)
    tally_.pace = std::sqrt(totals.squared_pace / to_seconds(totals.trained));
  tally_.full_upload = checkpoints_.usual_times().full;
  tally_.delta_upload = checkpoints_.usual_times().delta;
  return tally_;
}

void TrainingJob::settle(Instant now) {
  if (finished_) return;
  const GpuTime time = gpu_time(weight_, now - now_);
  elapsed_ += time;
  if (stage_ == Stage::training) {
    Progress::Stop stop{};
    while ((stop = progress_.run_until(now)) != Progress::Stop::time_reached) {
      invariant(time_zero + progress_.odometer().clock == now,
                "the job is woken for its deadlines");
      if (stop == Progress::Stop::work_done) {
        finished_ = true;
        break;
      }
      if (stop == Progress::Stop::upload_wanted) checkpoints_.start_upload(now);
    }
  } else {
    tally_.ledger[bucket()] += time;
    const GpuTime delay = reads_storage() ? storage_delays_.charge_restore(weight_, now_, now) : 0;
    charge(causes_, stop_cause(), time - delay);
    progress_.idle_until(now);
  }
  now_ = now;
}

std::optional<observed::Sample> TrainingJob::sample(Instant /*now*/) const {
  return observed::Sample{to_gpu_hours(progress_.odometer().work)};
}

double TrainingJob::free_steps_per_second() const {
  return is_training() && !progress_.waits_for_upload() ? pace_.free_steps_per_second() : 0;
}

void TrainingJob::feed(double steps_per_second) {
  if (pace_.feed(steps_per_second)) plan_ahead();
}

Bucket TrainingJob::bucket() const {
  return accounts[static_cast<std::size_t>(stage_)].bucket;
}

CauseId TrainingJob::stop_cause() const {
  if (stage_ == Stage::training) return no_id<CauseId>;
  if (stage_ == Stage::planned_stop) return hold_cause_;
  if (stage_ == Stage::ramp || stage_ == Stage::awaiting_ramp)
    return plan_.power.value().ramp_cause;
  if (stage_ == Stage::growth) return growth_owed_to_.value();
  if (stage_ == Stage::awaiting_quorum) return rules_.quorum_cause;
  return bucket() == Bucket::waiting ? shortage_cause_ : cause_;
}

// Where uploads outlast the interval even without faults, a fault is blamed only for a standstill.
CauseId TrainingJob::idle_cause() const {
  const bool waits = is_training() && progress_.waits_for_upload();
  const bool is_unusual =
      waits && progress_.upload_is_late() && checkpoints_.usual_times().full <= rules_.interval;
  const bool is_cut_off = (waits || reads_storage()) && storage_delays_.is_cut_off();
  return is_unusual || is_cut_off ? storage_delays_.cause() : stop_cause();
}

void TrainingJob::act(Instant now) {
  settle(now);

  if (next_planned_stop_ == now) {
    follow_calendar();
  } else if (replicas_.due() == now) {
    if (const auto replica = replicas_.advance(now)) take_back(*replica);
  } else if (stage_ends_ == now) {
    end_stage();
  }
  plan_ahead();
}

void TrainingJob::take_delivery(const Transfer& done, Instant now) {
  settle(now);
  if (done.tag.what >= 0) {
    take_back(ReplicaId{done.tag.what});
  } else {
    checkpoints_.transfer_done(done.tag.what);
    if (done.tag.what == CheckpointTraffic::restore_tag) finish_restore();
  }
  plan_ahead();
}

void TrainingJob::review(Instant now) {
  settle(now);
  plan_ahead();
}

void TrainingJob::expect_bag_change(Instant now) {
  settle(now);
  checkpoints_.pin_upload(now);
}

void TrainingJob::react(const Impacts& impacts, Instant now) {
  const Impact& change = impacts[holder_];
  if (!change.any()) return;
  settle(now);
  if (change.corrupted) {
    const CorruptedWork found = corruptions_.take(change.fault->key);
    take_fault(change);
    rollbacks_.go_back_to(found.clean, found.cause, now);
  } else if (change.struck()) {
    take_fault(change);
  }
  if (!change.moved.empty()) hold_until(now + change.fault->planned_stop, change.fault->cause);
  if (!change.opened.empty()) {
    shortage_cause_ = fleet_.last_shortage_cause(holder_);
    grow(change);
  }
  if (change.network.any()) follow_network(change);
  for (const auto* spans :
       {&change.wiped, &change.stopped, &change.filled, &change.moved, &change.reinforced}) {
    for (const Span ranks : *spans) {
      for (const ReplicaId replica : holding_.replicas_of(ranks)) replicas_.review(replica, now);
    }
  }
  for (const Span ranks : change.reinforced) {
    if (replicas_.is_live(ReplicaId{holding_.replicas_of(ranks).first}))
      stop_to_grow(change.repaired);
  }
  start_if_possible();
  plan_ahead();
}

void TrainingJob::follow_network(const Impact& change) {
  if (change.network.bag) {
    checkpoints_.follow_bag(now_);
    replicas_.follow_bag(now_);
    storage_delays_.follow(checkpoints_.pace(), change.repaired, now_);
  }
  pace_.follow_network(change.repaired);
}

// New replicas join the running job. A job without replicas stops to take in more GPUs. One
// whose new hardware is too broken for its new size waits for it, and restarts.
void TrainingJob::grow(const Impact& change) {
  const bool was_running = stage_ != Stage::awaiting_start && stage_ != Stage::restart_detect &&
                           stage_ != Stage::awaiting_restart;
  const bool resizes = !policy_->has_replicas() && was_running;
  rollbacks_.follow_openings(now_);
  for (const PlaceId place : change.opened) {
    weight_ += rules_.place_weights[place];
    open_gpus_ += holding_.places[place].ranks.count;
    for (const ReplicaId replica : holding_.replicas_of(holding_.places[place].ranks)) {
      if (replicas_.is_enlisted(replica)) continue;
      replicas_.enlist(replica, shortage_cause_, now_);
      rollbacks_.take_in(replica);
    }
  }
  least_replicas_ = std::max(policy_->least_replicas(replicas_.enlisted()), 1);
  if (resizes && !has_enough_hardware())
    replicas_.take_out(ReplicaId{0}, shortage_cause_, now_, now_);
  if (was_running && replicas_.live() < least_replicas_) {
    restart_factor_ = 1;
    abandon_run(change.wiped, shortage_cause_);
    enter(Stage::awaiting_restart);
  } else if (resizes && is_up()) {
    hold_until(now_ + given_.recovery.restart.at(open_gpus_), no_id<CauseId>);
  }
}

// A job that is recovering goes on with that, and stands still for what is left of the stop.
void TrainingJob::hold_until(Instant end, CauseId cause) {
  if (end <= std::max(held_until_, now_)) return;
  held_until_ = end;
  hold_cause_ = cause;
  if (!is_up()) return;
  progress_.pause();
  enter(Stage::planned_stop, end);
}

void TrainingJob::follow_calendar() {
  const PlannedStops stops = planned_stops_at(*plan_.scenario, now_);
  hold_until(stops.until, no_id<CauseId>);
  next_planned_stop_ = stops.next;
}

std::pair<TrainingJob::Stage, Instant> TrainingJob::stage_when_up() const {
  if (now_ < held_until_) return {Stage::planned_stop, held_until_};
  if (growth_owed_to_) return {Stage::growth, now_ + policy_->growth_stop()};
  if (!has_quorum_) return {Stage::awaiting_quorum, never};
  if (facility_ != nullptr && stage_ != Stage::ramp &&
      (stage_ != Stage::awaiting_start || now_ > time_zero)) {
    if (const Duration ramp = facility_->ramps().time_for(replicas_.live_gpus()); ramp > no_time) {
      const Instant turn = facility_->ramps().turn_of(holder_, replicas_.live_gpus(), now_);
      return turn > now_ ? std::pair(Stage::awaiting_ramp, turn)
                         : std::pair(Stage::ramp, now_ + ramp);
    }
  }
  return {Stage::training, never};
}

// For a reason to stand still that has just come up. It loses no work.
void TrainingJob::stop_if_due() {
  const bool is_free =
      stage_ == Stage::training || stage_ == Stage::ramp || stage_ >= Stage::awaiting_quorum;
  if (!is_free || (!growth_owed_to_ && has_quorum_)) return;
  progress_.pause();
  enter(Stage::training);
}

// Nothing else changes the stage. Its callers have settled the time of the stage that is left.
void TrainingJob::enter(Stage stage, Instant ends, Told told) {
  if (stage == Stage::training) std::tie(stage, ends) = stage_when_up();
  if (stage == Stage::ramp || stage_ == Stage::ramp)
    facility_->ramps().set(holder_, replicas_.live_gpus(), stage == Stage::ramp ? ends : now_);
  stage_ = stage;
  stage_ends_ = ends;
  if (stage == Stage::training) {
    update_rate();
    progress_.resume();
  } else if (told == Told::aloud) {
    observer_.note(now_, observed::NewActivity{accounts[static_cast<std::size_t>(stage)].activity});
  }
}

void TrainingJob::end_stage() {
  switch (stage_) {
    case Stage::replica_detect:
      enter(Stage::replica_stall, now_ + response_.stall);
      break;
    case Stage::replica_stall:
      end_stall();
      break;
    case Stage::growth:
      growth_owed_to_.reset();
      grown_at_ = now_;
      enter(Stage::training);
      break;
    case Stage::planned_stop:
    case Stage::ramp:
    case Stage::awaiting_ramp:
      enter(Stage::training);
      break;
    case Stage::restart_detect:
      enter(Stage::awaiting_restart, never, has_enough_hardware() ? Told::silently : Told::aloud);
      start_if_possible();
      break;
    case Stage::restart:
      end_restart();
      break;
    case Stage::restore:
      finish_restore();
      break;
    default:
      report_broken_invariant("only a stage with a length ends by itself");
  }
}

void TrainingJob::plan_ahead() {
  traffic_.set_exchanging(holder_, is_training() && !progress_.waits_for_upload(), now_);
  checkpoints_.review(now_);
  update_rate();
  was_short_ = !has_enough_hardware();
  due_ = std::min({stage_ends_, replicas_.due(), next_planned_stop_});
  due_ = std::min(due_, progress_.next_stop(std::min(due_, time_zero + plan_.scenario->duration)));
}

void TrainingJob::update_rate() {
  const Load::State state = stage_ == Stage::training ? Load::State::running
                            : stage_ == Stage::ramp   ? Load::State::ramping
                                                      : Load::State::stopped;
  pace_.update(weight_, live_weight(), state, bucket(), now_);
}

void TrainingJob::set_quorum(bool is_met, Instant now) {
  if (has_quorum_ == is_met) return;
  settle(now);
  has_quorum_ = is_met;
  if (is_met && stage_ == Stage::awaiting_quorum) {
    enter(Stage::training);
  } else {
    stop_if_due();
  }
  plan_ahead();
}

}  // namespace racksim

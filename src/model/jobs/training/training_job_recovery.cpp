// A training job's way from a fault back to its steps.
#include <algorithm>
#include <utility>

#include "model/jobs/training/training_job.hpp"

namespace racksim {

void TrainingJob::take_fault(const Impact& change) {
  const Instant detected = now_ + change.fault->detect(given_.recovery.detect);
  take_out_reached(change, detected);
  if (!was_short_) shortage_cause_ = change.fault->cause;
  const Response response =
      policy_->respond_to({static_cast<int>(newly_out_.size()), replicas_.live(),
                           replicas_.enlisted(), change.corrupted, open_gpus_});
  const bool is_stalled = stage_ == Stage::replica_stall;
  if (!is_up() && !is_stalled && stage_ != Stage::replica_detect)
    return take_fault_in_restart(change, response, detected);
  if (response.halt == Response::Halt::none) return;
  is_up() || (is_stalled && policy_->stalls_again())
      ? interrupt(change, response, detected)
      : join_interruption(change, response, detected);
}

// Leaves those that were live in `newly_out_`.
void TrainingJob::take_out_reached(const Impact& change, Instant detected) {
  newly_out_.clear();
  for (const auto* spans : {&change.wiped, &change.stopped}) {
    for (const Span ranks : *spans) {
      for (const ReplicaId replica : holding_.replicas_of(ranks)) {
        if (replicas_.is_live(replica)) newly_out_.push_back(replica);
        replicas_.take_out(replica, change.fault->cause, detected, now_,
                           change.fault->restart_factor);
      }
    }
  }
}

void TrainingJob::interrupt(const Impact& change, const Response& response, Instant detected) {
  const CauseId cause = change.fault->cause;
  const bool others_go_on = response.halt == Response::Halt::stall;
  restart_factor_ = change.fault->restart_factor;
  count_interruption(cause, others_go_on ? tally_.replica_recoveries : tally_.job_restarts);
  others_go_on ? leave_replicas_behind(response, cause) : abandon_run(change.wiped, cause);
  enter(others_go_on ? Stage::replica_detect : Stage::restart_detect, detected);
}

void TrainingJob::join_interruption(const Impact& change, const Response& response,
                                    Instant detected) {
  restart_factor_ = std::max(restart_factor_, change.fault->restart_factor);
  if (response.halt == Response::Halt::stall)
    return leave_replicas_behind(response, change.fault->cause);
  count_as_restart();
  abandon_run(change.wiped, change.fault->cause);
  stage_ == Stage::replica_detect ? enter(Stage::restart_detect, stage_ends_, Told::silently)
                                  : enter(Stage::restart_detect, detected);
}

void TrainingJob::take_fault_in_restart(const Impact& change, const Response& response,
                                        Instant detected) {
  const CauseId cause = change.fault->cause;
  const bool restarts_again = response.halt != Response::Halt::none &&
                              (stage_ == Stage::restart || stage_ == Stage::restore);
  if (restarts_again) {
    count_interruption(cause, tally_.job_restarts);
    checkpoints_.cancel(now_);
    replicas_.suspend(now_);
    enter(Stage::restart_detect, detected);
  }
  if (has_lost_state()) restart_factor_ = std::max(restart_factor_, change.fault->restart_factor);
  if (rollbacks_.loses_copy_in_memory(change.wiped, cause, now_) && stage_ == Stage::restore)
    enter(Stage::restart, now_);
  if (restarts_again)
    observer_.note(now_, observed::JobRestart{cause, rollbacks_.restores_from_memory()});
}

void TrainingJob::count_interruption(CauseId cause, std::int64_t& kind) {
  ++kind;
  ++causes_[cause].interruptions;
  shared_is_restart_.reset();
  cause_ = cause;
  degraded_.note_interruption(holder_);
  observer_.note(now_, observed::Interruption{cause});
}

// The interruption that is under way began as a replica recovery.
void TrainingJob::count_as_restart() {
  if (shared_is_restart_ && std::exchange(*shared_is_restart_, true)) return;
  --tally_.replica_recoveries;
  ++tally_.job_restarts;
}

void TrainingJob::share_interruption(std::shared_ptr<bool> is_restart, bool is_first) {
  shared_is_restart_ = std::move(is_restart);
  if (is_first) {
    *shared_is_restart_ = has_lost_state();
    return;
  }
  --(has_lost_state() ? tally_.job_restarts : tally_.replica_recoveries);
  --causes_[cause_].interruptions;
  if (has_lost_state()) count_as_restart();
}

void TrainingJob::leave_replicas_behind(const Response& response, CauseId cause) {
  response_ = response;
  for (const ReplicaId replica : newly_out_) rollbacks_.drop(replica);
  if (!is_up()) return;
  response.loses_step ? rollbacks_.lose_step(cause, now_) : progress_.pause();
}

void TrainingJob::abandon_run(std::span<const Span> wiped, CauseId cause) {
  cause_ = cause;
  checkpoints_.cancel(now_);
  replicas_.suspend(now_);
  rollbacks_.roll_back(wiped, cause, now_);
}

void TrainingJob::end_stall() {
  if (!befalls("job.recovery.replica.fails", response_.chance_of_failing, stalls_tried_))
    return enter(Stage::training);
  observer_.note(now_, observed::RecoveryFailed{});
  count_as_restart();
  abandon_run({}, cause_);
  enter(Stage::restart_detect, now_, Told::silently);
}

void TrainingJob::start_if_possible() {
  if (stage_ != Stage::awaiting_start && stage_ != Stage::awaiting_restart) return;
  if (!has_enough_hardware()) return;
  replicas_.bring_up_whole(now_);
  if (stage_ == Stage::awaiting_start) {
    rollbacks_.finish_restore(replicas_);
    enter(Stage::training);
  } else {
    begin_restart();
  }
}

Duration TrainingJob::restart_time() const {
  return scaled(given_.recovery.restart.at(open_gpus_), restart_factor_);
}

void TrainingJob::begin_restart() {
  enter(Stage::restart, now_ + restart_time());
}

void TrainingJob::end_restart() {
  if (befalls("job.recovery.restart_fails", given_.recovery.restart_fails, restarts_tried_)) {
    observer_.note(now_, observed::RestartFailed{});
    begin_restart();
  } else {
    begin_restore();
  }
}

void TrainingJob::begin_restore() {
  if (rollbacks_.restores_from_memory()) {
    enter(Stage::restore, now_ + given_.checkpoint.memory.value().restore);
  } else if (const auto fetch = checkpoints_.brief_fetch(restart_time()); fetch && has_syncer_) {
    enter(Stage::restore, now_ + *fetch);
  } else if (!has_syncer_ || checkpoints_.start_restore(now_)) {
    enter(Stage::restore);
  } else {
    finish_restore();
  }
}

// A restart takes in all replicas that are back by its end.
void TrainingJob::finish_restore() {
  if (rollbacks_.finds_checkpoint_bad(cause_, now_)) return begin_restart();
  rollbacks_.finish_restore(replicas_);
  growth_owed_to_.reset();
  enter(Stage::training);
}

// Each try has a draw of its own, under the key that gives the chance.
bool TrainingJob::befalls(const char* key, double chance, std::uint64_t& tries) const {
  if (chance == 0) return false;
  const auto learner = static_cast<std::uint64_t>(holding_.learner.value_or(0));
  const std::uint64_t subject = static_cast<std::uint64_t>(holding_.job) | learner << 32;
  return random_.draw({stream_named(key), subject, tries++})[0] < chance;
}

void TrainingJob::take_back(ReplicaId replica) {
  replicas_.bring_back(replica, now_);
  rollbacks_.take_in(replica);
  stop_to_grow(replicas_.cause_of(replica));
}

// What comes just as such a stop ends shares it, also if a transfer was rounded up by a tick.
void TrainingJob::stop_to_grow(CauseId cause) {
  if (policy_->growth_stop() == no_time || growth_owed_to_ || now_ <= grown_at_ + one_tick) return;
  growth_owed_to_ = cause;
  stop_if_due();
}

void TrainingJob::lose_syncer(const Progress::Checkpoint& saved, Instant now) {
  settle(now);
  has_syncer_ = false;
  if (saved.position < progress_.durable().position) rollbacks_.go_back_to(saved, cause_, now);
}

void TrainingJob::regain_syncer(Instant now) {
  if (std::exchange(has_syncer_, true) || stage_ != Stage::restore) return;
  settle(now);
  begin_restore();
  plan_ahead();
}

}  // namespace racksim

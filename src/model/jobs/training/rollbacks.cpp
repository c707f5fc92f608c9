#include "model/jobs/training/rollbacks.hpp"

#include <utility>

namespace racksim {

Rollbacks::Rollbacks(const Surroundings& around, Progress& progress, Corruptions& corruptions,
                     JobTally& tally)
    : share_of_bad_checkpoints_(around.job.given->checkpoint.bad),
      job_(around.plan.layout.holdings[around.job.holder].job),
      random_(around.random),
      progress_(progress),
      corruptions_(corruptions),
      tally_(tally),
      causes_(around.causes),
      observer_(around.observer.about(around.job.holder)),
      lost_output_(causes_.size()) {
  const Layout& layout = around.plan.layout;
  if (const auto& tier = around.job.given->checkpoint.memory)
    memory_.emplace(layout, layout.holdings[around.job.holder], tier->peer);
}

// `setback` takes the progress back, and returns the work that this loses.
template <class Setback>
void Rollbacks::lose(CauseId cause, Setback setback) {
  const GpuTime output = progress_.odometer().output;
  const GpuTime work = setback();
  tally_.ledger[Bucket::lost_work] += work;
  charge(causes_, cause, work);
  if (cause != no_id<CauseId>) lost_output_[cause] += output - progress_.odometer().output;
  corruptions_.follow_loss();
}

void Rollbacks::lose_step(CauseId cause, Instant now) {
  lose(cause, [&] { return progress_.drop_step(); });
  observer_.note(now, observed::StepLost{});
}

void Rollbacks::lose_since_last_save(CauseId cause) {
  lose(cause, [&] { return progress_.roll_back(restores_from_memory_); });
}

void Rollbacks::roll_back(std::span<const Span> wiped, CauseId cause, Instant now) {
  if (memory_) memory_->wipe(wiped);
  restores_from_memory_ = memory_ && memory_->survives(progress_.odometer().copies);
  if (!restores_from_memory_) ++tally_.storage_rollbacks;
  lose_since_last_save(cause);
  observer_.note(now, observed::JobRestart{cause, restores_from_memory_});
}

bool Rollbacks::loses_copy_in_memory(std::span<const Span> wiped, CauseId cause, Instant now) {
  if (!restores_from_memory_) return false;
  memory_.value().wipe(wiped);
  restores_from_memory_ = memory_.value().survives(progress_.odometer().copies);
  if (restores_from_memory_) return false;
  ++tally_.storage_rollbacks;
  lose_since_last_save(cause);
  observer_.note(now, observed::MemoryLost{});
  return true;
}

void Rollbacks::go_back_to(Progress::Checkpoint good, CauseId cause, Instant now) {
  const Duration position = progress_.odometer().position;
  if (std::exchange(restores_from_memory_, false)) ++tally_.storage_rollbacks;
  progress_.discard_after(good);
  lose_since_last_save(cause);
  observer_.note(now, observed::RolledBack{cause, position - progress_.odometer().position});
}

// A checkpoint that was read well once stays good, and so is the one before a bad one.
bool Rollbacks::finds_checkpoint_bad(CauseId cause, Instant now) {
  const Duration position = progress_.durable().position;
  if (share_of_bad_checkpoints_ == 0 || restores_from_memory_ ||
      position == progress_.previous().position)
    return false;
  const DrawAddress address{stream_named("job.checkpoint.bad"),
                            static_cast<std::uint64_t>(position.count()),
                            bad_checkpoints_ + (static_cast<std::uint64_t>(job_) << 48)};
  if (random_.draw(address)[0] >= share_of_bad_checkpoints_) return false;
  ++bad_checkpoints_;
  go_back_to(progress_.previous(), cause, now);
  return true;
}

void Rollbacks::drop(ReplicaId replica) {
  if (memory_) memory_->drop(replica);
}

void Rollbacks::take_in(ReplicaId replica) {
  if (memory_) memory_->hold_from(replica, progress_.odometer().copies + 1);
}

void Rollbacks::follow_openings(Instant now) {
  if (memory_) memory_->follow_openings(now);
}

void Rollbacks::finish_restore(const Replicas& replicas) {
  restores_from_memory_ = false;
  if (!memory_) return;
  memory_->forget_wipes();
  for (const ReplicaId replica : replicas.ids())
    replicas.is_live(replica) ? memory_->hold_from(replica, 0) : memory_->drop(replica);
}

}  // namespace racksim

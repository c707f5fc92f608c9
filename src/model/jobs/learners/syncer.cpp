#include "model/jobs/learners/syncer.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

Syncer::Syncer(const JobPlan& job)
    : rules_(job.syncer.value()),
      interval_(job.training.interval),
      next_checkpoint_(time_zero + interval_) {}

void Syncer::run_until(Instant now) {
  while (task_ == Task::none ? next_checkpoint_ <= now : task_ends_ <= now) {
    if (task_ == Task::none) {
      // Only the last two checkpoints before now can ever be read.
      const Duration period = std::max(interval_, rules_.upload);
      const std::int64_t skipped = storage_is_up_ ? (now - next_checkpoint_) / period - 1 : 0;
      newest_ = next_checkpoint_ + period * std::max<std::int64_t>(skipped, 0);
      begin(Task::upload, rules_.upload, newest_);
    } else {
      durable_ = newest_;
      next_checkpoint_ =
          is_reading() ? task_ends_ + interval_ : std::max(newest_ + interval_, task_ends_);
      task_ = Task::none;
    }
  }
}

void Syncer::begin(Task task, Duration length, Instant now) {
  task_ = task;
  task_left_ = length;
  task_ends_ = storage_is_up_ ? now + length : never;
}

void Syncer::follow_storage(bool is_up, Instant now) {
  if (std::exchange(storage_is_up_, is_up) == is_up || task_ == Task::none) return;
  begin(task_, is_up ? task_left_ : task_ends_ - now, now);
}

void Syncer::begin_reading(Instant now) {
  newest_ = durable_;
  begin(Task::read, rules_.read, now);
}

}  // namespace racksim

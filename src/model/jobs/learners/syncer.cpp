#include "model/jobs/learners/syncer.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace racksim {

Syncer::Syncer(const JobPlan& job, Traffic& traffic)
    : rules_(job.syncer.value()),
      holder_(job.holder),
      traffic_(traffic),
      interval_(job.training.interval),
      next_checkpoint_(time_zero + interval_) {}

void Syncer::run_until(Instant now) {
  while (next_change() <= now) {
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
  task_ends_ = storage_is_up_ && !rules_.shares_storage ? now + length : never;
  if (!rules_.shares_storage) return;
  Lanes& lanes = traffic_.lanes();
  const NodeId own = lanes.site().node_of(HubId{0});
  const NodeId storage = lanes.site().storage();
  const LaneId lane = is_reading() ? lanes.between(storage, own) : lanes.between(own, storage);
  transfer_ =
      traffic_.start(std::array{Flow{lane, rules_.checkpoint_bytes}}, {holder_, transfer_tag}, now);
}

void Syncer::take_delivery(Instant now) {
  transfer_ = no_id<TransferId>;
  task_ends_ = now;
  run_until(now);
}

void Syncer::cancel_transfer(Instant now) {
  if (transfer_ != no_id<TransferId>)
    traffic_.cancel(std::exchange(transfer_, no_id<TransferId>), now);
}

void Syncer::follow_storage(bool is_up, Instant now) {
  // A transfer waits for its path by itself.
  if (std::exchange(storage_is_up_, is_up) == is_up || task_ == Task::none || rules_.shares_storage)
    return;
  begin(task_, is_up ? task_left_ : task_ends_ - now, now);
}

void Syncer::begin_reading(Instant now) {
  cancel_transfer(now);
  newest_ = durable_;
  begin(Task::read, rules_.read, now);
}

}  // namespace racksim

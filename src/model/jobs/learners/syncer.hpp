// When the syncer of decoupled learners takes its checkpoints, and when it has read one back. That
// is arithmetic, unless other jobs use the storage too.
#pragma once

#include "model/network/traffic.hpp"
#include "plan/plan.hpp"

namespace racksim {

class Syncer {
 public:
  // Of its transfers, which go under the first learner's name.
  static constexpr int transfer_tag = -3;

  Syncer(const JobPlan& job, Traffic& traffic);

  // All other calls need it to have reached their time.
  void advance(Instant now) {
    if (now >= next_change() && !rules_.shares_storage) run_until(now);
  }
  // When it next has to be woken.
  Instant due() const { return rules_.shares_storage || is_reading() ? next_change() : never; }
  void act(Instant now) { run_until(now); }
  void take_delivery(Instant now);

  // When these checkpoints were taken. The newest may still be on its way to storage.
  Instant durable() const { return durable_; }
  Instant newest() const { return newest_; }

  void follow_storage(bool is_up, Instant now);
  // It drops an upload that is under way.
  void begin_reading(Instant now);
  bool is_reading() const { return task_ == Task::read; }
  void cancel_transfer(Instant now);

 private:
  enum class Task { none, upload, read };

  Instant next_change() const { return task_ == Task::none ? next_checkpoint_ : task_ends_; }
  void run_until(Instant now);
  void begin(Task task, Duration length, Instant now);

  const SyncerRules& rules_;
  HolderId holder_;
  Traffic& traffic_;
  Duration interval_;
  Instant durable_ = time_zero;
  Instant newest_ = time_zero;
  Instant next_checkpoint_;
  bool storage_is_up_ = true;
  Task task_ = Task::none;
  Instant task_ends_ = never;
  Duration task_left_{};  // While storage is down.
  TransferId transfer_ = no_id<TransferId>;
};

}  // namespace racksim

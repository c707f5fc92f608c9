// When the syncer of decoupled learners takes its checkpoints, and when it has read one back.
#pragma once

#include "plan/plan.hpp"

namespace racksim {

class Syncer {
 public:
  explicit Syncer(const JobPlan& job);

  // All other calls need it to have reached their time.
  void advance(Instant now) {
    if (now >= (task_ == Task::none ? next_checkpoint_ : task_ends_)) run_until(now);
  }

  // When these checkpoints were taken. The newest may still be on its way to storage.
  Instant durable() const { return durable_; }
  Instant newest() const { return newest_; }

  void follow_storage(bool is_up, Instant now);
  // It drops an upload that is under way.
  void begin_reading(Instant now);
  bool is_reading() const { return task_ == Task::read; }
  Instant reading_ends() const { return is_reading() ? task_ends_ : never; }

 private:
  enum class Task { none, upload, read };

  void run_until(Instant now);
  void begin(Task task, Duration length, Instant now);

  const SyncerRules& rules_;
  Duration interval_;
  Instant durable_ = time_zero;
  Instant newest_ = time_zero;
  Instant next_checkpoint_;
  bool storage_is_up_ = true;
  Task task_ = Task::none;
  Instant task_ends_ = never;
  Duration task_left_{};  // While storage is down.
};

}  // namespace racksim

// The worker processes that carry out the tasks of every command.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>

#include "io/child_process.hpp"

namespace racksim {

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the work was cancelled") {}
};

// The tasks that no worker has begun, by their numbers from 0.
class TaskQueue {
 public:
  TaskQueue(std::atomic<int>& next, int count) : next_(next), count_(count) {}

  std::optional<int> take() {
    const int task = next_++;
    return task < count_ ? std::optional(task) : std::nullopt;
  }
  int left() const { return std::max(0, count_ - next_); }

 private:
  std::atomic<int>& next_;
  int count_;
};

struct PoolOptions {
  int processes = 0;  // 0: all usable cores.
  std::stop_token stop;

  int size() const { return processes > 0 ? processes : usable_cores(); }
};

// Each worker is a fork that calls `work`, which takes tasks and sends what came of them to
// `inbox`. One that returns while tasks are left is replaced by a fresh one. Throws what a worker
// threw, std::runtime_error if one was killed, and Cancelled on a request to stop. No worker
// outlives it.
void run_in_workers(int tasks, const PoolOptions& options,
                    const std::function<void(TaskQueue&, Outbox&)>& work, const Inbox& inbox);

// A worker starts no workers of its own.
bool is_worker();

}  // namespace racksim

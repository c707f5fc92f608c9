#include "run/worker_pool.hpp"

#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <list>
#include <new>
#include <system_error>
#include <vector>

#include "base/invariant.hpp"

namespace racksim {
namespace {

bool this_is_a_worker = false;

// What the pool shares with its workers, and with whoever may ask it to stop.
class PoolSignals {
 public:
  PoolSignals()
      : memory_(::mmap(nullptr, sizeof(std::atomic<int>), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0)),
        bell_(::eventfd(0, EFD_CLOEXEC)) {
    if (memory_ == MAP_FAILED || bell_ < 0)
      throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    new (memory_) std::atomic<int>(0);
  }
  ~PoolSignals() {
    ::munmap(memory_, sizeof(std::atomic<int>));
    ::close(bell_);
  }
  PoolSignals(const PoolSignals&) = delete;
  PoolSignals& operator=(const PoolSignals&) = delete;

  std::atomic<int>& next_task() const { return *static_cast<std::atomic<int>*>(memory_); }
  // It can be read once it has been rung.
  int bell() const { return bell_; }
  void ring() const { ::eventfd_write(bell_, 1); }

 private:
  void* memory_;
  int bell_;
};

}  // namespace

void run_in_workers(int tasks, const PoolOptions& options,
                    const std::function<void(TaskQueue&, Outbox&)>& work, const Inbox& inbox) {
  invariant(!this_is_a_worker, "a worker starts no workers");
  const PoolSignals signals;
  const std::stop_callback on_stop(options.stop, [&] { signals.ring(); });
  TaskQueue queue(signals.next_task(), tasks);
  const auto serve = [&](Outbox& outbox) {
    this_is_a_worker = true;
    work(queue, outbox);
  };
  const int size = std::min(options.size(), tasks);
  std::list<ChildProcess> workers;
  std::vector<ChildProcess*> running;
  for (;;) {
    if (options.stop.stop_requested()) throw Cancelled();
    workers.remove_if([](const ChildProcess& worker) { return worker.finished(); });
    while (std::ssize(workers) < size && queue.left() > 0) workers.emplace_back(serve, inbox);
    if (workers.empty()) return;
    running.clear();
    for (ChildProcess& worker : workers) running.push_back(&worker);
    ChildProcess::receive(running, signals.bell());
  }
}

bool is_worker() {
  return this_is_a_worker;
}

}  // namespace racksim

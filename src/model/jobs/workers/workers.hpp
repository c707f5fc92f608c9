// A pool of rollout workers or serving boxes. Each fails and recovers alone: detection, a wait for
// hardware, a restart, fetching its state, and doing again what it had in flight.
#pragma once

#include <vector>

#include "base/timers.hpp"
#include "model/jobs/live_gpus.hpp"
#include "model/jobs/workers/worker_books.hpp"
#include "model/jobs/workload.hpp"

namespace racksim {

class Workers {
 public:
  struct Rules {
    HolderId holder{};
    Duration restart{};
    double state_bytes = 0;
    Duration in_flight{};
    // How many times faster their compute alone would let them go. A power cap slows only that.
    double compute_headroom = 1;
  };

  Workers(const Surroundings& around, const Rules& rules);

  // Each of these needs a review() after it.
  void start();
  Instant due() const { return std::min({timers_.next(), next_stop_, stop_ends_}); }
  void act(Instant now);
  void react(const Impact& impact, Instant now);
  void take_delivery(const Transfer& done, Instant now);

  void review(Instant now);
  // After review(), what keeps those that are up from working all the time.
  void hold_back(const Loss& broadcast, const Loss& degraded, const Loss& stall, Instant now);
  // For boxes where power is modelled. The second is for what the time of day changes.
  void set_busy(const Busy& busy, Instant now);
  void drift_to(const Busy& busy, Instant now);

  // For the facility, which counts their running time.
  void settle(Instant now) { clock_ = now - time_zero; }
  void finish(Instant now);

  // In workers at full speed.
  double speed() const { return books_.working().speed(); }
  int up() const { return working_.stopped ? 0 : working_.workers - corrupting(); }
  // Those that are down, or give wrong results, without anyone knowing yet.
  int undetected() const { return undetected_ + corrupting(); }
  std::int64_t times_lost() const { return times_lost_; }
  WorkerBooks& books() { return books_; }

 private:
  struct Worker {
    WorkerState state = WorkerState::up;
    Instant since;
    CauseId cause = no_id<CauseId>;
    double restart_factor = 1;
    bool undetected = false;
    bool lost_in_flight = false;  // One that first gets its hardware has nothing to do again.
    TransferId fetch = no_id<TransferId>;
  };
  void enter(ReplicaId id, WorkerState state, Instant now, Instant ends = never);
  void leave_state(Worker& worker, Instant now);
  void end_state(ReplicaId id, Instant now);
  void take_fault(ReplicaId id, const Fault& fault, Instant now);
  void fetch_state(ReplicaId id, Instant now);
  void follow_calendar(Instant now);
  int corrupting() const {
    return working_.stopped ? 0 : static_cast<int>(working_.corrupting.size());
  }
  void follow_hidden_faults();
  void draw_power(Instant now);
  void book(Instant now);

  Surroundings around_;
  Rules rules_;
  const Placement& placement_;
  Table<ReplicaId, Worker> workers_;
  Timers<ReplicaId> timers_;  // For the ends of their states.
  Working working_;
  WorkerBooks books_;
  int undetected_ = 0;
  std::int64_t times_lost_ = 0;
  Instant next_stop_ = never;
  Instant stop_ends_ = never;

  std::optional<LiveGpus> live_gpus_;
  Load load_;  // Kept to spare allocations.
  Duration clock_{};
};

}  // namespace racksim

// Where the GPU time of a pool of workers goes.
#pragma once

#include <vector>

#include "model/books/tally.hpp"
#include "model/fleet/change.hpp"

namespace racksim {

// A share of the workers' speed that is lost, of what the losses before it have left.
struct Loss {
  Bucket bucket = Bucket::slowdown;
  CauseId cause = no_id<CauseId>;
  double share = 0;

  bool operator==(const Loss&) const = default;
};

// What holds for the workers that are up.
struct Working {
  int workers = 0;
  bool stopped = false;  // By the calendar.
  std::vector<Straggling> stragglers;
  std::vector<CauseId> corrupting;  // One for each worker whose results are wrong.
  Loss cap;
  Loss broadcast;
  Loss degraded;  // The part of `broadcast` that a fault of the network adds.
  Loss stall;

  // In workers at full speed, before broadcasts and stalls.
  double speed() const;
  bool operator==(const Working&) const = default;
};

class WorkerBooks {
 public:
  WorkerBooks(int gpus_each, CauseTallies& causes) : gpus_each_(gpus_each), causes_(causes) {}

  // Charges the time since the last change to the state being left.
  void change_to(const Working& working, Instant now);
  const Working& working() const { return working_; }

  // For one worker that is not up.
  void charge_one(Bucket bucket, CauseId cause, Duration length);

  // Productive time that turned out to be in vain, as far as there is any.
  void write_off(CauseId cause, GpuTime time);

  const Ledger& ledger() const { return ledger_; }
  // The part of `waiting` in which they were up, and had no room for their work.
  GpuTime stalled() const { return stalled_; }

 private:
  void book(Bucket bucket, CauseId cause, GpuTime time);

  int gpus_each_;
  CauseTallies& causes_;
  Working working_;
  Instant since_ = time_zero;
  Ledger ledger_;
  GpuTime stalled_ = 0;
};

}  // namespace racksim

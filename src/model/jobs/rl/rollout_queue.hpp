// The queue between workers and trainer. Batches flow through it at rates that are constant between
// events, so only its running full or empty is an event.
#pragma once

#include "base/time.hpp"

namespace racksim {

// What each side would do if the queue never held it back.
struct QueueOffer {
  double batches = 0;  // That the workers make a second, between broadcasts.
  double steps = 0;    // A second.
  double share = 1;    // Of a batch that a step takes, as replicas may be out.
  double pause = 0;    // Seconds that the workers spend on broadcasts for each step.

  bool operator==(const QueueOffer&) const = default;
};

struct QueueFlow {
  double steps = 0;      // A second.
  double broadcast = 0;  // The share of the workers' time,
  double stall = 0;      // and of the rest.
  bool starved = false;
  double net = 0;  // Batches a second.

  bool operator==(const QueueFlow&) const = default;
};

class RolloutQueue {
 public:
  struct Totals {
    double batch_seconds = 0;
    Duration full{};
    Duration empty{};
    double steps = 0;
    double pause = 0;
  };

  explicit RolloutQueue(double capacity) : capacity_(capacity) {}

  // Follows each change of the offer, and is called again when it is due. Returns whether the flow
  // was worked out anew.
  bool review(const QueueOffer& offer, Instant now);
  Instant due() const { return due_; }

  const QueueFlow& flow() const { return flow_; }
  double level() const { return level_; }
  double level_at(Instant now) const { return level_ + flow_.net * to_seconds(now - since_); }
  const Totals& close_books(Instant now);

 private:
  void run_until(Instant now);

  double capacity_;
  QueueOffer offer_;
  QueueFlow flow_;
  double level_ = 0;
  Instant since_ = time_zero;
  Instant due_ = never;
  Totals totals_;
};

}  // namespace racksim

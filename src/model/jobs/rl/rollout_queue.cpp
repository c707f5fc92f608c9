#include "model/jobs/rl/rollout_queue.hpp"

#include <algorithm>

namespace racksim {

bool RolloutQueue::review(const QueueOffer& offer, Instant now) {
  if (offer == offer_ && now < due_) return false;
  run_until(now);
  offer_ = offer;
  flow_ = {offer.steps, std::min(1.0, offer.steps * offer.pause)};
  const double made = offer.batches * (1 - flow_.broadcast);
  const double taken = offer.steps * offer.share;
  // Sides that are matched must not drift apart by rounding.
  const double net = std::abs(made - taken) > 1e-9 * taken ? made - taken : 0;
  due_ = never;
  if (net < 0 && level_ == 0) {
    // Fewer steps bring fewer broadcasts, which leaves the workers more time.
    flow_.steps = offer.batches / (offer.share + offer.batches * offer.pause);
    flow_.broadcast = flow_.steps * offer.pause;
    flow_.starved = true;
  } else if (net > 0 && level_ == capacity_) {
    flow_.stall = net / made;
  } else if (net != 0) {
    flow_.net = net;
    due_ = now + from_seconds(((net > 0 ? capacity_ : 0) - level_) / net);
  }
  return true;
}

void RolloutQueue::run_until(Instant now) {
  const Duration length = now - since_;
  const double seconds = to_seconds(length);
  const double before = level_;
  level_ = now < due_      ? std::clamp(level_ + flow_.net * seconds, 0.0, capacity_)
           : flow_.net > 0 ? capacity_
                           : 0;
  totals_.batch_seconds += (before + level_) / 2 * seconds;
  if (flow_.stall > 0) totals_.full += length;
  if (flow_.starved) totals_.empty += length;
  totals_.steps += flow_.steps * seconds;
  totals_.pause += flow_.steps * seconds * offer_.pause;
  since_ = now;
}

const RolloutQueue::Totals& RolloutQueue::close_books(Instant now) {
  run_until(now);
  return totals_;
}

}  // namespace racksim

#include "model/jobs/training/storage_delays.hpp"

#include <utility>

namespace racksim {

void StorageDelays::follow(double pace, CauseId repaired, Instant now) {
  charge_waits();
  if (fleet_.storage_cause() != no_id<CauseId>) {
    cause_ = fleet_.storage_cause();
  } else {
    links_.follow(pace, fleet_.last_network_cause(), repaired);
    if (links_.latest() != no_id<CauseId>) cause_ = links_.latest();
  }
  if (std::exchange(pace_, pace) == pace) return;
  since_ = now;
  progress_.set_upload_pace(pace);
}

void StorageDelays::charge_waits() {
  const GpuTime total = progress_.odometer().held_up;
  charge(causes_, cause_, total - std::exchange(charged_, total));
}

GpuTime StorageDelays::charge_restore(int gpus, Instant from, Instant to) {
  const GpuTime delay =
      gpu_time(gpus, scaled(to - since_, 1 - pace_) - scaled(from - since_, 1 - pace_));
  charge(causes_, cause_, delay);
  return delay;
}

}  // namespace racksim

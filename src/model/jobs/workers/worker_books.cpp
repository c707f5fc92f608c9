#include "model/jobs/workers/worker_books.hpp"

#include <algorithm>

namespace racksim {

double Working::speed() const {
  double speed = workers - static_cast<double>(corrupting.size());
  for (const Straggling& straggler : stragglers) speed -= 1 - straggler.pace;
  return stopped ? 0 : speed * (1 - cap.share);
}

void WorkerBooks::change_to(const Working& working, Instant now) {
  const GpuTime each = gpu_time(gpus_each_, now - since_);
  GpuTime left = each * working_.workers;
  const auto lose = [&](Bucket bucket, CauseId cause, GpuTime time) {
    book(bucket, cause, time);
    left -= time;
  };
  if (working_.stopped) lose(Bucket::maintenance, no_id<CauseId>, left);
  for (const CauseId cause : working_.corrupting)
    lose(Bucket::lost_work, cause, std::min(left, each));
  for (const Straggling& straggler : working_.stragglers)
    lose(Bucket::slowdown, straggler.cause, std::min(left, part_of(each, 1 - straggler.pace)));
  const auto part = [](GpuTime time, const Loss& loss) {
    return std::min(time, part_of(time, loss.share));
  };
  lose(working_.cap.bucket, working_.cap.cause, part(left, working_.cap));
  const GpuTime paused = part(left, working_.broadcast);
  const GpuTime added = part(paused, working_.degraded);
  lose(working_.degraded.bucket, working_.degraded.cause, added);
  lose(working_.broadcast.bucket, working_.broadcast.cause, paused - added);
  const GpuTime stalled = part(left, working_.stall);
  lose(working_.stall.bucket, working_.stall.cause, stalled);
  stalled_ += stalled;
  ledger_[Bucket::productive] += left;
  working_ = working;
  since_ = now;
}

void WorkerBooks::charge_one(Bucket bucket, CauseId cause, Duration length) {
  book(bucket, cause, gpu_time(gpus_each_, length));
}

void WorkerBooks::write_off(CauseId cause, GpuTime time) {
  time = std::min(time, ledger_[Bucket::productive]);
  ledger_[Bucket::productive] -= time;
  book(Bucket::lost_work, cause, time);
}

void WorkerBooks::book(Bucket bucket, CauseId cause, GpuTime time) {
  ledger_[bucket] += time;
  charge(causes_, cause, time);
}

}  // namespace racksim

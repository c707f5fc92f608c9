// What a job's GPUs are doing, as far as their draw depends on it.
#pragma once

#include <optional>

#include "base/ids.hpp"
#include "base/time.hpp"
#include "model/books/bucket.hpp"
#include "plan/demand_curve.hpp"

namespace racksim {

using GpusByBuilding = Table<BuildingId, int>;

struct Load {
  enum class State { stopped, ramping, running };

  State state = State::stopped;
  Bucket bucket = Bucket::waiting;  // Where the job's time goes.
  double pace = 1;                  // Before any power cap.
  double stalled = 0;  // The share of the time that rollout workers wait for room in the queue.
  std::optional<Busy> busy;  // Of boxes, which take no steps together and so have no swing.
  GpusByBuilding held;
  GpusByBuilding live;  // Those of them that work when the job runs.

  bool operator==(const Load&) const = default;
};

}  // namespace racksim

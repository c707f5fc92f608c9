// The rollout side of reinforcement learning, as it holds on its hardware.
#pragma once

#include <optional>

#include "plan/training_rules.hpp"

namespace racksim {

struct RlRules {
  HolderId workers{};
  double speed = 1;          // Of their GPUs.
  double batch_seconds = 0;  // Of one worker.
  double capacity = 0;       // Of the queue, in batches.
  double weight_bytes = 0;
  std::optional<Exchange> broadcast;  // Where there are bytes to send.

  CauseId broadcast_cause{};
  CauseId full_cause{};
  CauseId empty_cause{};
  CauseId unused_cause{};
};

struct FaultModel;

// Adds its causes to `faults`, and tells `training` that it waits for rollouts. The workers are the
// holder after `trainer` and its further learners.
RlRules resolve_rl(const JobSetting& trainer, TrainingRules& training, FaultModel& faults);

}  // namespace racksim

// What a job's decoupled learners have in common, and their syncer.
#pragma once

#include <span>

#include "plan/training_rules.hpp"

namespace racksim {

struct SyncerRules {
  int quorum = 1;
  double sync_bytes = 0;  // From each learner in each sync, and as many back. 0 without a model.
  Duration upload{};  // The rest is of the syncer's checkpoint. Its times are with storage alone.
  Duration read{};
  double checkpoint_bytes = 0;  // 0 where `persist` is given.
  bool shares_storage = false;  // With another job, so that it has to be a transfer.
};

SyncerRules resolve_syncer(const JobSetting& setting);

// Takes the rules that each learner would have as a job of its own, and makes them a learner's.
// Returns those of the whole job, which has the `work` and the syncer's checkpoint interval.
TrainingRules join_learners(std::span<TrainingRules> learners, const JobSetting& setting,
                            FaultModel& faults);

}  // namespace racksim

// What a job's decoupled learners have in common, and their syncer.
#pragma once

#include <span>

#include "plan/training_rules.hpp"

namespace racksim {

struct SyncerRules {
  int quorum = 1;
  double sync_bytes = 0;  // From each learner in each sync, and as many back. 0 without a model.
  Duration upload{};      // These two are of the syncer's checkpoint.
  Duration read{};
};

SyncerRules resolve_syncer(const JobSetting& setting);

// Takes the rules that each learner would have as a job of its own, and makes them a learner's.
// Returns those of the whole job, which has the `work` and the syncer's checkpoint interval.
TrainingRules join_learners(std::span<TrainingRules> learners, const JobSetting& setting,
                            FaultModel& faults);

}  // namespace racksim

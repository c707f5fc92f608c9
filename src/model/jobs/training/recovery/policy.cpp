#include "model/jobs/training/recovery/policy.hpp"

#include "model/jobs/training/recovery/job_restart.hpp"
#include "model/jobs/training/recovery/replica_recovery.hpp"

namespace racksim {

std::unique_ptr<const RecoveryPolicy> recovery_policy_for(const Recovery& given) {
  if (given.replica) return std::make_unique<ReplicaRecoveryPolicy>(*given.replica);
  return std::make_unique<JobRestartPolicy>();
}

}  // namespace racksim

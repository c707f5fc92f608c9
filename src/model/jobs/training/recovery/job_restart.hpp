// Each fault that reaches the job sends all of it back to its last checkpoint.
#pragma once

#include "model/jobs/training/recovery/policy.hpp"

namespace racksim {

class JobRestartPolicy final : public RecoveryPolicy {
 public:
  Response respond_to(const Strike& strike) const override {
    const bool stops = strike.replicas_reached > 0 || strike.found_corruption;
    return {stops ? Response::Halt::restart : Response::Halt::none};
  }

  int least_replicas(int replicas) const override { return replicas; }
  bool has_replicas() const override { return false; }
  Duration rejoin() const override { return no_time; }
};

}  // namespace racksim

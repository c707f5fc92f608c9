// A fault within a few replicas drops only those, and the others go on after a stall.
#pragma once

#include <algorithm>

#include "model/jobs/training/recovery/policy.hpp"

namespace racksim {

class ReplicaRecoveryPolicy final : public RecoveryPolicy {
 public:
  explicit ReplicaRecoveryPolicy(const ReplicaRecovery& given) : given_(given) {}

  Response respond_to(const Strike& strike) const override {
    if (strike.replicas_reached == 0 && !strike.found_corruption) return {};
    const bool others_go_on = strike.replicas_reached <= given_.reach.value_or(strike.replicas) &&
                              !strike.found_corruption &&
                              strike.replicas_live >= least_replicas(strike.replicas);
    if (!others_go_on) return {Response::Halt::restart};
    return {Response::Halt::stall, given_.stall.at(strike.gpus), true, given_.fails};
  }

  int least_replicas(int replicas) const override {
    return std::min(given_.min.of(replicas), replicas);
  }
  bool has_replicas() const override { return true; }
  Duration rejoin() const override { return given_.rejoin; }
  Duration growth_stop() const override { return given_.grow; }
  bool stalls_again() const override { return given_.stall_again; }

 private:
  const ReplicaRecovery& given_;
};

}  // namespace racksim

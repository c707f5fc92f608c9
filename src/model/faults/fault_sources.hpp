// All of a replication's fault sources, as one stream in time order.
#pragma once

#include <memory>
#include <vector>

#include "model/faults/aftermath.hpp"
#include "model/faults/fault_source.hpp"
#include "model/faults/rollouts.hpp"
#include "plan/plan.hpp"

namespace racksim {

class FaultSources {
 public:
  FaultSources(const Plan& plan, const Random& random, const Intervention& intervention = {});

  Instant next() const { return next_; }
  std::optional<Fault> take(const Fleet& fleet);
  void repaired(const Repair& repair);

  FaultProcesses& processes() { return processes_; }
  Duration length_of_rollouts(Instant now) const { return rollouts_.length(now); }

 private:
  void find_next();

  FaultProcesses processes_;
  ClassDraws draws_;
  Aftermath aftermath_;
  FirmwareRollouts rollouts_;
  std::vector<std::unique_ptr<FaultSource>> others_;
  std::vector<FaultSource*> sources_;  // At one instant, the first goes first.
  FaultSource* due_ = nullptr;
  Instant next_ = never;
};

}  // namespace racksim

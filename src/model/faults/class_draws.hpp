// What the sources that draw from classes have in common within one replication.
#pragma once

#include <optional>
#include <vector>

#include "model/faults/fault_processes.hpp"
#include "model/fleet/fleet.hpp"
#include "plan/plan.hpp"

namespace racksim {

// A domain goes by its position in its building, which stays the same when other buildings get
// more or fewer spares.
std::uint64_t subject_of(const Layout& layout, DomainId domain);
// The site is counted with the first domain, but is the same whatever becomes of that one's
// building.
inline std::uint64_t subject_of(const Layout& layout, DomainId domain, Component component) {
  return component == Component::site ? 0 : subject_of(layout, domain);
}

class ClassDraws {
 public:
  ClassDraws(const Plan& plan, const Random& random, FaultProcesses& processes);

  const Plan& plan() const { return plan_; }
  const Random& random() const { return random_; }
  Instant end() const { return time_zero + plan_.scenario->duration; }

  std::uint64_t stream(int fault_class) const { return streams_[fault_class]; }
  const RateCurve& curve(int fault_class) const { return processes_.curve(fault_class); }
  PoissonProcess& process(int fault_class) const { return processes_.of_class(fault_class); }

  // Thins a draw at the class's full rate: where the part is down or idle, or has newer firmware.
  bool admits(int fault_class, const Part& part, double uniform, const Fleet& fleet) const;

  // With its repair and detection times. `address` is that of its draw.
  Fault fault_in(int fault_class, const Part& part, double for_repair, DrawAddress address) const;

  void update_firmware(IdRange<DomainId> domains, int rollout);

 private:
  const Plan& plan_;
  Random random_;
  FaultProcesses& processes_;
  std::vector<std::uint64_t> streams_;
  Table<DomainId, std::uint64_t> rollouts_done_;  // A bit each. Empty without rollouts.
};

}  // namespace racksim

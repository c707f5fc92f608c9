// The rate curve and the Poisson process of each fault class and grid event, in one replication.
#pragma once

#include <deque>
#include <vector>

#include "model/faults/poisson_process.hpp"
#include "plan/plan.hpp"

namespace racksim {

class FaultProcesses {
 public:
  // `forced` is the position of a rare fault of the plan, or -1.
  FaultProcesses(const Plan& plan, const Random& random, int forced);
  FaultProcesses(const FaultProcesses&) = delete;
  FaultProcesses& operator=(const FaultProcesses&) = delete;

  const RateCurve& curve(int fault_class) const { return *class_curves_[fault_class]; }
  PoissonProcess& of_class(int fault_class) { return processes_[fault_class]; }
  PoissonProcess& of_grid(int event) { return processes_[class_curves_.size() + event]; }

  // For each rare fault of the plan.
  std::vector<double> odds(Instant now) const;

 private:
  std::deque<RateCurve> curves_;
  std::vector<const RateCurve*> class_curves_;
  std::vector<PoissonProcess> processes_;  // The classes, and then the grid's events.
  std::vector<const PoissonProcess*> watched_;
};

}  // namespace racksim

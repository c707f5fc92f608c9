// What `today` has under repair, and the repairs that it may be in.
#pragma once

#include <vector>

#include "base/distribution.hpp"
#include "topology/layout.hpp"

namespace racksim {

struct FaultModel;

struct RepairKind {
  CauseId cause{};
  Distribution length;
  double backlog = 0;  // How many are under way in the long run.
};

struct OpenRepairs {
  std::vector<DomainId> domains;  // Those in service.
  std::vector<RepairKind> of_hosts;
  std::vector<RepairKind> of_domains;
};

// Throws InputError if more is down than there is, or if nothing tells how long a repair takes.
OpenRepairs plan_open_repairs(const Scenario& scenario, const Layout& layout,
                              const FaultModel& model);

}  // namespace racksim

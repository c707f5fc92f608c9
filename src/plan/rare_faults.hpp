// The faults that replications meet too seldom to tell what they cost. Further runs have one each
// forced on them, and are weighted by how much likelier that makes them.
#pragma once

#include <string>
#include <vector>

#include "plan/fault_model.hpp"

namespace racksim {

// All faults of a class or of an entry of `power.grid`, or only the longest of them.
struct RareFault {
  std::string key;
  int fault_class = -1;
  int grid_event = -1;
  double per_hour = 0;  // Of all its streams together, before any timeline.
  Instant from;         // The window in which one is forced.
  Instant until;
  bool lengths_vary = false;
  double longest_share = 1;
  double expected = 0;  // In the window of one replication.
};

// What sets a run apart from the replications of its scenario.
struct Intervention {
  int forced = -1;                // The position of a rare fault.
  std::vector<TimedFault> added;  // In the order of their times.
};

// `usual_length` is how long a run is likely to last.
std::vector<RareFault> find_rare_faults(const Scenario& scenario, const Layout& layout,
                                        const FaultModel& model, Duration usual_length);

}  // namespace racksim

// The runs beside the replications, for what those met seldom or never.
#pragma once

#include <string>
#include <vector>

#include "model/books/tally.hpp"

namespace racksim {

// A run of its own with one more of a rare fault. It counts in each mean, by a small weight.
struct ForcedRun {
  std::uint64_t number = 0;  // The same in each scenario that has this fault.
  int fault = 0;             // Its position among the plan's rare faults.
  Tally tally;
};

// A replication run again with a mishap whose rate is not known. That prices the mishap for the
// intervals, and changes no mean.
struct Probe {
  std::string mishap;
  double allowance = 1;  // How much of one such event the intervals allow for.
  int replication = 0;
  Tally tally;
};

struct RareRuns {
  std::vector<ForcedRun> forced;
  std::vector<Probe> probes;
};

}  // namespace racksim

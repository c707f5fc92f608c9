// Holds one replication to what is true of every run, whatever its scenario.
#pragma once

#include <vector>

#include "model/books/tally.hpp"
#include "plan/plan.hpp"
#include "support/observations.hpp"

namespace racksim::testing {

struct Replication {
  Tally tally;
  std::vector<Observation> observations;
};

// Exact, as the runs of tests stay far below 2^53 GPU-microseconds.
inline double ticks(GpuTime time) {
  return static_cast<double>(time);
}

// Runs it with a listener, without one, and without shortcuts. Fails the test unless the three
// agree, and the ledgers, the causes and the observations tell the same story.
Replication audit_run(const Plan& plan);

}  // namespace racksim::testing

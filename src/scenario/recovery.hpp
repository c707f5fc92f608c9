// How a job recovers from faults.
#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"
#include "scenario/amount.hpp"
#include "scenario/duration_by_size.hpp"

namespace racksim {

struct ReplicaRecovery {
  int gpus = 0;
  DurationBySize stall;
  Duration rejoin{};
  Amount min;
  std::optional<double> state;  // Bytes.
  std::optional<int> reach;     // Absent: all.
  Duration grow{};
  double fails = 0;
  bool stall_again = true;
};

struct Degrading {
  Amount min;  // GPUs, of those that the job has in a domain.
  double boost = 0;
};

struct Recovery {
  std::string preset;
  Duration detect{};
  DurationBySize restart;
  double restart_fails = 0;
  double overhead = 0;
  std::optional<ReplicaRecovery> replica;
  std::optional<Degrading> degrade;
};

struct Learners {
  int count = 1;
  int sync_every = 1;
  int quorum = 1;
  double efficiency = 1;
};

}  // namespace racksim

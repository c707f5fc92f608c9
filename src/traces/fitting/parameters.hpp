// A log's rate and repair times, and the patterns that it shows significantly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/fault_patterns.hpp"
#include "traces/fitting/host_patterns.hpp"
#include "traces/fitting/repair_times.hpp"

namespace racksim {

// The faults of one cause.
struct CauseParameters {
  std::string name;
  double share = 1;
  RepairTimes repair;
  std::optional<Burst> burst;
};

struct FaultParameters {
  double poisson_per_hour = 0;  // The faults of a host that is up.
  RepairTimes repair;
  HostPatterns hosts;
  std::optional<Burst> burst;
  std::optional<Drift> drift;
  std::vector<CauseParameters> causes;  // The commonest first.
  bool repair_is_given = false;

  // The patterns that were found, by their keys in a scenario.
  std::vector<std::string> patterns() const;
  FaultParameters without_patterns() const;
};

// The outages that begin within the log.
std::vector<LoggedOutage> faults_in(const OutageLog& log);

FaultParameters estimate_parameters(const OutageLog& log, int hosts);

}  // namespace racksim

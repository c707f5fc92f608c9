// Differences between scenarios that met the same faults, replication by replication. Most of the
// chance in each cancels, so far smaller differences show than their own intervals would allow.
#pragma once

#include <string>
#include <vector>

#include "base/statistics.hpp"
#include "run/run.hpp"
#include "scenario/load.hpp"

namespace racksim {

struct Difference {
  Estimate change = unknown_estimate;  // The other less the base.

  // Whether its 95% interval leaves out 0.
  bool is_clear() const { return change.ci95_low > 0 || change.ci95_high < 0; }
};

// Both need the same number of replications.
Difference difference(const Result& base, const Result& other, const std::string& figure);

// The two may have different jobs.
std::vector<std::string> figures_of_either(const Result& base, const Result& other);
double mean_if_any(const Result& result, const std::string& figure);

struct Contender {
  std::string name;
  Result result;
  std::string label;  // The scenario's own name, where that tells it from the others.
  std::vector<std::string> dropped_ranges;  // Keys, which lost them to be compared like for like.
};

// The keys that have a range in one scenario, and another value but no range in a second. They are
// what is being compared, and a range on one side only would outweigh their difference.
std::vector<std::string> keys_with_one_sided_ranges(const std::vector<SharedScenario>& scenarios);

// What makes a scenario meet the faults of this one.
std::vector<Setting> settings_to_pair_with(const Scenario& base);

}  // namespace racksim

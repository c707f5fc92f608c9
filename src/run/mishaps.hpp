// Costly events whose rate no input gives, since they take a coincidence of faults or a worn part.
#pragma once

#include <string>
#include <vector>

#include "model/books/tally.hpp"
#include "plan/plan.hpp"

namespace racksim {

struct Mishap {
  std::string name;
  std::vector<Fault> faults;  // Together they bring it about.
  double allowance = 1;       // Below 1 where the runs show it to be far off.
};

// Those that the plan allows for, and that came too seldom for the runs' spread to tell their cost.
std::vector<Mishap> seldom_seen_mishaps(const Plan& plan, const std::vector<Tally>& replications);

}  // namespace racksim

// Further runs for what the replications met seldom or never, and could still cost much.
#pragma once

#include <vector>

#include "results/rare_runs.hpp"
#include "run/replications.hpp"

namespace racksim {

// How many runs `run_rare_events` forces beside so many replications.
int forced_runs(const Plan& plan, int replications);

// None for a single replication, which has no interval and stands for itself.
RareRuns run_rare_events(const Plan& plan, const std::vector<Tally>& replications,
                         const Execution& execution);

}  // namespace racksim

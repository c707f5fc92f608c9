// How the replications, the forced runs and the probes of mishaps make one sample.
#pragma once

#include <functional>
#include <vector>

#include "results/result.hpp"

namespace racksim {

// The share in a mean of each replication, and then of each forced run. They add up to 1.
std::vector<double> shares_of_runs(const std::vector<Tally>& replications,
                                   const std::vector<ForcedRun>& forced);

Sample pool_runs(const Result& result, const std::function<Term(const Tally&)>& measure);

// The outlook's sample. `stated` is the result's own, and `replications` are the terms of its runs
// that met the same faults as those that were `drawn`.
Sample pool_draws(std::span<const Term> drawn, std::span<const Term> replications, Sample stated);

// The number of hosts down that 99% of the time of all runs is within.
Sample pool_hosts_down(const Result& result);
Sample pool_drawn_hosts_down(const Result& result);

}  // namespace racksim

// Many scenarios that met the same faults, from the best to the worst by one figure.
#pragma once

#include <string>
#include <vector>

#include "study/comparison.hpp"

namespace racksim {

struct Standing {
  const Contender* contender;
  Estimate estimate;        // Its mean is the statistic. Unknown if it has no such figure.
  Difference against_best;  // Paired, and so much surer than the two intervals suggest.
  double wins = unknown;    // The share of the outlook's draws in which it is the best.
};

struct Ranking {
  Statistic statistic;
  std::vector<Standing> standings;
};

// The highest come first, unless lower is better for this figure. Those without a value come last.
// Throws InputError if none has one.
Ranking rank_by(const Statistic& statistic, const std::vector<Contender>& contenders);

}  // namespace racksim

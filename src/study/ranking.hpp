// Many scenarios that met the same faults, from the best to the worst by one figure.
#pragma once

#include <string>
#include <vector>

#include "study/comparison.hpp"

namespace racksim {

struct Standing {
  const Contender* contender;
  Estimate estimate;        // Unknown if it has no such figure.
  Difference against_best;  // Paired, and so much surer than the two intervals suggest.
};

struct Ranking {
  std::string figure;
  std::vector<Standing> standings;
};

// The highest come first, unless lower is better for this figure. Those without a value come last.
// Throws InputError if none has one.
Ranking rank_by(const std::string& figure, const std::vector<Contender>& contenders);

}  // namespace racksim

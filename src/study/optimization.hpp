// The best point of a grid. The best of many noisy estimates is partly the luckiest, so it is
// confirmed on seeds that had no part in choosing it.
#pragma once

#include <optional>
#include <vector>

#include "study/goal.hpp"
#include "study/sweep/sweep.hpp"

namespace racksim {

struct Optimization {
  std::vector<Point> points;  // All, on the scenario's own seed.

  // These have their figures from the fresh seed.
  std::int64_t fresh_seed = 0;
  std::optional<Point> winner;
  std::vector<Point> ties;         // Cannot be told from the winner.
  std::vector<Point> unconfirmed;  // Looked better, but missed a requirement on the fresh seed.

  // Better by the objective, and too close to a requirement to tell.
  std::vector<Point> borderline;
};

bool is_feasible(const Goal& goal, const Summary& summary);

Optimization optimize(const Sweep& sweep, const Goal& goal);

}  // namespace racksim

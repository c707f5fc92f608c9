// The best point of a grid. The best of many noisy estimates is partly the luckiest, so it is
// confirmed on seeds that had no part in choosing it.
#pragma once

#include <optional>
#include <vector>

#include "study/goal.hpp"
#include "study/sweep/sweep.hpp"

namespace racksim {

struct Optimization {
  std::vector<Point> points;  // Those that were tried, on the scenario's own seed.

  // These have their figures from the fresh seed.
  std::int64_t fresh_seed = 0;
  std::optional<Point> winner;
  std::optional<Result> result;    // The winner's.
  std::vector<Point> ties;         // Cannot be told from the winner.
  std::vector<Point> runners_up;   // The next best that meet the requirements.
  std::vector<Point> unconfirmed;  // Looked better, but missed a requirement on the fresh seed.

  // Better by the objective, and too close to a requirement to tell.
  std::vector<Point> borderline;
};

enum class Thoroughness { searching, whole_grid };

bool is_feasible(const Goal& goal, const Summary& summary);

Optimization optimize(const Sweep& sweep, const Goal& goal,
                      Thoroughness thoroughness = Thoroughness::searching);

// Those that were tried, and between them the ones that were skipped.
std::vector<Point> all_points(const Grid& grid, const Optimization& found);

}  // namespace racksim

// Runs the points of a grid, several at a time.
#pragma once

#include <optional>
#include <vector>

#include "study/sweep/grid.hpp"
#include "study/sweep/store.hpp"

namespace racksim {

// The points whose number leaves `index` when divided by `count`.
struct Shard {
  int index = 0;
  int count = 1;
};

struct Sweep {
  Draft draft;
  Grid grid;
  RunOptions options;  // Its progress counts points.
  std::optional<Store> store;
  Shard shard;

  // Throws InputError for an invalid point.
  std::shared_ptr<Plan> plan(int point, const std::vector<Setting>& further = {}) const;
};

struct Point {
  int number = 0;
  Summary summary;
};

// Throws InputError.
void refuse_if_too_much_to_keep(const Sweep& sweep);

// Without axes, that of the scenario's `sweep` block, if it has one. Throws InputError.
Grid grid_of(const Draft& draft, std::vector<Axis> axes, bool zipped);

// Of the jobs that any of them has.
std::vector<std::string> job_names(const std::vector<Point>& points);

// In the order of their numbers. An invalid point has its reason, and the others go on.
std::vector<Point> run_sweep(const Sweep& sweep);
// Only these, in this order, and each with the further settings.
std::vector<Point> run_points(const Sweep& sweep, const std::vector<int>& numbers,
                              const std::vector<Setting>& further = {});

}  // namespace racksim

// The best point of a sweep, and the sentence that names it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/sweep/sweep.hpp"

namespace racksim {

struct SweepAnswer {
  Statistic by;
  const Point* point;
  bool has_the_figure;  // Otherwise no point has, and `point` is the first valid one.
  std::string sentence;
};

// By the figure `named`, or else by the most telling one. Some point has to be valid.
SweepAnswer best_of_sweep(const Grid& grid, const std::vector<Point>& points,
                          const std::optional<Statistic>& named);

}  // namespace racksim

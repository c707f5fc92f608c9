// Which inputs the spread of the outlook comes from, and so what to measure first.
#pragma once

#include <string>
#include <vector>

#include "results/result.hpp"

namespace racksim {

struct Driver {
  std::vector<std::string> keys;  // Several if their ranges are one group, and none for chance.
  double share = 0;               // Of the variance.

  // "chance", a key, or the first key of a group.
  std::string name() const { return keys.empty() ? "chance" : keys.front(); }
};

// The largest comes first, and the shares add up to 1. Empty if the figure does not vary, or if the
// draws are too few to tell the inputs apart.
std::vector<Driver> drivers_of(const Result& result, const std::string& figure);

}  // namespace racksim

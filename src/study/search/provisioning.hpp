// What to buy: the cheapest spares, stock and crews that meet some requirements.
#pragma once

#include <optional>
#include <vector>

#include "study/search/optimization.hpp"

namespace racksim {

struct ProvisionOrder {
  Draft draft;
  RunOptions options;
  std::optional<Store> store;
  std::vector<Requirement> requirements;
  std::optional<Statistic> to_minimize;  // In place of the usual cost.
  std::vector<Axis> axes;  // In place of the ranges that it would find, or beside them.
  Thoroughness thoroughness = Thoroughness::searching;
};

// The winner with one value of one key changed.
struct Step {
  std::size_t axis = 0;
  int direction = 0;  // -1, 1, or 0 for no change.
  Point point;
};

struct Provision {
  Sweep sweep;  // Of the ranges that were searched.
  Goal goal;
  Optimization found;
  std::vector<Step> steps;  // On the winner's faults. The first is the winner itself.
  std::vector<std::string> warnings;
};

// Throws InputError.
Provision provision(const ProvisionOrder& order);

}  // namespace racksim

// Which inputs move a figure most. Each is set low and high with the others as they are, and all
// runs meet the same faults.
#pragma once

#include <string>
#include <vector>

#include "study/comparison.hpp"
#include "study/sweep/grid.hpp"

namespace racksim {

struct Influence {
  std::string key;
  std::string low;
  std::string high;
  std::string error;  // If one of the two is invalid.
  Difference at_low;  // From the scenario as it is.
  Difference at_high;
  Difference swing;  // From low to high.

  bool is_clear() const { return swing.is_clear() || at_low.is_clear() || at_high.is_clear(); }
  std::string why_left_out() const;
};

struct Sensitivity {
  std::string figure;
  Estimate base;
  std::vector<Influence> influences;  // The largest swing first.
};

// The scenario's times, sizes, rates, spares, crews and stock, and its prices if the figure is
// money. Each is less and more by the share `change`.
std::vector<Axis> usual_inputs(const Scenario& scenario, const std::string& figure, double change);

// Each axis has two values. Progress counts the axes.
Sensitivity rank_inputs(const Draft& draft, const std::vector<Axis>& axes,
                        const std::string& figure, RunOptions options);

}  // namespace racksim

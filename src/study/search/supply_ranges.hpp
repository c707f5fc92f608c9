// The values of spares, stock and crews among which a scenario's best are likely to lie.
#pragma once

#include <vector>

#include "plan/plan.hpp"
#include "study/sweep/grid.hpp"

namespace racksim {

struct SupplyRange {
  Axis axis;
  bool has_a_price = true;  // It shows in what is minimized.
  bool can_widen = true;
  bool begins_too_low = false;  // Its first value is there to be shown as a step, and not to win.
};

// `headroom` multiplies the demand that the faults make in the long run.
std::vector<SupplyRange> supply_ranges(const Plan& plan, double headroom);

// Whether the buyer pays for the spares, at known prices.
bool has_prices_for_spares(const Plan& plan);

}  // namespace racksim

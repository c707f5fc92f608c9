// The values that the uncertain inputs have in each run of an outlook.
#pragma once

#include <functional>
#include <vector>

#include "scenario/load.hpp"

namespace racksim {

// A value for each of the scenario's ranges, in their order.
using InputDraw = std::vector<RangeValue>;

// A Latin hypercube: each range has one draw in each of `count` equally likely slices. The draws of
// a range depend only on the seed, on `count` and on its key or group.
std::vector<InputDraw> draw_inputs(const Scenario& scenario, int count);

// What one of the ranges has in each of the draws.
std::vector<double> amounts_of(const std::vector<InputDraw>& draws, std::size_t input);

// The scenario with those values and without ranges, for one replication. It is first handed to
// `try_out`. If it is invalid, or that throws InputError, the error names the range at fault.
void try_draw(const Scenario& stated, const InputDraw& draw,
              const std::function<void(SharedScenario)>& try_out);

}  // namespace racksim

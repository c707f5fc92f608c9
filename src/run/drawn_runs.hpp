// Runs the outlook: one replication for each draw of the uncertain inputs.
#pragma once

#include "results/outlook.hpp"
#include "run/replications.hpp"
#include "scenario/input_draws.hpp"

namespace racksim {

// Plans the draws that have an input at its lowest or highest, which finds nearly all that would be
// invalid. Throws an InputError that names the range.
void check_draws(const Plan& stated, const std::vector<InputDraw>& draws, double most_events);

// An `auto` interval stays the one that `stated` has, since it is chosen without knowing the truth.
Outlook run_draws(const Plan& stated, std::vector<InputDraw> draws, double most_events,
                  const Execution& execution);

}  // namespace racksim

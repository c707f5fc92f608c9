// How much a run would have to keep in memory, known before it starts.
#pragma once

#include "plan/plan.hpp"

namespace racksim {

// As many as there is room for the tallies of, which grow with the jobs and the causes.
int most_replications_kept(const Plan& plan, bool with_outlook);

// Throws InputError.
void refuse_if_too_much_to_keep(const Plan& plan, bool with_outlook);

}  // namespace racksim

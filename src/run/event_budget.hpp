// How much work a run would be, known before it starts.
#pragma once

#include "plan/plan.hpp"

namespace racksim {

inline constexpr double default_most_events = 1e9;

// In one replication that lasts its whole duration.
double expected_events(const Plan& plan);

// Throws an InputError that names the largest part, if all replications together exceed `most`.
void refuse_if_over_budget(const Plan& plan, double most);

}  // namespace racksim

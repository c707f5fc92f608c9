// The observations of one replication as JSON Lines.
#pragma once

#include <string>

#include "model/books/observation.hpp"
#include "plan/plan.hpp"

namespace racksim {

// With its newline.
std::string event_line(const Observation& observation, const Plan& plan);

const char* name_of(Activity activity);
const char* name_of(WorkerState state);

}  // namespace racksim

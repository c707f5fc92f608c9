// Checkpoint intervals by trial, where no formula holds.
#pragma once

#include <vector>

#include "plan/plan.hpp"
#include "run/replications.hpp"

namespace racksim {

// Moves the intervals of the jobs `ids` while all jobs together clearly gain on the faults of
// `batch`. It runs the batch three times if the intervals are good as they are.
void search_intervals(Plan& pilot, const std::vector<JobId>& ids, const Batch& batch,
                      const Execution& execution);

}  // namespace racksim

// The checkpoint interval for `interval: auto`.
#pragma once

#include "model/jobs/training/progress.hpp"
#include "plan/plan.hpp"
#include "run/replications.hpp"

namespace racksim {

// How a job ran in a pilot.
struct Running {
  double pace = 1;     // The root mean square of the pace of its steps.
  double seconds = 0;  // How long it runs, and so has to build up a chain of deltas.
};

bool has_auto_interval(const JobPlan& job);

// The whole number of steps, up to `longest`, that keeps the most work when the running job falls
// back to storage at Poisson times.
Duration best_interval(const TrainingRules& rules, const UploadTimes& uploads,
                       double rollbacks_per_second, Duration longest, const Running& running = {});

// Counts the rate of rollbacks in a pilot run, since replicas, spares and memory copies all bear on
// it. The pilot has faults of its own, so the choice does not depend on the seed. Where uploads do
// not always take the same time, or slow something else, further pilots try other intervals.
void choose_intervals(Plan& plan, const Execution& execution);

}  // namespace racksim

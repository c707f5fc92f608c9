#include "topology/purchase.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/text.hpp"

namespace racksim {
namespace {

// A job grows by whole replicas, copies of its model or slices, in each of its learners.
int step_of(const Scenario& scenario) {
  const Job& job = scenario.jobs.front();
  int step = scenario.cluster.spares.slice_of(scenario.platform_or_default(job.platform));
  if (job.model && job.model->gpus) step = *job.model->gpus;
  if (job.recovery.replica) step = job.recovery.replica->gpus;
  return step * job.learner_count();
}

}  // namespace

Layout largest_within(int bought, const Scenario& scenario,
                      const std::function<std::shared_ptr<const Scenario>(int gpus)>& with_gpus) {
  const int step = step_of(scenario);
  Layout largest = lay_out(*with_gpus(step));
  if (largest.gpus > bought) {
    refuse(Origin::in("--bought"), "",
           fmt::format("found {}, but the smallest job, of {}, takes {} with its spares. Buy more, "
                       "or keep fewer spares",
                       with_commas(bought), counted(step, "GPU"), with_commas(largest.gpus)));
  }
  for (int fits = 1, too_many = bought / step + 1; too_many - fits > 1;) {
    const int steps = std::midpoint(fits, too_many);
    Layout layout = lay_out(*with_gpus(steps * step));
    (layout.gpus <= bought ? fits : too_many) = steps;
    if (fits == steps) largest = std::move(layout);
  }
  return largest;
}

}  // namespace racksim

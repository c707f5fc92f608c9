// Whether BAG can carry the syncs of all jobs' learners. They run beside training, so they slow a
// learner only where a link on its way to the syncer cannot keep up with them.
#pragma once

#include <vector>

#include "model/network/lanes.hpp"
#include "plan/plan.hpp"

namespace racksim {

// For each learner of `job`, the highest pace at which its syncs get through on the present
// network, while the learners in `syncing` send theirs.
std::vector<double> paces_that_syncs_allow(const Plan& plan, const JobPlan& job,
                                           ExchangeSet syncing, Lanes& lanes);

}  // namespace racksim

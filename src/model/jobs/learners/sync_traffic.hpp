// Whether BAG can carry the syncs of a job's learners. They run beside training, so they slow a
// learner only where a link on its way to the syncer cannot keep up with them.
#pragma once

#include <vector>

#include "model/network/lanes.hpp"
#include "plan/plan.hpp"

namespace racksim {

// For each learner, the highest pace at which its syncs get through on the present network.
std::vector<double> paces_that_syncs_allow(const JobPlan& job, Lanes& lanes);

}  // namespace racksim

// The hosts and domains that `today` has under repair at time 0.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace racksim {

std::vector<Fault> faults_of_today(const Plan& plan, const Random& random);

}  // namespace racksim

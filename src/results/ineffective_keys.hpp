// The keys that a user wrote, and that can have no effect on a run.
#pragma once

#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace racksim {

struct IneffectiveKey {
  std::string key;
  std::string lack;  // The reason and the remedy.
};

// Not among them are defaults, values from built-in files and saved results, and zeros.
std::vector<IneffectiveKey> ineffective_keys(const Plan& plan);

}  // namespace racksim

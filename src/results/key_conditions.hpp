// What each key needs of the rest of a scenario, to have an effect on a run.
#pragma once

#include <bitset>
#include <string>
#include <string_view>

#include "plan/plan.hpp"

namespace racksim {

// Where a key stands.
struct KeyPlace {
  std::string pattern;           // With * for each name or number, and `job` for each of `jobs`.
  const JobPlan* job = nullptr;  // The job that it is part of.
  std::string_view name;         // Of the innermost named entry that it is part of.
  std::size_t index = 0;         // Of the innermost list entry that it is part of.
};

class KeyConditions {
 public:
  explicit KeyConditions(const Plan& plan);

  // Why the key and all that it holds can have no effect, and the remedy, as in "nothing fails.
  // Add `faults`". Empty if they can have one.
  std::string lack_at(const KeyPlace& place) const;

  using Components = std::bitset<32>;

 private:
  const Plan& plan_;
  Components failing_;  // Worked out once, as a script can be long.
  bool script_detects_as_usual_ = false;
};

}  // namespace racksim

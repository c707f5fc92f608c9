// What `check` found, in the words that all of its formats use.
#pragma once

#include <string>
#include <vector>

#include "results/expectations.hpp"
#include "study/baseline.hpp"

namespace racksim {

// A verdict or a shift, in words.
struct Finding {
  std::string against;  // "expect" or "baseline".
  std::string figure;
  bool passed = false;
  double found = 0;
  std::string shown;
  std::string expected;
};

struct CheckedScenario {
  std::string name;  // As the user named it.
  std::vector<Verdict> verdicts;
  std::vector<Shift> shifts;
  bool lacks_baseline = false;

  std::vector<Finding> findings() const;
  bool passed() const;
};

}  // namespace racksim

// Holds a result against its scenario's `expect` block.
#pragma once

#include <vector>

#include "results/result.hpp"

namespace racksim {

struct Verdict {
  Expectation expected;
  double found = 0;
  bool passed = false;
  std::optional<double> lower_bound;  // Where the run is too short to tell the figure.
  // Where a percentile meets it, but the replications are too few to show that.
  std::optional<Range> unproven;
};

// Throws InputError for an entry that names no figure, or gives a share over 100%.
void check_expectations(const Scenario& scenario);

bool expects_of_outlook(const Scenario& scenario);

// An unknown figure meets no expectation.
bool meets(const Expectation& expected, double figure);

std::vector<Verdict> judge(const Result& result);

}  // namespace racksim

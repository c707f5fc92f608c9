// A scripted run of workers or boxes, read in minutes so that a comment can work it out.
#pragma once

#include <string>
#include <vector>

#include "support/timeline.hpp"

namespace racksim::testing {

// It also runs without shortcuts, and fails the test if a figure differs.
class PoolRun {
 public:
  PoolRun(const std::string& yaml, const std::vector<Hit>& script, Settings settings = {});

  // Both are in minutes of one domain's slice, to three decimals, and leave out what is 0:
  // "productive 488, detect 2, restart 10" and "queue_empty 1.5, script 6".
  std::string ledger() const;
  std::string causes() const;
  // "detect 10, restart 12, up 15".
  std::string states_of(int worker) const;
  template <class Kind>
  Minutes times_of() const {
    return rounded_minutes_of(only<Kind>(seen_));
  }

  double operator[](const std::string& figure) const { return mean(result_, figure); }

 private:
  static Minutes rounded_minutes_of(const Events& events);
  double slice_minutes(double gpu_hours) const;

  std::vector<Observation> seen_;
  Result result_;
};

}  // namespace racksim::testing

// One replication that is too long to audit step by step, for counting what happens in it.
#pragma once

#include <string>
#include <vector>

#include "support/timeline.hpp"

namespace racksim::testing {

// The scenario of a Timeline, without checkpoints unless the settings ask for them.
class LongRun {
 public:
  explicit LongRun(const Settings& settings);

  template <class Kind>
  Events all() const {
    return only<Kind>(events_);
  }
  template <class Kind>
  Events all(const std::string& cause) const {
    return of_cause(all<Kind>(), cause);
  }
  Events faults() const { return all<observed::Fault>(); }
  template <class Kind>
  double count() const {
    return static_cast<double>(all<Kind>().size());
  }

 private:
  Events of_cause(Events events, const std::string& cause) const;

  Plan plan_;
  Events events_;
};

inline Settings hosts_fail(const std::string& mtbf, const std::string& repair = "0s") {
  return {"faults.classes.a={component: host, mtbf: " + mtbf + ", repair: " + repair + "}"};
}

template <class Items>
double size_of(const Items& items) {
  return static_cast<double>(items.size());
}

inline double hour_of(const Observation& seen) {
  return to_hours(seen.at - time_zero);
}

// These allow four standard deviations.
void expect_poisson_count(double count, double expected);
void expect_binomial_count(double count, double trials, double chance);
// Of the failures before a success, summed over `runs` that each have `mean` of them.
void expect_geometric_count(double count, double runs, double mean);

}  // namespace racksim::testing

// A small scripted run, read in minutes so that a comment can work it out.
#pragma once

#include <string>
#include <vector>

#include "support/audit.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {

// A scripted fault.
struct Hit {
  double minute = 0;
  std::string component;
  int index = 0;
  double repair_minutes = 0;
  std::string more_keys;
};

inline constexpr double for_good = 1e4;  // Minutes of a repair that outlasts the run.

using Minutes = std::vector<double>;
using Settings = std::vector<std::string>;

// Rounded to four decimals, which hides the fibre's delay.
Minutes minutes_of(const Events& events);

// Unless the settings say otherwise: 100 minutes of a job of 128 GPUs on Clemente, which uses the
// first 16 of the 18 hosts in each of its domains, without a spare domain. A step takes 1 minute,
// detection 2 and a restart 10. A checkpoint is durable at once, every 30 minutes.
//
// The run is audited.
class Timeline {
 public:
  explicit Timeline(const std::vector<Hit>& script, Settings settings = {});

  // Minutes of the whole job in each bucket that has any: "productive 88, detect 2, restart 10".
  // Under `jobs`, it and causes() take a job's name.
  std::string ledger(const std::string& job = "") const;
  // Minutes lost and interruptions: "fan 22 in 1, pump 0 in 0".
  std::string causes(const std::string& job = "") const;
  // "at 10 domain 0 leaves place 0", or under `jobs` "at 10 domain 2 joins big".
  std::vector<std::string> moves() const;
  // For each fault, whether it reached the job.
  std::vector<bool> strikes() const;

  template <class Kind>
  Minutes times_of() const {
    return minutes_of(only<Kind>(run_.observations));
  }
  Minutes starts_of(Activity activity) const;
  double operator[](const std::string& figure) const { return mean(result_, figure); }
  const std::vector<Observation>& observations() const { return run_.observations; }
  const Result& result() const { return result_; }

 private:
  std::optional<JobId> job_named(const std::string& name) const;
  double minutes_of_all(std::optional<JobId> job, double gpu_hours) const;

  std::shared_ptr<const Plan> plan_;
  Replication run_;
  Result result_;
};

Settings operator+(Settings first, const Settings& second);

// The scenario of a Timeline, for other uses.
SharedScenario small_scenario(const Settings& settings);

}  // namespace racksim::testing

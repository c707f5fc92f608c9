// From a scenario to its result.
#pragma once

#include <memory>

#include "results/result.hpp"
#include "run/event_budget.hpp"
#include "run/replications.hpp"

namespace racksim {

// Half the width of a figure's 95% interval.
struct WantedPrecision {
  std::string figure;
  double half_width = 0;
  bool relative = false;  // As a share of the mean.
};

struct RunOptions {
  Execution execution;
  bool shortcuts = true;
  bool outlook = false;  // It takes as many runs again, if the scenario has ranges.
  double most_events = default_most_events;
  std::optional<WantedPrecision> precision;  // Replications are added until it is reached.
};

// Checks all that can be known without simulating. Throws InputError.
std::shared_ptr<Plan> make_plan(std::shared_ptr<const Scenario> scenario,
                                const RunOptions& options);

// Settles an `auto` interval in the plan first.
Result run_plan(const std::shared_ptr<Plan>& plan, const RunOptions& options);

// As many as the limits on events and memory allow.
int most_replications(const Plan& plan, const RunOptions& options);
// Gives what a run of that many from the start would.
Result with_more_replications(Result result, int replications, const RunOptions& options);

// For a result that was run without it. Throws InputError.
void add_outlook(Result& result, const RunOptions& options);

Result run_scenario(std::shared_ptr<const Scenario> scenario, const RunOptions& options = {});

}  // namespace racksim

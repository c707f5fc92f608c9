#include "support/long_run.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "run/replications.hpp"

namespace racksim::testing {

LongRun::LongRun(const Settings& settings)
    : plan_(small_scenario(Settings{"job.checkpoint.interval=100y"} + settings)) {
  run_replications(
      plan_, {static_cast<std::uint64_t>(plan_.scenario->seed), 0, 1},
      {.processes = 1, .listener = [&](const Observation& seen) { events_.push_back(seen); }});
}

Events LongRun::of_cause(Events events, const std::string& cause) const {
  std::erase_if(
      events, [&](const Observation& seen) { return plan_.faults.causes[seen.cause()] != cause; });
  return events;
}

void expect_poisson_count(double count, double expected) {
  EXPECT_NEAR(count, expected, 4 * std::sqrt(expected));
}

void expect_binomial_count(double count, double trials, double chance) {
  EXPECT_GT(trials, 100);
  EXPECT_NEAR(count, trials * chance, 4 * std::sqrt(trials * chance * (1 - chance)));
}

void expect_geometric_count(double count, double runs, double mean) {
  EXPECT_GT(runs, 100);
  EXPECT_NEAR(count, runs * mean, 4 * std::sqrt(runs * mean * (1 + mean)));
}

}  // namespace racksim::testing

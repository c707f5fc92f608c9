// No GPU is ever held by two jobs. Both audits count that apart from the fleet's own record.
#include <gtest/gtest.h>

#include <map>

#include "support/hardware_audit.hpp"
#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

// Of a domain from one job to another.
int handovers_in(const Plan& plan, const Replication& run) {
  std::map<int, JobId> last_left;
  int handovers = 0;
  for (const Observation& seen : run.observations) {
    const auto* const move = seen.as<observed::DomainMove>();
    if (move == nullptr) continue;
    const JobId job = plan.layout.holdings[seen.holder].job;
    const int domain = number(move->domain);
    if (seen.is<observed::DomainLeft>()) {
      last_left[domain] = job;
    } else if (last_left.contains(domain) && last_left[domain] != job) {
      ++handovers;
    }
  }
  return handovers;
}

// The seeds are others than those of the invariants.
TEST(Tenancy, NoGpuIsHeldByTwoJobsInRandomScenarios) {
  int handovers = 0;
  for (int seed = 1'000'000; seed < 1'000'150 && !HasFailure(); ++seed) {
    const std::string text = random_shared_scenario(seed);
    SCOPED_TRACE(text);
    const Plan plan(scenario_from(text));
    audit_hardware(plan);
    handovers += handovers_in(plan, audit_run(plan));
  }
  EXPECT_GT(handovers, 500);
}

}  // namespace
}  // namespace racksim::testing

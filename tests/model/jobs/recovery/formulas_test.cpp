// The long-run goodput of recovery designs under Poisson faults, against closed forms.
#include <gtest/gtest.h>

#include <cmath>

#include "results/closed_form.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

// Its 4,096 hosts together fail ten times an hour. A replica is back at once.
constexpr const char* crashing_job = R"(
duration: 30d
replications: 20
cluster: {platform: clemente, spares: {gpus_per_domain: 8, domains: 0}}
faults: {classes: {crash: {component: host, mtbf: 409.6h, repair: 0s}}}
job:
  gpus: 16384
  step: 1ms
  checkpoint: {interval: 10min, stall: 0s, persist: 0s}
  recovery: {detect: 0s, replica: {gpus: 64, stall: 3min, rejoin: 0s, min: 1}}
)";

// Within twice the margin of its 95% interval, which is four standard errors.
void expect_long_run(const Result& result, const std::string& figure, double expected) {
  const Estimate estimate = result.figure(figure);
  const double allowed = std::min(estimate.ci95_high - estimate.ci95_low, 0.005);
  EXPECT_NEAR(estimate.mean, expected, allowed) << figure;
}

TEST(RecoveryFormulas, StallsThatBeginAgainLeaveAnExponential) {
  expect_long_run(run_yaml(crashing_job), "goodput", std::exp(-0.5));
}

TEST(RecoveryFormulas, StallsThatFaultsJoinLeaveAHyperbola) {
  const Result result = run_yaml(crashing_job, {"job.recovery.replica.stall_again=false"});
  expect_long_run(result, "goodput", 1 / 1.5);
  EXPECT_NEAR(closed_form(result).value().goodput, 1 / 1.5, 1e-5);
  EXPECT_NEAR(closed_form(result).value().mtbi_gpu_hours, 16384 * 0.15, 1e-6);
}

// Each of four learners is a job with a quarter of the faults, whose checkpoints are its syncs.
TEST(RecoveryFormulas, LearnersThatRestart) {
  const Result result =
      run_yaml(crashing_job, {"job.recovery={detect: 1min, restart: 5min, replica: null}",
                              "job.step=10s", "job.learners={count: 4, sync_every: 24}"});
  const double rate = 10.0 / 4 / 60;
  const double up = std::exp(-rate * 5) / (1 + rate * 1);
  expect_long_run(result, "goodput", up * rate * 4 / std::expm1(rate * 4));
  expect_long_run(result, "uptime", 1 - std::pow(1 - up, 4));
}

// With a quorum of all, each trains only while the three others are up as well.
TEST(RecoveryFormulas, ElasticLearnersWithAndWithoutAQuorum) {
  const Settings learners{"job.recovery.replica.stall_again=false",
                          "job.learners={count: 4, sync_every: 100000}"};
  const double up = 1 / (1 + 0.5 / 4);
  expect_long_run(run_yaml(crashing_job, learners), "goodput", up);
  expect_long_run(run_yaml(crashing_job, learners + Settings{"job.learners.quorum=4"}), "goodput",
                  std::pow(up, 4));
}

// Each of a domain's 16 hosts is down 5% of the time. It works with 14 of them or more.
TEST(RecoveryFormulas, DegradedDomainsAreBinomial) {
  const Settings worn{"platforms.bare={gpus_per_host: 4, hosts_per_domain: 16}",
                      "cluster={platform: bare, spares: {gpus_per_domain: 0}}",
                      "faults.classes.crash={mtbf: 380h, repair: 20h}",
                      "job.recovery={degrade: {min: 56}, replica: {stall: 0s}}"};
  const double whole = std::pow(0.95, 16);
  const double one_down = 16 * 0.05 * std::pow(0.95, 15);
  const double two_down = 120 * 0.05 * 0.05 * std::pow(0.95, 14);
  const Result plain = run_yaml(crashing_job, worn);
  expect_long_run(plain, "goodput", whole + one_down * 15 / 16 + two_down * 14 / 16);
  expect_long_run(plain, "ledger.replica_out", 1 - whole - one_down - two_down);
  expect_long_run(run_yaml(crashing_job, worn + Settings{"job.recovery.degrade.boost=10%"}),
                  "goodput", whole + one_down + two_down * 1.1 * 14 / 16);
}

}  // namespace
}  // namespace racksim::testing

// The chances of the repair shop, of prediction and of bad recoveries, and what firmware mends,
// against closed forms. Each check would fail by chance about once in 10,000 seeds.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/long_run.hpp"

namespace racksim::testing {
namespace {

using namespace std::chrono_literals;

// 4,000 faults, 100 hours apart, which hardly ever meet.
const Settings rare_faults = hosts_fail("3600h", "1min") + Settings{"duration=400000h"};

// How many of `earlier` have one of `later` on the same host after `delay`.
double followed(const Events& earlier, Duration delay, const Events& later) {
  std::set<std::pair<Instant, int>> places;
  for (const Observation& seen : later) places.emplace(seen.at, index_of(seen));
  double count = 0;
  for (const Observation& seen : earlier)
    count += places.contains({seen.at + delay, index_of(seen)}) ? 1 : 0;
  return count;
}

TEST(ShopChances, AShareOfRepairsDoesNotHold) {
  const LongRun run(rare_faults + Settings{"faults.shop.relapse={share: 40%, after: 7min}"});
  const double relapses = followed(run.all<observed::Repair>(), 7min, run.faults());
  expect_binomial_count(relapses, run.count<observed::Repair>(), 0.4);
  expect_poisson_count(run.count<observed::Fault>() - relapses, 4000);
}

TEST(ShopChances, AutomaticRepairMendsItsShare) {
  const LongRun run(rare_faults + Settings{"faults.shop.automatic={time: 7min, success: 70%}"});
  expect_binomial_count(followed(run.faults(), 7min, run.all<observed::Repair>()),
                        run.count<observed::Fault>(), 0.7);
  expect_binomial_count(followed(run.faults(), 8min, run.all<observed::Repair>()),
                        run.count<observed::Fault>(), 0.3);
}

TEST(ShopChances, AMissedOrWrongDiagnosisLeavesThePartInToFailAgain) {
  const LongRun run(rare_faults +
                    Settings{"faults.shop.diagnosis={missed: 30%, wrong: 20%, recurs: 7min}"});
  const Events faults = run.faults();
  const double mended = followed(faults, 1min, run.all<observed::Repair>());
  expect_binomial_count(run.count<observed::Repair>(), size_of(faults), 0.7);
  expect_binomial_count(run.count<observed::Drain>(), run.count<observed::Repair>(), 0.2);
  EXPECT_EQ(mended + run.count<observed::Drain>(), run.count<observed::Repair>());
  expect_binomial_count(followed(faults, 7min, faults), size_of(faults), 0.3 + 0.7 * 0.2);

  std::map<Instant, int> failed;
  for (const Observation& fault : faults) failed[fault.at] = index_of(fault);
  for (const Observation& blamed : run.all<observed::Drain>()) {
    ASSERT_NE(index_of(blamed), failed.at(blamed.at));
    ASSERT_EQ(index_of(blamed) / 18, failed.at(blamed.at) / 18);
  }
}

// At a precision of 25% each true warning comes with three false ones.
TEST(Prediction, HasItsRecallAndItsPrecision) {
  const LongRun run(rare_faults + Settings{"faults.prediction={recall: 60%, precision: 25%}"});
  const double warned = size_of(run.all<observed::Drain>("a"));
  expect_poisson_count(warned + run.count<observed::Fault>(), 4000);
  expect_binomial_count(warned, warned + run.count<observed::Fault>(), 0.6);
  expect_geometric_count(size_of(run.all<observed::Drain>("false_alarm")), warned, 3);
}

TEST(Prediction, AFalseAlarmThatNeedsNoRepairDoesNotInterrupt) {
  const LongRun run(
      rare_faults +
      Settings{"faults.prediction={recall: 100%, precision: 50%}",
               "faults.classes.a.repair={distribution: empirical, values: [0s, 1min]}"});
  EXPECT_GT(run.all<observed::Drain>("false_alarm").size(), 1000U);
  EXPECT_EQ(run.all<observed::Interruption>("false_alarm").size(), 0U);
}

TEST(BadRecoveries, AShareOfRestartsFailsAndBeginsAgain) {
  const LongRun run(rare_faults +
                    Settings{"job.recovery={detect: 0s, restart: 1s, restart_fails: 30%}"});
  expect_geometric_count(run.count<observed::RestartFailed>(), run.count<observed::JobRestart>(),
                         0.3 / 0.7);
}

// Only a restart after a new checkpoint reads one that has not been read before.
TEST(BadRecoveries, AShareOfCheckpointsIsBad) {
  const LongRun run(rare_faults + Settings{"job.checkpoint={interval: 50h, bad: 30%}"});
  std::set<Instant> saved;
  for (const Observation& seen : run.all<observed::CheckpointDurable>()) saved.insert(seen.at);
  std::set<Instant> read;
  for (const Observation& restart : run.all<observed::JobRestart>()) {
    if (const auto next = saved.upper_bound(restart.at); next != saved.begin())
      read.insert(*std::prev(next));
  }
  expect_binomial_count(run.count<observed::RolledBack>(), size_of(read), 0.3);
  for (const Observation& seen : run.all<observed::RolledBack>())
    ASSERT_EQ(event_in<observed::RolledBack>(seen).training_lost, 50h);
}

// With n of 18 hosts down, they fail at (18 - n) / 100 h and return at min(n, crews) / 8 h.
TEST(Crews, MatchTheMachineRepairmanFormula) {
  for (const int crews : {1, 2, 3, 18}) {
    double weight = 1;
    double weights = 1;
    double hosts_down = 0;
    for (int down = 1; down <= 18; ++down) {
      weight *= (19 - down) * 0.08 / std::min(down, crews);
      weights += weight;
      hosts_down += down * weight;
    }
    const Estimate found =
        run_scenario(small_scenario(hosts_fail("100h", "{distribution: exponential, mean: 8h}") +
                                    Settings{"job.gpus=4", "duration=30000h", "warmup=1000h",
                                             "replications=40",
                                             "faults.shop.crews=" + std::to_string(crews)}))
            .figure("hosts_down_mean");
    // The interval is four standard errors wide.
    EXPECT_NEAR(found.mean, hosts_down / weights, found.ci95_high - found.ci95_low) << crews;
    EXPECT_LT(found.ci95_high - found.ci95_low, 0.04 * found.mean) << "too wide to tell";
  }
}

// Both pods have the firmware within the first second.
TEST(Firmware, ScalesTheRatesOfItsClassesOnUpdatedPods) {
  const Settings two =
      hosts_fail("36h") + Settings{"duration=4000h", "cluster.pod_domains=1",
                                   "faults.classes.b={component: host, mtbf: 36h, repair: 0s}"};
  const std::string rollout = "maintenance.rollouts=[{at: 0s, scale: 0.25, ";
  const LongRun all(two + Settings{rollout + "pod_time: 1ms}]"});
  expect_poisson_count(all.count<observed::Fault>(), 2000);
  const LongRun one(two + Settings{rollout + "pod_time: 1ms, classes: [b]}]"});
  expect_poisson_count(size_of(one.all<observed::Fault>("a")), 4000);
  expect_poisson_count(size_of(one.all<observed::Fault>("b")), 1000);
}

}  // namespace
}  // namespace racksim::testing

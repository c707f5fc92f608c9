// Timelines of elastic jobs, of recoveries that fail, and of times that depend on size or cause.
#include <gmock/gmock.h>

#include "support/long_run.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;

// Four replicas of one domain each. A stop takes 2 + 1 minutes, and a replica is back 2 + 8 after
// its fault.
const Settings four_replicas{"job.gpus=256", "cluster.pod_domains=2",
                             "job.recovery.replica={gpus: 64, stall: 1min, rejoin: 8min, min: 1}"};

TEST(Reach, IsTheMostReplicasThatAFaultMayTake) {
  const auto restarts = [](const std::string& pod_domains, const std::string& reach) {
    return Timeline({{10, "pod", 0}}, four_replicas + Settings{"cluster.pod_domains=" + pod_domains,
                                                               "job.recovery.replica.reach=" +
                                                                   reach})["job_restarts"];
  };
  EXPECT_EQ(restarts("2", "1"), 1);
  EXPECT_EQ(restarts("2", "2"), 0);
  EXPECT_EQ(restarts("3", "2"), 1);
  EXPECT_EQ(restarts("3", "all"), 0);
  EXPECT_EQ(restarts("4", "all"), 1) << "no replica is left";
}

// The two return at 20 and 21. The second comes during the stop for the first, from 20 to 22.
TEST(Growth, ReturnsDuringAStopShareIt) {
  const Timeline run({{10, "host", 0}, {11, "host", 18}},
                     four_replicas + Settings{"job.recovery.replica.grow=2min"});
  EXPECT_THAT(run.starts_of(Activity::growth), ElementsAre(20));
  EXPECT_EQ(run.ledger(), "productive 91.5, detect 2, restart 3, replica_out 3.5");
  EXPECT_EQ(run.causes(), "script 8.5 in 1");
}

// The first returns at 20, while the job is stopped from 19 to 22 for the second.
TEST(Growth, FollowsAStallInWhichAReplicaReturned) {
  const Timeline run({{10, "host", 0}, {19, "host", 18}},
                     four_replicas + Settings{"job.recovery.replica.grow=2min"});
  EXPECT_THAT(run.starts_of(Activity::growth), ElementsAre(22, 29));
}

TEST(Growth, LosesNoWorkWithinAStep) {
  const Timeline run({{10, "host", 0}},
                     four_replicas + Settings{"job.recovery.replica.grow=2min",
                                              "job.recovery.replica.rejoin=8.5min"});
  EXPECT_EQ(run["ledger.lost_work"], 0);
}

// The stall runs from 12 to 13. A building fault at 12.5 is detected at 14.5.
TEST(StallAgain, WithoutItAFaultInTheStallCanStillRestartTheJob) {
  const Timeline run({{10, "host", 0}, {12.5, "building", 0}},
                     four_replicas + Settings{"job.recovery.replica.stall_again=false"});
  EXPECT_EQ(run.ledger(), "productive 75.5, lost_work 10, detect 4, restart 10.5");
  EXPECT_EQ(run["interruptions"], 1);
  EXPECT_EQ(run["job_restarts"], 1);
}

TEST(FailedRecoveries, ComeAtTheirShare) {
  const LongRun run(four_replicas + hosts_fail("100h") +
                    Settings{"duration=200d", "job.recovery.replica.fails=30%"});
  const auto stalls = std::ranges::count_if(run.all<observed::NewActivity>(), [](const auto& seen) {
    return event_in<observed::NewActivity>(seen).activity == Activity::replica_stall;
  });
  // One stall in a hundred is cut short by the next fault.
  expect_binomial_count(run.count<observed::RecoveryFailed>(), 0.99 * static_cast<double>(stalls),
                        0.3);
}

TEST(Overhead, IsASlowdownWithoutACause) {
  const Timeline run({}, {"job.recovery.overhead=10%"});
  EXPECT_EQ(run.ledger(), "productive 90, slowdown 10");
  EXPECT_EQ(run.causes(), "");
}

// Four times the GPUs take twice as long.
TEST(TimesBySize, FollowAPowerLawBetweenAndBeyondTheirPoints) {
  const auto restart_minutes = [](int gpus) {
    return 100 *
           Timeline({{0, "host", 0}}, {"job.recovery.restart={64: 4min, 1024: 16min, 2048: 16min}",
                                       "job.gpus=" + std::to_string(gpus)})["ledger.restart"];
  };
  EXPECT_NEAR(restart_minutes(16), 2, 1e-6);
  EXPECT_NEAR(restart_minutes(64), 4, 1e-6);
  EXPECT_NEAR(restart_minutes(256), 8, 1e-6);
  EXPECT_NEAR(restart_minutes(4096), 16, 1e-6);
  const Timeline stalled(
      {{10, "host", 0}},
      four_replicas + Settings{"job.recovery.replica.stall={16: 1min, 64: 2min}"});
  EXPECT_NEAR(100 * stalled["ledger.restart"], 4, 1e-6);
}

// The minutes from the first event of one kind to the first of another.
template <class From, class To>
double first_gap(const LongRun& run) {
  return 60 * (hour_of(run.all<To>().at(0)) - hour_of(run.all<From>().at(0)));
}

TEST(RestartFactor, ScalesTheRestartAndTheRejoin) {
  const Settings quick =
      hosts_fail("10000h") + Settings{"duration=100d", "faults.classes.a.restart_factor=0.25"};
  EXPECT_NEAR(
      (first_gap<observed::ReplicaOut, observed::ReplicaBack>(LongRun(four_replicas + quick))),
      2 + 8 * 0.25, 1e-6);
  const Result restarts = run_scenario(small_scenario(quick), {});
  EXPECT_NEAR(mean(restarts, "ledger.restart") / mean(restarts, "ledger.detect"), 10 * 0.25 / 2,
              1e-9);
}

TEST(WarningLead, AMoveThatTakesLongerComesTooLate) {
  const auto with_lead = [](const std::string& lead) {
    return Timeline({{10, "host", 0, 5}},
                    {"faults.classes.a={component: host, mtbf: 1e9h, repair: 1h}",
                     "faults.prediction={recall: 100%, precision: 100%, stop: 2min, lead: " + lead +
                         "}"})
        .ledger();
  };
  EXPECT_EQ(with_lead("2min"), "productive 98, maintenance 2");
  EXPECT_EQ(with_lead("119s"), "productive 78, lost_work 10, detect 2, restart 10");
}

// With k of 9 trays out, NVLink takes 9 / (9 - k) as long: a step is 1.1 times as long with one.
TEST(NvlinkSwitches, ThatAreRoutedAroundOnlyCostBandwidth) {
  const Settings waits{"cluster.nvlink_wait=80%"};
  const Timeline one({{10, "nvlink_switch", 0, 22, "rerouted: true"}}, waits);
  EXPECT_EQ(one.ledger(), "productive 98, slowdown 2");
  EXPECT_EQ(one.causes(), "script 2 in 0");
  const Timeline two({{10, "nvlink_switch", 0, 43, "rerouted: true"},
                      {10, "nvlink_switch", 1, 43, "rerouted: true"}},
                     waits);
  EXPECT_EQ(two.ledger(), "productive 92, slowdown 8");
  EXPECT_EQ(Timeline({{10, "nvlink_switch", 0, 22}}, waits)["interruptions"], 1);
}

TEST(NvlinkSwitches, TheLastTrayHasNoStandIn) {
  const Timeline run({{10, "nvlink_switch", 0, 20, "rerouted: true"},
                      {15, "nvlink_switch", 1, 20, "rerouted: true"}},
                     {"platforms.clemente.nvlink_switches=2"});
  EXPECT_THAT(run.times_of<observed::Interruption>(), ElementsAre(15));
}

TEST(NvlinkSwitches, AClassIsReroutedAtItsShare) {
  const LongRun run({"duration=200d",
                     "faults.classes.a={component: nvlink_switch, mtbf: 100h, "
                     "repair: 1min, rerouted: 70%}"});
  expect_binomial_count(run.count<observed::Onset>(),
                        run.count<observed::Onset>() + run.count<observed::Fault>(), 0.7);
}

}  // namespace
}  // namespace racksim::testing

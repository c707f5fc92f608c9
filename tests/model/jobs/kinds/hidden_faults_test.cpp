// What stragglers and corruption cost until they are found, and when they cost nothing.
#include <gmock/gmock.h>

#include <cmath>

#include "support/strikes.hpp"

namespace racksim::testing {
namespace {

Settings corruption_at(int minute, const std::string& component, const std::string& found) {
  return strikes_at(minute, component,
                    "repair: 0s, idle_factor: 0, corruption: {found: " + found + "}");
}

// The last clean checkpoint is that of minute 30.
TEST(UnfoundCorruption, LosesAllThatCameAfterTheLastCleanCheckpoint) {
  const Timeline run({}, corruption_at(40, "building", "1y"));
  EXPECT_EQ(run.ledger(), "productive 30, lost_work 70");
  EXPECT_EQ(run.causes(), "a 70 in 0");
  EXPECT_NEAR(run["effective_gpus"], 0.3 * 128 * 1.075, 1e-9);
}

// The steps go on past minute 50. At 75 the job goes back to 30, and from 85 it needs 20 more.
TEST(UnfoundCorruption, IsNoPartOfAFinishedWork) {
  const Settings work{"duration=200min", "job.work=50min"};
  const Timeline found({}, work + corruption_at(40, "building", "35min"));
  EXPECT_EQ(found.ledger(), "productive 50, lost_work 45, restart 10");
  EXPECT_THAT(found.times_of<observed::JobDone>(), ::testing::ElementsAre(105));

  const Timeline unfound({}, work + corruption_at(40, "building", "1y"));
  EXPECT_EQ(unfound.ledger(), "productive 30, lost_work 170");
  EXPECT_THAT(unfound.times_of<observed::JobDone>(), ::testing::IsEmpty());
}

// The job's GPUs corrupt once in 610 of the run's 2,160 hours, and only the time before the first
// fault counts. That share has a deviation of 0.25, which is 0.025 in the mean of 100 runs.
TEST(UnfoundCorruption, LeavesPrometheusTheTimeUntilTheFirstFault) {
  const auto goodput = [](const std::string& found) {
    return mean(run_yaml("{extends: prometheus-32k, warmup: 0s, replications: 100}",
                         {"faults.classes.sdc={component: gpu, mtbf: 2e7h, repair: 1d, "
                          "corruption: {found: " +
                          found + "}}"}),
                "goodput");
  };
  const double faults = 32'768 * 2160 / 2e7;
  const double never_found = goodput("1y");
  EXPECT_NEAR(never_found, 0.958 * -std::expm1(-faults) / faults, 3 * 0.025);
  EXPECT_GT(goodput("30d"), never_found + 0.1);
}

// The domain breaks at 45, and the job does the steps since 30 again on a sound one.
TEST(CorruptedWork, ThatAnotherFaultHasUndoneCostsNothingMore) {
  for (const char* found : {"35min", "1y"}) {
    const Timeline run(
        {{45, "domain", 0, for_good}},
        corruption_at(40, "domain", found) + Settings{"job.gpus=64", "cluster.spares.domains=1"});
    EXPECT_EQ(run.ledger(), "productive 73, lost_work 15, detect 2, restart 10") << found;
  }
}

// The domain straggles from 10, breaks at 20, and is back at 25. Nothing is left to find at 60.
TEST(HiddenFault, EndsWithARepairOfItsPart) {
  const Timeline run(
      {{20, "domain", 0, 5}},
      strikes_at(10, "domain", "repair: 0s, straggler: {slowdown: 50%, found: 50min}") +
          Settings{"job.gpus=64"});
  EXPECT_EQ(run.ledger(),
            "productive 65, lost_work 15, detect 2, waiting 3, restart 10, slowdown 5");
  EXPECT_THAT(run.times_of<observed::Eased>(), ::testing::ElementsAre(60));
}

// All four GPUs of the job's one host straggle from 10. A repair of the host mends them, and one of
// the domain around it does not, so that the last 65 minutes go at half the pace too.
TEST(HiddenFault, OfAGpuEndsWithARepairOfItsHost) {
  const Settings slow_gpus =
      strikes_at(10, "gpu", "repair: 0s, straggler: {slowdown: 50%, found: 1y}") +
      Settings{"platforms.clemente={hosts_per_domain: 1, spare_gpus: 0}",
               "cluster.spares.gpus_per_domain=0", "job.gpus=4"};
  EXPECT_NEAR(Timeline({{20, "host", 0, 5}}, slow_gpus)["ledger.slowdown"], 0.05, 1e-9);
  EXPECT_NEAR(Timeline({{20, "domain", 0, 5}}, slow_gpus)["ledger.slowdown"], 0.375, 1e-9);
}

// The second replica is out from 10 to 32, and the first trains alone from 15. Only the second's
// platform has an NVLink switch, and so only it meets a class of those.
Timeline with_a_replica_out(const Settings& settings, std::vector<Hit> script = {}) {
  script.push_back({10, "domain", 1});
  return Timeline(script,
                  Settings{"platforms.clemente.nvlink_switches=0",
                           "platforms.switched={based_on: clemente, nvlink_switches: 1}",
                           "cluster.buildings=[{domains: 1}, {domains: 1, platform: switched}]",
                           "job.gpus=fill", "job.checkpoint.interval=10min",
                           "job.recovery.replica={gpus: 64, stall: 3min, rejoin: 20min, min: 1}"} +
                      settings);
}

// It straggles from 20, and halves the 68 minutes from 32.
TEST(ReplicaThatIsOut, SlowsNothingByAStraggler) {
  const Timeline run = with_a_replica_out(
      strikes_at(20, "nvlink_switch", "repair: 0s, straggler: {slowdown: 50%, found: 1y}"));
  EXPECT_EQ(run.ledger(), "productive 52.5, detect 2, restart 3, replica_out 8.5, slowdown 34");
}

// It throttles from 20 to 40, and halves the 8 minutes from 32.
TEST(ReplicaThatIsOut, SlowsNothingByThrottling) {
  const Timeline run = with_a_replica_out(
      {"cooling.air_assisted={slowdown: 50%, shutdown_after: 1h}"}, {{20, "cooling_unit", 1, 20}});
  EXPECT_EQ(run.ledger(), "productive 82.5, detect 2, restart 3, replica_out 8.5, slowdown 4");
}

// Found at 25, the fault only puts the replica's return off until 45. Never found, it spoils what
// comes after 32, and so not the checkpoint of minute 25, which holds 10 + 10 / 2 minutes.
TEST(ReplicaThatIsOut, CorruptsNothing) {
  EXPECT_EQ(with_a_replica_out(corruption_at(20, "nvlink_switch", "5min")).ledger(),
            "productive 80, detect 2, restart 3, replica_out 15");
  EXPECT_EQ(with_a_replica_out(corruption_at(20, "nvlink_switch", "1y")).ledger(),
            "productive 15, lost_work 71.5, detect 2, restart 3, replica_out 8.5");
}

// Half of the 36 hosts are the job's. Each has a fault in 36 hours while it is held, and none while
// it is idle, so 1,000 hours bring 500 faults. Bursts of 3 give that a deviation of 50, which is 11
// in the mean of 20 runs.
TEST(LaterFaultsOfABurst, KeepOffIdlePartsAndKeepTheRate) {
  const Result result = run_scenario(small_scenario(
      {"duration=1000h", "replications=20", "job.gpus=72", "cluster.spares.gpus_per_domain=36",
       "faults.classes.a={component: host, mtbf: 36h, repair: 0s, idle_factor: 0}",
       "faults.classes.a.burst={size: 3}"}));
  const CauseResult cause = result.causes().at(0);
  EXPECT_EQ(cause.strikes, cause.faults);
  EXPECT_NEAR(cause.faults, 500, 3 * 11);
}

// Bursts from the first 10 hours reach far beyond them, when both domains have the fix.
TEST(LaterFaultsOfABurst, KeepOffNewerFirmware) {
  const Timeline run(
      {},
      {"duration=100h", "warmup=0s", "job.gpus=64",
       "cluster={pod_domains: 1, spares: {domains: 1}}",
       "faults.classes.a={component: host, mtbf: 10h, repair: 0s, burst: {size: 3, within: 1000h}}",
       "maintenance.rollouts=[{at: 10h, pod_time: 1s, scale: 0}]"});
  const Minutes faults = run.times_of<observed::Fault>();
  ASSERT_FALSE(faults.empty());
  EXPECT_LT(faults.back(), run.times_of<observed::Repair>().back());
}

}  // namespace
}  // namespace racksim::testing

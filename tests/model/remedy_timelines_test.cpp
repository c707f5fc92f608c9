// Timelines of the repair shop, hidden faults and maintenance.
#include <gmock/gmock.h>

#include "support/strikes.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The domain fails at 10. The job waits from 12 until it is back, and then restarts.
TEST(Shop, AnAutomaticRepairComesBeforeTheManualOne) {
  const Timeline mended({{10, "domain", 0, 20}},
                        {"faults.shop.automatic={time: 5min, success: 100%}"});
  EXPECT_THAT(mended.times_of<observed::Repair>(), ElementsAre(15));
  EXPECT_EQ(mended.ledger(), "productive 75, lost_work 10, detect 2, waiting 3, restart 10");

  const Timeline passed_on({{10, "domain", 0, 20}},
                           {"faults.shop.automatic={time: 5min, success: 0%}"});
  EXPECT_EQ(passed_on.ledger(), "productive 55, lost_work 10, detect 2, waiting 23, restart 10");
}

// Both attempts end at 15. The one crew works until 35 and 55, and does not wait for the
// quarantine.
TEST(Shop, NeitherTheAttemptNorTheQuarantineNeedsACrew) {
  const Timeline run(
      {{10, "host", 16, 20}, {10, "host", 17, 20}},
      {"faults.shop={crews: 1, quarantine: 7min, automatic: {time: 5min, success: 0%}}"});
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(42, 62));
  EXPECT_NEAR(run["hosts_down_mean"], (32 + 52) / 100.0, 1e-9);
}

TEST(Shop, TheNetworksPartsGoStraightToACrewAndBack) {
  const Timeline run({{10, "optic", 0, 20}},
                     {"faults.shop={quarantine: 7min, automatic: {time: 5min, success: 100%}}"});
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(30));
}

// Host 16's repairs at 0 and 20 are too far apart, and host 17's does not count. The one at 30 is
// its second within 15 minutes, so it is replaced by 42. The new host starts with a clean record.
TEST(Shop, ARepeatOffenderIsReplaced) {
  const Timeline run({{0, "host", 16, 1},
                      {18, "host", 17, 1},
                      {20, "host", 16, 1},
                      {30, "host", 16, 1},
                      {44, "host", 16, 1}},
                     {"faults.shop.retire={faults: 2, within: 15min, replacement: 12min}"});
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(1, 19, 21, 42, 45));
}

// The warm spare stands in at once. The cold one is called at 40 and is there at 55, and the job
// restarts until 65. It had trained since 22.
TEST(ColdSpares, AreCalledInWhenTheWarmOnesAreGone) {
  const Timeline run({{10, "domain", 0, for_good}, {40, "domain", 1, for_good}},
                     {"cluster.spares={domains: 2, cold: {domains: 1, bring_in: 15min}}"});
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 0 leaves place 0", "at 10 domain 2 joins place 0",
                          "at 40 domain 1 leaves place 1", "at 55 domain 3 joins place 1"));
  EXPECT_EQ(run.ledger(), "productive 35, lost_work 28, detect 4, waiting 13, restart 20");
}

// Domain 0 is back at 30 and is set aside, so the second fault waits as long as the first.
TEST(ColdSpares, ARepairedDomainTakesThePlaceOfOneThatWasCalled) {
  const Timeline run({{10, "domain", 0, 20}, {50, "domain", 1, for_good}},
                     {"cluster.spares={domains: 1, cold: {bring_in: 15min}}"});
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 0 leaves place 0", "at 25 domain 2 joins place 0",
                          "at 50 domain 1 leaves place 1", "at 65 domain 0 joins place 1"));
  EXPECT_EQ(run["spare_domains_free_mean"], 0);
}

// From 10 to 60 the job does 25 minutes of work, and saves at 50. When the straggler is found it
// loses the 5 since, and restarts without a detection time.
TEST(Stragglers, SlowTheJobUntilTheyAreFound) {
  const Timeline run(
      {}, strikes_at(10, "building", "repair: 0s, straggler: {slowdown: 50%, found: 50min}"));
  EXPECT_THAT(run.times_of<observed::Onset>(), ElementsAre(10));
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(60));
  EXPECT_EQ(run.ledger(), "productive 60, lost_work 5, restart 10, slowdown 25");
  EXPECT_EQ(run.causes(), "a 40 in 1");
}

// Both domains straggle from 10, and the job halves its speed once.
TEST(Stragglers, DoNotAddUp) {
  const Timeline run({},
                     strikes_at(10, "domain", "repair: 0s, straggler: {slowdown: 50%, found: 1d}"));
  EXPECT_THAT(run.times_of<observed::Onset>(), ElementsAre(10, 10));
  EXPECT_EQ(run.ledger(), "productive 55, slowdown 45");
}

// The part is so old that it fails as the warm-up begins, and it is found at 20.
TEST(Stragglers, OneFromTheWarmUpCountsAsAFaultOfTheRun) {
  const Timeline run(
      {}, {"warmup=10min", "faults.classes.a={component: building, mtbf: 1000min, repair: 0s}",
           "faults.classes.a.lifetime={distribution: weibull, shape: 50, age: 1y}",
           "faults.classes.a.straggler={slowdown: 50%, found: 29min}"});
  EXPECT_EQ(run.ledger(), "productive 70, lost_work 10, restart 10, slowdown 10");
  EXPECT_EQ(run.result().causes().at(0).faults, 1);
}

const Settings corrupts_at_40 =
    strikes_at(40, "building", "repair: 0s, corruption: {found: 35min}");

// The checkpoint of 60 is tainted, so at 75 the job goes back to that of 30.
TEST(Corruption, RollsBackPastTheTaintedCheckpoints) {
  const Timeline run({}, corrupts_at_40);
  EXPECT_THAT(run.times_of<observed::RolledBack>(), ElementsAre(75));
  EXPECT_EQ(run.ledger(), "productive 45, lost_work 45, restart 10");
  EXPECT_EQ(run.causes(), "a 55 in 1");
}

// The checkpoint of 30 is durable only at 45, but was taken before the corruption.
TEST(Corruption, SparesACheckpointThatWasStillUploading) {
  EXPECT_EQ(Timeline({}, corrupts_at_40 + Settings{"job.checkpoint.persist=15min"}).ledger(),
            "productive 45, lost_work 45, restart 10");
}

// A fault at 42 ends that upload. The job starts anew at 54, and nothing clean is ever saved.
TEST(Corruption, GoesFurtherBackIfThatUploadIsLost) {
  const Timeline run({{42, "host", 0}}, corrupts_at_40 + Settings{"job.checkpoint.persist=15min"});
  EXPECT_EQ(run.ledger(), "productive 15, lost_work 63, detect 2, restart 20");
}

// The job leaves the corrupting domain at 50, so its copy in memory is whole at 75, but tainted.
TEST(Corruption, RollsBackPastTheCopiesInMemory) {
  const Timeline run(
      {}, strikes_at(40, "domain", "repair: 0s, idle_factor: 0, corruption: {found: 35min}") +
              Settings{"job.gpus=64", "cluster={pod_domains: 1, spares: {domains: 1}}",
                       "job.checkpoint.memory={interval: 1min, stall: 0s}",
                       "maintenance.rollouts=[{at: 50min, pod_time: 1d, stop: 0s}]"});
  EXPECT_THAT(run.times_of<observed::Onset>(), ElementsAre(40));
  EXPECT_EQ(run.ledger(), "productive 45, lost_work 45, restart 10");
}

// The restart ends at 77 and finds the checkpoint of 60 bad. A second one, until 87, reads that of
// 30. The fault at 88 reads it again.
TEST(BadCheckpoints, CostASecondRestartAndTheWorkSinceTheOneBefore) {
  const Timeline run({{65, "host", 0}, {88, "host", 0}},
                     {"duration=110min", "job.checkpoint.bad=100%"});
  EXPECT_THAT(run.times_of<observed::RolledBack>(), ElementsAre(77));
  EXPECT_EQ(run.ledger(), "productive 40, lost_work 36, detect 4, restart 30");
}

TEST(BadCheckpoints, DoNotTouchARestoreFromMemory) {
  const Timeline run({{65, "host", 0}},
                     {"job.checkpoint={bad: 100%, memory: {interval: 1min, stall: 0s}}"});
  EXPECT_EQ(run.ledger(), "productive 88, detect 2, restart 10");
}

TEST(PlannedStops, LoseNoWorkAndRecur) {
  const Timeline run({}, {"maintenance.stops=[{at: 15min, every: 40min, length: 8min}]"});
  EXPECT_THAT(run.starts_of(Activity::maintenance), ElementsAre(15, 55, 95));
  EXPECT_EQ(run.ledger(), "productive 79, maintenance 21");
  EXPECT_EQ(run["interruptions"], 0);
}

TEST(PlannedStops, ThatOverlapAreOne) {
  const Timeline run(
      {}, {"start=2026-03-31",
           "maintenance.stops=[{at: 2026-03-31, length: 20min}, {at: 10min, length: 15min}]"});
  EXPECT_EQ(run.ledger(), "productive 75, maintenance 25");
}

const Settings stop_from_40_to_60{"maintenance.stops=[{at: 40min, length: 20min}]"};

// The fault at 45 loses the work since 30, and the recovery ends at 57.
TEST(PlannedStops, AFaultInOneStillLosesWork) {
  EXPECT_EQ(Timeline({{45, "host", 0}}, stop_from_40_to_60).ledger(),
            "productive 70, lost_work 10, detect 2, restart 10, maintenance 8");
}

// The recovery runs from 35 to 47.
TEST(PlannedStops, BeginOnlyAfterARecoveryAndEndOnTime) {
  const Timeline run({{35, "host", 0}}, stop_from_40_to_60);
  EXPECT_THAT(run.starts_of(Activity::maintenance), ElementsAre(47));
  EXPECT_EQ(run.ledger(), "productive 70, lost_work 5, detect 2, restart 10, maintenance 13");
}

Settings rollout_with(int spare_domains, const std::string& keys = "") {
  return {
      "cluster.pod_domains=1", "cluster.spares.domains=" + std::to_string(spare_domains),
      "maintenance.rollouts=[{name: bios, at: 10min, pod_time: 20min, stop: 3min" + keys + "}]"};
}

// Each of the three pods is in the job when its turn comes.
TEST(Rollouts, GoPodByPodThroughTheSpares) {
  const Timeline run({}, rollout_with(1));
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 0 leaves place 0", "at 10 domain 2 joins place 0",
                          "at 30 domain 1 leaves place 1", "at 30 domain 0 joins place 1",
                          "at 50 domain 2 leaves place 0", "at 50 domain 1 joins place 0"));
  EXPECT_EQ(run.ledger(), "productive 91, maintenance 9");
  EXPECT_EQ(run.causes(), "bios 9 in 0");
  EXPECT_NEAR(run["rollout_hours"], 1, 1e-9);
}

// Pods that leave together share one stop.
TEST(Rollouts, TakeSeveralPodsAtOnceAsFarAsSparesAllow) {
  const Timeline two({}, rollout_with(2, ", pods_at_once: 2"));
  EXPECT_THAT(two.times_of<observed::Drain>(), ElementsAre(10, 10, 30, 30));
  EXPECT_EQ(two.ledger(), "productive 94, maintenance 6");
  EXPECT_THAT(Timeline({}, rollout_with(1, ", pods_at_once: 2")).times_of<observed::Drain>(),
              ElementsAre(10, 30, 50));
}

// The spare is out until 45. The roll-out looks again every 10 minutes, and outlasts the run.
TEST(Rollouts, WaitForASpare) {
  const Timeline run({{5, "domain", 2, 40}}, rollout_with(1));
  EXPECT_THAT(run.times_of<observed::Drain>(), ElementsAre(50, 70, 90));
  EXPECT_NEAR(run["rollout_hours"], 1.5, 1e-9);
}

// The job has nowhere to go from 10 to 50. Its restart at 30 is cut short at once.
TEST(Rollouts, WithoutSparesInterrupt) {
  const Timeline run({}, rollout_with(0));
  EXPECT_EQ(run.ledger(), "productive 40, lost_work 10, waiting 40, restart 10");
}

const Settings all_are_warned{"faults.prediction={recall: 100%, precision: 100%, stop: 3min}"};

// The job moves from host 0 to 16. Host 17 is idle, and leaves without a stop.
TEST(Warnings, AHostLeavesWithoutAnInterruption) {
  const Timeline run({{10, "host", 0, 20}, {50, "host", 17, 20}}, all_are_warned);
  EXPECT_THAT(run.times_of<observed::Fault>(), IsEmpty());
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(30, 70));
  EXPECT_EQ(run.causes(), "script 3 in 0, false_alarm 0 in 0");
  EXPECT_EQ(run.ledger(), "productive 97, maintenance 3");
}

// The domain has no spare host, so the job waits from 10 to 30.
TEST(Warnings, DoNotHelpWithoutASpare) {
  const Timeline run({{10, "host", 0, 20}},
                     all_are_warned + Settings{"job.gpus=144", "cluster.spares.gpus_per_domain=0"});
  EXPECT_EQ(run.ledger(), "productive 60, lost_work 10, waiting 20, restart 10");
}

TEST(Rollout, WarnsWhereTheSparesCannotCoverAPod) {
  const auto warns = [](const std::string& spares) {
    const Timeline run({}, {"maintenance.rollouts=[{at: 10min, pod_time: 5min}]",
                            "cluster.pod_domains=2", "cluster.spares.domains=" + spares});
    const std::vector<std::string> warnings = run.result().warnings();
    return !warnings.empty() && warnings.back().starts_with("A roll-out interrupts");
  };
  EXPECT_TRUE(warns("1"));
  EXPECT_FALSE(warns("2"));
}

}  // namespace
}  // namespace racksim::testing

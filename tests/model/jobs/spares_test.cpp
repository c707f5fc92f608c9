// Who gets a domain where several jobs want one.
#include <gtest/gtest.h>

#include "model/jobs/shared_run.hpp"

namespace racksim::testing {
namespace {

// The job on domain 1 loses it at 10, and that on domain 0 loses that at 15. Only domain 1 comes
// back, at 30. Its former holder has waited longer and does not get it: it loses 10 minutes,
// detects for 2 and waits for 88. The other loses 15, detects for 2, waits for 13, restarts for 10
// and trains from 40.
void expect_goes_first(const std::string& winner, const std::string& loser, const Settings& jobs) {
  const Timeline run({{10, "domain", 1, 20}, {15, "domain", 0, for_good}}, jobs);
  EXPECT_EQ(run.moves(), (Moves{"at 10 domain 1 leaves " + loser, "at 15 domain 0 leaves " + winner,
                                "at 30 domain 1 joins " + winner}));
  EXPECT_EQ(run.ledger(winner), "productive 60, lost_work 15, detect 2, waiting 13, restart 10");
  EXPECT_EQ(run.ledger(loser), "lost_work 10, detect 2, waiting 88");
}

TEST(Priority, TheHigherGetsTheDomainThatComesFree) {
  expect_goes_first("high", "low", fleet_of({{"low", ""}, {"high", "priority: 1"}}));
}

TEST(Priority, AmongEqualsTheJobWrittenFirstDoes) {
  expect_goes_first("zeta", "alpha", fleet_of({{"zeta", ""}, {"alpha", ""}}));
}

// The high one is without its domain from 10 to 40, and trains again from 50.
TEST(Priority, TakesNothingFromAJobThatDoesNotBorrow) {
  const Timeline run({{10, "domain", 0, 30}}, fleet_of({{"high", "priority: 9"}, {"low", ""}}));
  EXPECT_EQ(run.ledger("high"), "productive 50, lost_work 10, detect 2, waiting 28, restart 10");
  EXPECT_EQ(run.ledger("low"), "productive 100");
  EXPECT_DOUBLE_EQ(run["jobs.high.hardware_short_share"], 0.3);
  EXPECT_EQ(run["jobs.low.hardware_short_share"], 0);
  EXPECT_DOUBLE_EQ(run["hardware_short_share"], 0.3);
}

// Both are in pod 0. At 40 the large one loses the 10 minutes since its checkpoint and the small
// one all 40. The fleet's goodput is (3 x 78 + 48) / 4 of 100 minutes.
TEST(SharedFleet, OneFaultInterruptsEachJobThatItReaches) {
  const Timeline run({{40, "pod", 0}},
                     fleet_of({{"large", "gpus: 192"}, {"small", "checkpoint: {interval: 1h}"}}));
  EXPECT_EQ(run.ledger("large"), "productive 78, lost_work 10, detect 2, restart 10");
  EXPECT_EQ(run.ledger("small"), "productive 48, lost_work 40, detect 2, restart 10");
  EXPECT_DOUBLE_EQ(run["goodput"], 0.705);
  EXPECT_EQ(run["interruptions"], 2);
  EXPECT_EQ(run.result().causes().front().faults, 1);
  EXPECT_DOUBLE_EQ(run["jobs.small.mtbi_gpu_hours"], 64 * 100 / 60.0);
  EXPECT_DOUBLE_EQ(run["mtbi_gpu_hours"], 256 * 100 / 60.0 / 2);
}

// Split by size, the large job has the spares 3 and 4, and the small one on domain 2 has 5. It
// moves at 10 and trains from 22. At 50 it loses those 28 minutes with its second domain. In one
// pool it moves to 4 and trains from 62; in its own it waits to the end, while 4 is idle.
TEST(SharedFleet, APoolForEachJobLeavesOneWaitingBesideAnIdleSpare) {
  const std::vector<Hit> script{
      {10, "domain", 2, for_good}, {50, "domain", 3, for_good}, {50, "domain", 5, for_good}};
  const Settings jobs = fleet_of({{"large", "gpus: 128"}, {"small", ""}}, 3);
  const Timeline shared(script, jobs);
  EXPECT_EQ(shared.moves(), (Moves{"at 10 domain 2 leaves small", "at 10 domain 3 joins small",
                                   "at 50 domain 3 leaves small", "at 50 domain 4 joins small"}));
  EXPECT_EQ(shared.ledger("small"), "productive 38, lost_work 38, detect 4, restart 20");

  const Timeline split(script, jobs + Settings{"cluster.spares.shared=false"});
  EXPECT_EQ(split.moves(), (Moves{"at 10 domain 2 leaves small", "at 10 domain 5 joins small",
                                  "at 50 domain 5 leaves small"}));
  EXPECT_EQ(split.ledger("small"), "lost_work 38, detect 4, waiting 48, restart 10");
  EXPECT_EQ(split["cluster.gpus"], shared["cluster.gpus"]);
}

// Pod 0 is the domains of both jobs, and pod 1 their two spares.
Settings split_by_pods() {
  return fleet_of({{"first", ""}, {"second", ""}}, 2) +
         Settings{"cluster.pod_domains=2", "cluster.spares.shared=false"};
}

TEST(SharedFleet, AFaultAcrossPoolsIsMadeUpInEach) {
  EXPECT_EQ(Timeline({{10, "pod", 0, for_good}}, split_by_pods()).moves(),
            (Moves{"at 10 domain 0 leaves first", "at 10 domain 1 leaves second",
                   "at 10 domain 2 joins first", "at 10 domain 3 joins second"}));
}

// The second's spare is out until 30. Each job then moves off each pod, for a minute.
TEST(SharedFleet, ARollOutWaitsForTheSparesOfEachPool) {
  const Timeline run(
      {{0, "domain", 3, 30}},
      split_by_pods() + Settings{"duration=600min",
                                 "maintenance.rollouts=[{at: 10min, pod_time: 5min, stop: 1min}]"});
  EXPECT_EQ(run.ledger("second"), "productive 598, maintenance 2");
}

// The long job loses its domain at 10. The brief one is done at 20, and its domain serves from 30.
TEST(Release, TheDomainsOfAJobThatIsDoneBecomeSpares) {
  const std::vector<Hit> script{{10, "domain", 1, for_good}};
  const Settings jobs = fleet_of({{"brief", "work: 20min"}, {"long", ""}});
  const Timeline run(script, jobs);
  EXPECT_EQ(run.moves(), (Moves{"at 10 domain 1 leaves long", "at 20 domain 0 leaves brief",
                                "at 20 domain 0 joins long"}));
  EXPECT_EQ(run.times_of<observed::JobDone>(), Minutes{20});
  EXPECT_EQ(run.ledger("brief"), "productive 20");
  EXPECT_EQ(run.ledger("long"), "productive 70, lost_work 10, detect 2, waiting 8, restart 10");
  EXPECT_DOUBLE_EQ(run["jobs.brief.elapsed_hours"], 20 / 60.0);
  EXPECT_DOUBLE_EQ(run["goodput"], 90 / 120.0);

  const Timeline split(script, jobs + Settings{"cluster.spares.shared=false"});
  EXPECT_EQ(split.ledger("long"), "lost_work 10, detect 2, waiting 88");
}

TEST(Release, AFaultThereNoLongerStrikesTheJob) {
  const Timeline run({{30, "host", 0, 5}}, fleet_of({{"brief", "work: 20min"}, {"long", ""}}));
  EXPECT_EQ(run.strikes(), std::vector{false});
  EXPECT_EQ(run["interruptions"], 0);
}

TEST(Release, TheRunEndsWithTheLastWorkButWaitsForNoEndlessBorrower) {
  const Settings jobs =
      fleet_of({{"first", "work: 20min"}, {"second", "work: 45min"}, {"filler", on_notice}}, 1);
  EXPECT_EQ(Timeline({}, jobs).ledger("filler"), "productive 45");
  EXPECT_EQ(Timeline({}, jobs + Settings{"jobs.filler.work=1h"})["elapsed_hours"], 1);
}

// Each platform gets a building with a spare: 0 and 1 are Catalina's, 2 and 3 Clemente's.
TEST(JobPlatform, HasBuildingsAndSparesOfItsOwn) {
  const Timeline run({{10, "domain", 1, for_good}, {10, "domain", 0, for_good}},
                     fleet_of({{"old", "platform: catalina"}, {"new", ""}}, 1) +
                         Settings{"cluster.spares.pool=cluster"});
  EXPECT_EQ(run["cluster.buildings"], 2);
  EXPECT_EQ(run.ledger("old"), "lost_work 10, detect 2, waiting 88");
  EXPECT_DOUBLE_EQ(run["jobs.new.effective_gpus"], 64 * 1.075);
}

// Without the key, the first job would take the first building.
TEST(JobPlatform, PicksAmongGivenBuildings) {
  const Timeline run(
      {}, fleet_of({{"old", "platform: catalina"}, {"rest", "gpus: fill"}}) +
              Settings{"cluster.buildings=[{domains: 2}, {domains: 1, platform: catalina}]"});
  EXPECT_DOUBLE_EQ(run["jobs.old.effective_gpus"], 64);
  EXPECT_DOUBLE_EQ(run["jobs.rest.effective_gpus"], 128 * 1.075);
}

// It has the two spares of the first building from the start, and those of the second from 50,
// for which it restarts.
TEST(Borrower, ThatFillsGrowsIntoALaterBuilding) {
  const Timeline run(
      {}, fleet_of({{"owner", "gpus: fill"}, {"filler", "gpus: fill, borrows: {}"}}, 2) +
              Settings{"cluster.buildings=[{domains: 4}, {domains: 4, in_service: 50min}]"});
  EXPECT_DOUBLE_EQ(run["jobs.filler.goodput"], (50 + 2 * 40) / (50 + 2 * 50.0));
  EXPECT_DOUBLE_EQ(run["jobs.filler.ledger.maintenance"], 2 * 10 / (50 + 2 * 50.0));
}

// Of the two spares one is cold, and the first job has that one.
TEST(SeparatePools, SplitTheColdSparesToo) {
  const Timeline run(
      {{10, "domain", 0, for_good}, {10, "domain", 1, for_good}},
      fleet_of({{"first", ""}, {"second", ""}}, 2) +
          Settings{"cluster.spares={shared: false, cold: {domains: 1, bring_in: 20min}}"});
  EXPECT_EQ(run.ledger("first"), "productive 60, lost_work 10, detect 2, waiting 18, restart 10");
  EXPECT_EQ(run.ledger("second"), "productive 78, lost_work 10, detect 2, restart 10");
}

}  // namespace
}  // namespace racksim::testing

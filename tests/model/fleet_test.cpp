// Timelines of placement, spares, repair and ties. Timeline's header gives the scenario: domain d
// has hosts 18 d to 18 d + 17, and GPUs from 72 d.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(SpareHosts, FailWithoutInterrupting) {
  const Timeline run({{10, "host", 16, for_good}, {60, "host", 35, for_good}});
  EXPECT_THAT(run.strikes(), ElementsAre(false, false));
  EXPECT_EQ(run.ledger(), "productive 100");
  EXPECT_DOUBLE_EQ(run["hosts_down_mean"], 0.9 + 0.4);
  EXPECT_EQ(run["hosts_down_p99"], 2);
}

// Host 16 steps in at 10, and the job restarts all the same. It trains from 22, and loses those 28
// minutes to the fault in host 16.
TEST(SpareHosts, TheLowestStepsInAndTheJobIsInterrupted) {
  const Timeline run({{10, "host", 0, for_good}, {40, "host", 17}, {50, "host", 16}});
  EXPECT_THAT(run.strikes(), ElementsAre(true, false, true));
  EXPECT_EQ(run.ledger(), "productive 38, lost_work 38, detect 4, restart 20");
  EXPECT_THAT(run.moves(), IsEmpty());
}

// Host 0 is spare from 15, and as the lowest it replaces host 1 at 40.
TEST(SpareHosts, ARepairedHostBecomesSpare) {
  const Timeline run({{10, "host", 0, 5},
                      {30, "host", 0},
                      {40, "host", 1, for_good},
                      {60, "host", 17},
                      {70, "host", 0}});
  EXPECT_THAT(run.strikes(), ElementsAre(true, false, true, false, true));
}

// The third host leaves 60 of the 64 GPUs needed, until the first is repaired at 50. With twelve
// spare GPUs the slice is 60.
TEST(SpareHosts, ADomainLeavesWhenTheyRunOut) {
  const std::vector<Hit> script{{10, "host", 0, 40}, {10.5, "host", 1, 40}, {11, "host", 2, 40}};
  const Timeline run(script);
  EXPECT_THAT(run.moves(),
              ElementsAre("at 11 domain 0 leaves place 0", "at 50 domain 0 joins place 0"));
  EXPECT_EQ(run.ledger(), "productive 40, lost_work 10, detect 2, waiting 38, restart 10");
  EXPECT_EQ(run["spare_host_runouts"], 1);
  EXPECT_DOUBLE_EQ(run["hardware_short_share"], 0.39);
  EXPECT_EQ(Timeline(script, {"cluster.spares.gpus_per_domain=12"}).ledger(),
            "productive 78, lost_work 10, detect 2, restart 10");
}

// 96 GPUs use eight hosts of domain 1, which can so lose ten.
TEST(SpareHosts, WhatTheJobLeavesOfItsLastDomainIsSpare) {
  std::vector<Hit> script;
  for (int lost = 1; lost <= 11; ++lost)
    script.push_back({1.0 * lost, "host", 17 + lost, for_good});
  EXPECT_THAT(Timeline(script, {"job.gpus=96"}).moves(),
              ElementsAre("at 11 domain 1 leaves place 1"));
}

// GPU 1 shares host 0 with GPU 0. The four faults take out three hosts, or four GPUs.
TEST(SpareUnit, DecidesWhatAGpuFaultTakesOut) {
  const std::vector<Hit> script{{10, "gpu", 0, for_good},
                                {20, "gpu", 1, for_good},
                                {30, "gpu", 4, for_good},
                                {40, "gpu", 8, for_good}};
  const Timeline hosts(script);
  EXPECT_THAT(hosts.strikes(), ElementsAre(true, false, true, true));
  EXPECT_THAT(hosts.moves(), ElementsAre("at 40 domain 0 leaves place 0"));
  EXPECT_EQ(hosts["hosts_down_p99"], 3);
  const Timeline gpus(script, {"cluster.spares.unit=gpu"});
  EXPECT_THAT(gpus.strikes(), ElementsAre(true, true, true, true));
  EXPECT_THAT(gpus.moves(), IsEmpty());
  EXPECT_EQ(gpus["hosts_down_p99"], 0);
}

TEST(SpareUnit, TheLowestSpareGpuStepsIn) {
  const Timeline run({{10, "gpu", 5, for_good}, {30, "gpu", 65}, {40, "gpu", 64}},
                     {"cluster.spares.unit=gpu"});
  EXPECT_THAT(run.strikes(), ElementsAre(true, false, true));
}

// Switch tray 9 is the first of domain 1. That is spare from 40, and stays so.
TEST(SpareDomains, OneTakesThePlaceOfADomainWhoseSwitchFailed) {
  const std::vector<Hit> script{{10, "nvlink_switch", 9, 30}, {50, "domain", 1}};
  const Timeline run(script, {"cluster.spares.domains=1"});
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 1 leaves place 1", "at 10 domain 2 joins place 1"));
  EXPECT_EQ(run.ledger(), "productive 78, lost_work 10, detect 2, restart 10");
  EXPECT_DOUBLE_EQ(run["spare_domains_free_mean"], 0.7);
  EXPECT_EQ(run["spare_domains_free_min"], 0);
  EXPECT_EQ(run["domain_swaps"], 1);
  EXPECT_EQ(run["spare_host_runouts"], 0);
  EXPECT_DOUBLE_EQ(run["fleet_goodput"], 0.78 * 128 / 216);
  EXPECT_DOUBLE_EQ(Timeline(script)["ledger.waiting"], 0.28);
}

// Domain 2 is left with 60 GPUs: too few for place 0, and enough for the 32 of place 1.
TEST(SpareDomains, TheLowestThatWillDoIsTaken) {
  const Timeline run({{1, "host", 36, for_good},
                      {2, "host", 37, for_good},
                      {3, "host", 38, for_good},
                      {10, "domain", 0, for_good},
                      {20, "domain", 1, for_good}},
                     {"job.gpus=96", "cluster.spares.domains=3"});
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 0 leaves place 0", "at 10 domain 3 joins place 0",
                          "at 20 domain 1 leaves place 1", "at 20 domain 2 joins place 1"));
}

TEST(SpareDomains, EmptyPlacesAreFilledLowestFirst) {
  const Timeline run({{10, "domain", 1, 20}, {11, "domain", 0, for_good}});
  EXPECT_EQ(run.moves().back(), "at 30 domain 1 joins place 0");
}

const Settings two_buildings{"cluster.buildings=[{count: 2, domains: 3}]", "job.gpus=256",
                             "cluster.spares.domains=1"};

// The job starts on domains 0, 1, 3 and 4. Domain 5 is of use to building 0 only in one pool.
TEST(SpareDomains, ServeTheirPool) {
  const std::vector<Hit> script{{10, "domain", 0, 50}, {11, "domain", 1, 50}};
  const Timeline apart(script, two_buildings);
  EXPECT_THAT(apart.moves(),
              ElementsAre("at 10 domain 0 leaves place 0", "at 10 domain 2 joins place 0",
                          "at 11 domain 1 leaves place 1", "at 60 domain 0 joins place 1"));
  EXPECT_EQ(apart.ledger(), "productive 30, lost_work 10, detect 2, waiting 48, restart 10");
  const Timeline pooled(script, two_buildings + Settings{"cluster.spares.pool=cluster"});
  EXPECT_THAT(pooled.moves(),
              ElementsAre("at 10 domain 0 leaves place 0", "at 10 domain 2 joins place 0",
                          "at 11 domain 1 leaves place 1", "at 11 domain 5 joins place 1"));
  EXPECT_EQ(pooled.ledger(), "productive 78, lost_work 10, detect 2, restart 10");
}

// The pods are domains {0, 1}, {2}, {3, 4} and {5}.
TEST(Reach, PodsAreCountedAfreshInEachBuilding) {
  const Timeline run({{5, "pod", 1, for_good}, {10, "pod", 2, for_good}},
                     two_buildings + Settings{"cluster.pod_domains=2"});
  EXPECT_THAT(run.strikes(), ElementsAre(false, true));
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 3 leaves place 2", "at 10 domain 4 leaves place 3",
                          "at 10 domain 5 joins place 2"));
}

TEST(Reach, ABuildingTakesItsSparesWithIt) {
  const Timeline run({{10, "building", 1, 30}}, two_buildings);
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 3 leaves place 2", "at 10 domain 4 leaves place 3",
                          "at 40 domain 3 joins place 2", "at 40 domain 4 joins place 3"));
  EXPECT_EQ(run["interruptions"], 1);
}

const Settings packed{"job.recovery.replica={gpus: 16, stall: 3min, rejoin: 12min, min: 1}"};

// Hosts 4 and 7 are both of replica 1, which is out from 20 to 39. The seven others train 14
// minutes without it.
TEST(PackedReplicas, AHostFaultTakesOutOnlyItsOwn) {
  const Timeline run({{20, "host", 4, for_good}, {25, "host", 7, for_good}}, packed);
  EXPECT_EQ(run.ledger(), "productive 93.25, detect 2, restart 3, replica_out 1.75");
}

// The third host takes domain 0 away from all four of its replicas. The other four are
// half of the job, which trains again from 52.
TEST(PackedReplicas, ADomainThatLeavesTakesAllOfItsOwn) {
  const Timeline run(
      {{1, "host", 16, for_good}, {2, "host", 17, for_good}, {40, "host", 0, for_good}}, packed);
  EXPECT_EQ(run.ledger(), "productive 54, lost_work 10, detect 2, restart 10, replica_out 24");
  EXPECT_EQ(run["job_restarts"], 1);
}

// Replica r is on domains 3 r to 3 r + 2.
const Settings triples{"job.gpus=768", "job.recovery.replica={gpus: 192, rejoin: 12min, min: 1}"};

// Pod 0 takes all of replica 0 and one domain of replica 1. Replica 0 gets the two that replica 3
// has left and then the last of replica 1, and nothing of replica 2, which is whole.
TEST(Regrouping, TakesTheLastDomainOfTheHighestBrokenReplica) {
  const Timeline run({{10, "domain", 9, for_good}, {20, "pod", 0, for_good}}, triples);
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 9 leaves place 9", "at 20 domain 0 leaves place 0",
                          "at 20 domain 1 leaves place 1", "at 20 domain 2 leaves place 2",
                          "at 20 domain 3 leaves place 3", "at 20 domain 11 leaves place 11",
                          "at 20 domain 11 joins place 0", "at 20 domain 10 leaves place 10",
                          "at 20 domain 10 joins place 1", "at 20 domain 5 leaves place 5",
                          "at 20 domain 5 joins place 2"));
  EXPECT_EQ(run["domain_swaps"], 5);
}

// Replica 0 has its hardware at 30, and is back 12 later.
TEST(Regrouping, AnEmptyPlaceWaitsUntilAHigherReplicaBreaks) {
  const Timeline run({{10, "domain", 1, for_good}, {30, "domain", 8, for_good}}, triples);
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 1 leaves place 1", "at 30 domain 8 leaves place 8",
                          "at 30 domain 7 leaves place 7", "at 30 domain 7 joins place 1"));
  EXPECT_THAT(run.times_of<observed::ReplicaBack>(), ElementsAre(42));
}

TEST(Regrouping, StaysWithinThePool) {
  const std::vector<Hit> script{{10, "domain", 1, for_good}, {30, "domain", 8, for_good}};
  const Settings halves = triples + Settings{"cluster.buildings=[{count: 2, domains: 6}]"};
  EXPECT_EQ(Timeline(script, halves).moves().size(), 2U);
  EXPECT_EQ(Timeline(script, halves + Settings{"cluster.spares.pool=cluster"}).moves().back(),
            "at 30 domain 7 joins place 1");
}

// The middle building has domain 2 of replica 0 and domain 3 of replica 1.
TEST(Regrouping, TakesFromAReplicaThatIsBrokenInAnotherPool) {
  const Settings spanning =
      triples + Settings{"job.gpus=384", "cluster.buildings=[{count: 3, domains: 2}]"};
  for (const auto& [first, second] : {std::pair{2, 5}, std::pair{5, 2}}) {
    const Timeline run({{10, "domain", first, for_good}, {30, "domain", second, for_good}},
                       spanning);
    EXPECT_EQ(run.moves().back(), "at 30 domain 3 joins place 2");
    EXPECT_EQ(run["ledger.waiting"], 0);
  }
}

TEST(Repair, APartHitTwiceIsDownUntilBothEnd) {
  EXPECT_EQ(Timeline({{10, "domain", 0, 30}, {20, "domain", 0, 40}}).moves().back(),
            "at 60 domain 0 joins place 0");
  EXPECT_EQ(Timeline({{10, "domain", 0, 30}, {20, "domain", 0, 5}}).moves().back(),
            "at 40 domain 0 joins place 0");
  // A host and one of its GPUs are one host down, from 10 to 60.
  EXPECT_DOUBLE_EQ(Timeline({{10, "host", 0, 30}, {20, "gpu", 1, 40}})["hosts_down_mean"], 0.5);
}

TEST(Repair, ARepairedDomainStillLacksItsBrokenHosts) {
  const Timeline run(
      {{10, "domain", 0, 10}, {11, "host", 0, 30}, {12, "host", 1, 40}, {13, "host", 2, 50}});
  EXPECT_EQ(run.moves().back(), "at 41 domain 0 joins place 0");
}

// One crew takes them in the order of their faults, a spare host as any other. Of two crews, the
// first to be free takes the third repair at 16. The fault that takes nothing out needs none.
TEST(Repair, WaitsForACrew) {
  const std::vector<Hit> script{
      {10, "host", 17, 20}, {11, "domain", 0, 5}, {12, "domain", 1, 1}, {12, "host", 16, 0}};
  EXPECT_THAT(Timeline(script).times_of<observed::Repair>(), ElementsAre(13, 16, 30));
  EXPECT_THAT(Timeline(script, {"faults.shop.crews=2"}).times_of<observed::Repair>(),
              ElementsAre(16, 17, 30));
  const Timeline alone(script, {"faults.shop.crews=1"});
  EXPECT_THAT(alone.times_of<observed::Repair>(), ElementsAre(30, 35, 36));
  EXPECT_EQ(alone.ledger(), "productive 54, lost_work 11, detect 2, waiting 23, restart 10");
}

TEST(Ties, ACheckpointIsDurableBeforeAFaultAtThatInstant) {
  EXPECT_EQ(Timeline({{30, "host", 0}}).ledger(), "productive 88, detect 2, restart 10");
  EXPECT_EQ(Timeline({{35, "host", 0}}, {"job.checkpoint.persist=5min"}).ledger(),
            "productive 83, lost_work 5, detect 2, restart 10");
}

TEST(Ties, DetectionEndsBeforeAFaultAtThatInstant) {
  const Timeline run({{10, "host", 0}, {12, "host", 1}});
  EXPECT_EQ(run["interruptions"], 2);
  EXPECT_EQ(run.ledger(), "productive 76, lost_work 10, detect 4, restart 10");
}

TEST(Ties, WhatIsDueHappensBetweenTwoFaults) {
  const std::vector<Hit> script{{10, "host", 0}, {10, "host", 1}};
  EXPECT_EQ(Timeline(script)["interruptions"], 1);
  EXPECT_EQ(Timeline(script, {"job.recovery.detect=0s"})["interruptions"], 2);
}

// Host 0 is back just in time to replace host 2.
TEST(Ties, RepairsComeBeforeFaults) {
  const Timeline run({{10, "host", 0, 40}, {11, "host", 1, for_good}, {50, "host", 2, for_good}});
  EXPECT_THAT(run.strikes(), ElementsAre(true, true, true));
  EXPECT_THAT(run.moves(), IsEmpty());
}

TEST(Ties, RepairsEndInTheOrderOfTheirFaults) {
  EXPECT_THAT(Timeline({{10, "domain", 1, 30}, {20, "domain", 0, 20}}).moves(),
              ElementsAre("at 10 domain 1 leaves place 1", "at 20 domain 0 leaves place 0",
                          "at 40 domain 1 joins place 0", "at 40 domain 0 joins place 1"));
}

TEST(Ties, FaultsComeInScriptOrder) {
  const Timeline run(
      {{10, "domain", 1, for_good}, {10, "domain", 0, for_good}, {5, "host", 17, for_good}},
      {"cluster.spares.domains=1"});
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(5, 10, 10));
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 1 leaves place 1", "at 10 domain 2 joins place 1",
                          "at 10 domain 0 leaves place 0"));
}

// The first repair lets the restart begin with one replica. The other one rejoins.
TEST(Ties, WhatIsDueHappensBetweenTwoRepairs) {
  const Timeline run({{10, "domain", 0, 30}, {10, "domain", 1, 30}},
                     {"job.recovery.replica={gpus: 64, rejoin: 12min, min: 1}"});
  EXPECT_THAT(run.times_of<observed::ReplicaBack>(), ElementsAre(40, 52));
}

TEST(Ties, TheRunHasItsFirstInstantAndNotItsLast) {
  const Timeline run({{0, "host", 0}, {100, "host", 0}});
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(0));
  EXPECT_EQ(run.ledger(), "productive 88, detect 2, restart 10");
}

}  // namespace
}  // namespace racksim::testing

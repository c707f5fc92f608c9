// Transfers against plain arithmetic, with rates remembered from SimGrid and as whole flows in it.
#include <fmt/format.h>

#include "model/network/watched_run.hpp"

namespace racksim::testing {
namespace {

using Transfers = WatchedRun;

// 64 GPUs a domain. The checkpoint is taken at 100 s.
constexpr const char* one_hall = R"(
duration: 300s
replications: 1
cluster:
  spares: {domains: 0}
  buildings: [{domains: 4, distance: 100km}]
  storage: {bandwidth: 1TB/s}
job:
  gpus: fill
  step: 1s
  checkpoint: {interval: 100s, stall: 0s, size: 10TB}
  recovery: {detect: 0s, restart: 5s}
)";

TEST_P(Transfers, TenTerabytesOverOneASecondAndAHundredKilometres) {
  run(one_hall);
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 110.0005, few_ticks);
}

// 288 GPUs x 100 GB/s / 57.6 leave the building 0.5 TB/s.
TEST_P(Transfers, TheNarrowestLinkDecides) {
  run(one_hall, {"cluster.bag.oversubscription=57.6"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 120.0005, few_ticks);
  run(one_hall, {"cluster.bag.oversubscription=57.6", "platforms.clemente.scale_out=400Gb/s"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 140.0005, few_ticks);
}

TEST_P(Transfers, BuildingsWithoutADistanceTakeTheDefault) {
  run(one_hall, {"cluster.buildings.0.distance=null", "cluster.bag.distance=1000km"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 110.005, few_ticks);
}

// Each sends 5 TB. If the near one got more, the far one would end no sooner, but with a link of
// 0.5 TB/s of its own it could not make up for it, and would end later.
TEST_P(Transfers, NearAndFarFlowsShareALinkEvenly) {
  run(one_hall, {"cluster.buildings=[{domains: 4, distance: 2km}, {domains: 4, distance: 100km}]",
                 "cluster.bag.oversubscription=57.6", "platforms.clemente.scale_out=808Gb/s"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 110.0005, few_ticks);
}

TEST_P(Transfers, ARestoreComesOnTopOfTheRestart) {
  run(one_hall, {"faults.script=[{at: 150s, component: host, index: 0, repair: 0s}]"});
  EXPECT_NEAR(resumed_after(150), 165.0005, few_ticks);
}

// Two halls of one replica each, whose links carry 1 TB/s. Storage is no limit.
constexpr const char* replica_halls = R"(
duration: 300s
replications: 1
cluster:
  spares: {domains: 0}
  buildings: [{count: 2, domains: 1, distance: 0km}]
  bag: {oversubscription: 7.2}
  storage: {bandwidth: 100TB/s}
faults:
  script: [{at: 50s, component: host, index: 0, repair: 0s}]
job:
  gpus: fill
  step: 1s
  checkpoint: {interval: 100s, stall: 0s, size: 20TB}
  recovery:
    detect: 0s
    replica: {gpus: 64, stall: 0s, rejoin: 10s, state: 4TB}
)";

TEST_P(Transfers, StateComesOnTopOfTheRejoin) {
  run(replica_halls);
  EXPECT_NEAR(first<observed::ReplicaBack>(), 64, few_ticks);
  run(replica_halls, {"job.recovery.replica.state=null"});  // The checkpoint's 20 TB.
  EXPECT_NEAR(first<observed::ReplicaBack>(), 80, few_ticks);
}

// Within a building only the replica's own 64 x 100 GB/s are a limit.
TEST_P(Transfers, StateComesFromTheOwnBuildingIfAReplicaIsLiveThere) {
  run(replica_halls, {"cluster.buildings.0.domains=2", "fabrics.nsf.efficiency=100%"});
  EXPECT_NEAR(first<observed::ReplicaBack>(), 60.625, few_ticks);
}

// The upload starts at 100 with 10 TB from each hall. From 104 the second hall's link also carries
// 4 TB of state, at half the rate each until 112. Its last 2 TB of upload then take until 114.
TEST_P(Transfers, StateSlowsAnUploadUnderWay) {
  run(replica_halls, {"job.recovery.replica.rejoin=54s"});
  EXPECT_NEAR(first<observed::ReplicaBack>(), 112, few_ticks);
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 114, few_ticks);
  EXPECT_NEAR(first<observed::CheckpointDurable>(200), 210, few_ticks);
}

// The state flows from 98, so 2 TB are left at 100 and take until 104. The upload has 8 TB left.
TEST_P(Transfers, AnUploadSlowsStateUnderWay) {
  run(replica_halls, {"job.recovery.replica.rejoin=48s"});
  EXPECT_NEAR(first<observed::ReplicaBack>(), 104, few_ticks);
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 112, few_ticks);
}

// A second fault at 106 calls the state off, after it cost the upload 1 TB.
TEST_P(Transfers, ACancelledTransferFreesItsLinks) {
  run(replica_halls, {"job.recovery.replica.rejoin=54s",
                      "faults.script=[{at: 50s, component: host, index: 0, repair: 0s},"
                      " {at: 106s, component: host, index: 0, repair: 0s}]"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 111, few_ticks);
  EXPECT_NEAR(first<observed::ReplicaBack>(), 164, few_ticks);
}

// The hall's own link of 1 TB/s is the only limit, and has 10 ports.
const Settings own_link = {"cluster.buildings.0.name=hall", "cluster.buildings.0.bandwidth=1TB/s",
                           "cluster.storage.bandwidth=100TB/s"};

Settings planes_lost(int count, const std::string& at, const std::string& repair) {
  std::string script;
  for (int plane = 0; plane < count; ++plane) {
    script += fmt::format("{{at: {}, component: bag_plane, of: hall, index: {}, repair: {}}},", at,
                          plane, repair);
  }
  return own_link + Settings{"faults.script=[" + script + "]"};
}

TEST_P(Transfers, HalfThePlanesLostHalveTheCapacity) {
  const Result result = run(one_hall, planes_lost(4, "50s", "1h"));
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 120.0005, few_ticks);
  EXPECT_EQ(mean(result, "interruptions"), 0);
}

TEST_P(Transfers, APlaneIsItsShareOfTheLink) {
  const Settings one_of_five = planes_lost(1, "50s", "1h") + Settings{"cluster.bag.planes=5"};
  run(one_hall, one_of_five);
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 112.5005, few_ticks);
  run(one_hall, one_of_five + Settings{"cluster.buildings.0.planes=2"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 120.0005, few_ticks);
}

// The hall's fabric has 2 x 3 x 288 = 1,728 optics, and its link's come next.
TEST_P(Transfers, AnOpticOfALinkIsOneOfItsPorts) {
  const auto lose = [&](int index) {
    run(one_hall, own_link + Settings{fmt::format("faults.script=[{{at: 50s, component: optic, "
                                                  "of: hall, index: {}, repair: 1h}}]",
                                                  index)});
    return first<observed::CheckpointDurable>();
  };
  EXPECT_NEAR(lose(1727), 110.0005, few_ticks);
  EXPECT_NEAR(lose(1728), 100.0005 + 10 / 0.9, few_ticks);
}

// 4 TB are sent by 104, and the other 6 TB take 12 s.
TEST_P(Transfers, AFaultDuringATransferDelaysItsEnd) {
  run(one_hall, planes_lost(4, "104s", "1h"));
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 116.0005, few_ticks);
}

// 3 TB are sent by 106, and the other 7 TB take 7 s.
TEST_P(Transfers, ARepairDuringATransferBringsItsEndForward) {
  run(one_hall, planes_lost(4, "50s", "56s"));
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 113.0005, few_ticks);
}

// Four seconds at half the rate cost two.
TEST_P(Transfers, AFaultAndItsRepairWithinOneTransfer) {
  run(one_hall, planes_lost(4, "102s", "4s"));
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 112.0005, few_ticks);
  EXPECT_NEAR(first<observed::CheckpointDurable>(200), 210.0005, few_ticks);
}

// The restore starts at 155, and has 8 TB left at 157.
TEST_P(Transfers, AFaultDuringARestoreDelaysTraining) {
  run(one_hall, own_link + Settings{"cluster.bag.planes=2",
                                    "faults.script=[{at: 150s, component: host, index: 0, "
                                    "repair: 0s}, {at: 157s, component: bag_plane, of: hall, "
                                    "repair: 1h}]"});
  EXPECT_NEAR(resumed_after(150), 173.0005, few_ticks);
}

// From the hall at b, storage is 100 km away at 1 TB/s, or over c 600 km away at 0.5 TB/s.
Settings triangle(const std::string& fault) {
  return {"cluster.buildings=[{domains: 4, distance: 0km, hub: b}]", "cluster.bag.hubs=[a, b, c]",
          ("cluster.bag.links=[{name: direct, from: a, to: b, bandwidth: 1TB/s, distance: 100km,"
           " planes: 2}, {from: a, to: c, bandwidth: 0.5TB/s, distance: 200km},"
           " {from: c, to: b, bandwidth: 2TB/s, distance: 400km}]"),
          "cluster.storage.bandwidth=100TB/s", "faults.script=[{" + fault + "}]"};
}

TEST_P(Transfers, ACutLinkSendsTheRestOverTheLongerPath) {
  const Result result =
      run(one_hall, triangle("at: 104s, component: bag_link, of: direct, repair: 1h"));
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 116.003, few_ticks);
  EXPECT_NEAR(first<observed::CheckpointDurable>(200), 220.003, few_ticks);
  EXPECT_EQ(mean(result, "interruptions"), 0);
}

TEST_P(Transfers, ARepairedLinkTakesItsTrafficBack) {
  run(one_hall, triangle("at: 50s, component: bag_link, of: direct, repair: 56s"));
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 113.0005, few_ticks);
}

TEST_P(Transfers, ADegradedLinkKeepsItsTraffic) {
  run(one_hall, triangle("at: 104s, component: bag_plane, of: direct, repair: 1h"));
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 116.0005, few_ticks);
}

TEST_P(Transfers, AFaultOfTheStandbyPathChangesNothing) {
  for (const std::string part : {"component: hub, of: c", "component: bag_link, of: c-b"}) {
    const Result result = run(one_hall, triangle("at: 104s, repair: 1h, rerouted: false, " + part));
    EXPECT_EQ(first<observed::Fault>(), 104);
    EXPECT_NEAR(first<observed::CheckpointDurable>(), 110.0005, few_ticks);
    EXPECT_EQ(mean(result, "interruptions"), 0);
  }
}

TEST_P(Transfers, ACutThatIsNotReroutedAlsoInterrupts) {
  run(one_hall, triangle("at: 150s, component: bag_link, of: direct, repair: 1h, rerouted: false"));
  EXPECT_EQ(first<observed::Interruption>(), 150);
  EXPECT_NEAR(resumed_after(150), 175.003, few_ticks);
}

// The job moves at 10 s, to a hall whose link carries half of what storage could take.
TEST_P(Transfers, FollowAJobThatMovesToAnotherBuilding) {
  run(one_hall, {"cluster.buildings=[{domains: 4}, {domains: 4, bandwidth: 0.5TB/s}]",
                 "cluster.bag.distance=0km", "cluster.spares={pool: cluster, domains: 4}",
                 "faults.script=[{at: 10s, component: building, index: 0, repair: 1h}]"});
  EXPECT_NEAR(resumed_after(10), 35, few_ticks);
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 155, few_ticks);
}

// Both halls together would upload the 10 TB in 5 s.
TEST_P(Transfers, ABuildingInWhichTheJobHoldsNothingCarriesNothing) {
  const Settings halves{"cluster.buildings=[{count: 2, domains: 1, bandwidth: 1TB/s}]",
                        "cluster.bag.distance=0km", "cluster.storage.bandwidth=100TB/s",
                        "job.recovery.replica={gpus: 64, stall: 0s, min: 1}"};
  run(one_hall, halves);
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 105, few_ticks);
  run(one_hall,
      halves + Settings{"faults.script=[{at: 10s, component: domain, index: 1, repair: 1h}]"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 110, few_ticks);
}

TEST_P(Transfers, AFaultOfTheDetourInUseInterrupts) {
  run(one_hall, triangle("at: 50s, component: bag_link, of: direct, repair: 1h}, "
                         "{at: 150s, component: bag_plane, of: c-b, repair: 1h, rerouted: false"));
  EXPECT_EQ(first<observed::Interruption>(), 150);
}

INSTANTIATE_TEST_SUITE_P(Network, Transfers, ::testing::Bool(), WatchedRun::name);

}  // namespace
}  // namespace racksim::testing

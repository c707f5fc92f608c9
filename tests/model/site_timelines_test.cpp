// Timelines of network faults, storage outages, mixed platforms and new buildings. Timeline's
// header gives the scenario, which runs here on one domain in each of two halls.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const std::string trunk =
    "cluster.bag.links=[{name: trunk, from: east, to: west, bandwidth: 1GB/s, distance: 0km, "
    "planes: 3}]";
const Settings two_halls{
    "platforms={slow: {based_on: clemente, speed: 1}, fast: {based_on: clemente, speed: 3}}",
    "cluster.platform=slow",
    "cluster.bag={distance: 0km, hubs: [east, west]}",
    trunk,
    "cluster.buildings=[{name: near, domains: 1}, {name: far, domains: 1, hub: west}]",
    "job.gpus=fill"};
const Settings detour{
    "cluster.bag.hubs=[east, west, north]",
    "cluster.bag.links=[{name: trunk, from: east, to: west, bandwidth: 1GB/s, distance: 0km}, "
    "{name: detour, from: east, to: north, bandwidth: 1GB/s, distance: 0km}, "
    "{from: north, to: west, bandwidth: 1GB/s, distance: 0km}]"};
const Settings replicas{"job.recovery.replica={gpus: 64, stall: 3min, rejoin: 12min, min: 1}"};
const Settings mixed{"cluster.buildings.1.platform=fast"};
const Settings balanced = mixed + Settings{"job.balance=speed"};
const Settings late{"cluster.buildings.1.in_service=40min"};

// Compute is 6 x 1e10 x 1.28e8 / (128 x 1e15) = 60 s, and 20 GB over the trunk add 20 s.
const Settings modelled{
    "job.step=null",
    "job.model={parameters: 1e10, tokens_per_step: 1.28e8, gpus: 64, overlap: 0%, buckets: 1}"};

// Either way an upload takes 5 minutes.
const Settings timed{"job.checkpoint.persist=5min"};
const Settings sized{"job.checkpoint.persist=null", "job.checkpoint.size=300GB",
                     "cluster.storage.bandwidth=1GB/s"};

Timeline in_halls(const std::vector<Hit>& script, const Settings& more = {}) {
  return Timeline(script, two_halls + more);
}

// Back to minute 30. The job waits from 42 to 60, and trains from 70.
TEST(CutOff, ABuildingIsOutUntilAPathIsBack) {
  for (const Hit& cut : {Hit{40, "bag_link", 0, 20, "of: trunk"},
                         Hit{40, "bag_link", 0, 20, "of: far"}, Hit{40, "hub", 1, 20}}) {
    const Timeline run = in_halls({cut});
    EXPECT_THAT(run.moves(),
                ElementsAre("at 40 domain 1 leaves place 1", "at 60 domain 1 joins place 1"));
    EXPECT_EQ(run.ledger(), "productive 60, lost_work 10, detect 2, waiting 18, restart 10");
    EXPECT_EQ(run.causes(), "script 40 in 1");
  }
}

TEST(CutOff, ASecondPathKeepsItIn) {
  const Timeline run = in_halls({{40, "bag_link", 0, 20, "of: trunk"}}, detour);
  EXPECT_THAT(run.strikes(), ElementsAre(false));
  EXPECT_EQ(run.ledger(), "productive 100");
}

// Both paths are down from 50 to 60.
TEST(CutOff, EitherPathBringsItBack) {
  const Timeline run = in_halls(
      {{40, "bag_link", 0, for_good, "of: trunk"}, {50, "bag_link", 0, 10, "of: detour"}}, detour);
  EXPECT_THAT(run.times_of<observed::BuildingOut>(), ElementsAre(50));
  EXPECT_THAT(run.times_of<observed::BuildingIn>(), ElementsAre(60));
  EXPECT_EQ(run.ledger(), "productive 60, lost_work 20, detect 2, waiting 8, restart 10");
}

// The near replica trains alone from 45, and the far one is back at 60 + 12.
TEST(CutOff, ReplicasElsewhereTrainOn) {
  EXPECT_EQ(in_halls({{40, "bag_link", 0, 20, "of: trunk"}}, replicas).ledger(),
            "productive 81.5, detect 2, restart 3, replica_out 13.5");
}

TEST(CutOff, ForNoTimeInterruptsAndTakesNothingOut) {
  const Timeline run = in_halls({{40, "bag_link", 0, 0, "of: trunk"}});
  EXPECT_THAT(run.moves(), IsEmpty());
  EXPECT_EQ(run.ledger(), "productive 78, lost_work 10, detect 2, restart 10");
}

TEST(NetworkFault, InterruptsOnlyIfNotReroutedAndTakesNothingOut) {
  for (const char* component : {"optic", "fabric_switch", "bag_plane"}) {
    SCOPED_TRACE(component);
    const Timeline rerouted = in_halls({{40, component, 0, for_good, "of: far"}});
    EXPECT_THAT(rerouted.strikes(), ElementsAre(false));
    EXPECT_EQ(rerouted.ledger(), "productive 100");
    const Timeline run = in_halls({{40, component, 0, for_good, "of: far, rerouted: false"}});
    EXPECT_THAT(run.moves(), IsEmpty());
    EXPECT_EQ(run.ledger(), "productive 78, lost_work 10, detect 2, restart 10");
  }
}

// The upload from 30 has 3 minutes left at 32, and goes on at 42.
TEST(StorageOutage, DelaysAnUpload) {
  for (const Settings& upload : {timed, sized}) {
    const Timeline run = in_halls({{32, "storage", 0, 10}}, upload);
    EXPECT_THAT(run.times_of<observed::CheckpointDurable>(), ElementsAre(45, 65, 95));
    EXPECT_EQ(run.ledger(), "productive 100");
  }
}

// The next checkpoint is due at 60, and waits for that upload until 72 + 3.
TEST(StorageOutage, StopsTrainingOnceTheNextCheckpointIsDue) {
  for (const Settings& upload : {timed, sized}) {
    const Timeline run = in_halls({{32, "storage", 0, 40}}, upload);
    EXPECT_THAT(run.times_of<observed::CheckpointDurable>(), ElementsAre(75, 80));
    EXPECT_EQ(run.ledger(), "productive 85, checkpoint 15");
  }
}

// The restart is over at 52 and storage is back at 65. Reading a size takes 5 minutes more.
TEST(StorageOutage, DelaysARestore) {
  const std::vector<Hit> script{{40, "host", 0}, {45, "storage", 0, 20}};
  EXPECT_EQ(in_halls(script, timed).ledger(), "productive 65, lost_work 10, detect 2, restart 23");
  EXPECT_EQ(in_halls(script, sized).ledger(), "productive 60, lost_work 10, detect 2, restart 28");
}

// An hour of work at speed 1, on speeds of 1 and 3.
TEST(MixedPlatforms, RunAtTheSlowestPaceOrBalancedAtTheMean) {
  const Settings hour{"job.work=1h", "job.reference_platform=slow"};
  for (const Settings& recovery : {Settings{}, replicas}) {
    const Timeline even = in_halls({}, mixed + hour + recovery);
    EXPECT_DOUBLE_EQ(even["elapsed_hours"], 1);
    EXPECT_DOUBLE_EQ(even["effective_gpus"], 128);
    const Timeline by_speed = in_halls({}, balanced + hour + recovery);
    EXPECT_DOUBLE_EQ(by_speed["elapsed_hours"], 0.5);
    EXPECT_DOUBLE_EQ(by_speed["effective_gpus"], 256);
  }
}

// The other replica trains alone from 25 to 34. Host 18 is the fast hall's first.
TEST(MixedPlatforms, AReplicaThatIsOutCostsItsShareOfTheBatch) {
  EXPECT_EQ(in_halls({{20, "host", 18}}, mixed + replicas).ledger(),
            "productive 90.5, detect 2, restart 3, replica_out 4.5");
  EXPECT_EQ(in_halls({{20, "host", 0}}, balanced + replicas).ledger(),
            "productive 92.75, detect 2, restart 3, replica_out 2.25");
  EXPECT_EQ(in_halls({{20, "host", 18}}, balanced + replicas).ledger(),
            "productive 88.25, detect 2, restart 3, replica_out 6.75");
}

// Domain 3 is a spare all along, but a fast one.
TEST(MixedPlatforms, SparesReplaceOnlyTheirOwn) {
  const Timeline run =
      in_halls({{10, "domain", 0, for_good}, {40, "domain", 1, for_good}},
               mixed + Settings{"cluster.buildings.0.domains=2", "cluster.buildings.1.domains=2",
                                "cluster.spares={domains: 1, pool: cluster}"});
  EXPECT_THAT(run.moves(),
              ElementsAre("at 10 domain 0 leaves place 0", "at 10 domain 1 joins place 0",
                          "at 40 domain 1 leaves place 0"));
  EXPECT_THAT(run.starts_of(Activity::waiting), ElementsAre(42));
}

// Half of the job for 40 minutes, and all of it for 60.
TEST(Growth, ReplicasJoinAtOnce) {
  const Timeline run = in_halls({}, late + replicas);
  EXPECT_THAT(run.moves(), ElementsAre("at 40 domain 1 joins place 1"));
  EXPECT_EQ(run.ledger(), "productive 80");
  EXPECT_DOUBLE_EQ(run["goodput"], 1);
  EXPECT_DOUBLE_EQ(run["effective_gpus"], 0.8 * 128);
}

// It stops from 40 to 50, and keeps its work.
TEST(Growth, AJobWithoutReplicasStopsForARestart) {
  const Timeline run = in_halls({}, late);
  EXPECT_EQ(run.ledger(), "productive 70, maintenance 10");
  EXPECT_EQ(run["interruptions"], 0);
}

// Thirds of the job arrive at 40 and 45, so it stops until 55: for 5 minutes at 2/3, and 10 whole.
TEST(Growth, AFurtherBuildingStartsTheStopOver) {
  EXPECT_EQ(in_halls({}, {"cluster.buildings=[{domains: 1}, {domains: 1, in_service: 40min}, "
                          "{domains: 1, in_service: 45min}]"})
                .ledger(),
            "productive 58.3333, maintenance 13.3333");
}

TEST(Growth, ADateCountsFromTheStart) {
  const Timeline run = in_halls(
      {}, {"start=2026-02-28", "duration=2d", "cluster.buildings.1.in_service=2026-03-01"});
  EXPECT_THAT(run.starts_of(Activity::maintenance), ElementsAre(24 * 60));
}

// The job has 128 x 80 GPU-minutes and the fleet 144 x 80. Of the 80, the fault costs 9.5.
TEST(Growth, GpusCountFromTheirDate) {
  const Timeline run = in_halls({{70, "host", 0}}, late + replicas);
  EXPECT_DOUBLE_EQ(run["mtbi_gpu_hours"], 128 * 80 / 60.0);
  EXPECT_DOUBLE_EQ(run["goodput"], 70.5 / 80);
  EXPECT_DOUBLE_EQ(run["fleet_goodput"], 128 * 70.5 / (144 * 80));
}

// The slow hall has a quarter of the batch, but its 64 of 72 GPUs are busy all the same.
TEST(Growth, FleetGoodputCountsGpusWhateverTheirSpeed) {
  EXPECT_DOUBLE_EQ(in_halls({}, late + replicas + balanced)["fleet_goodput"], 64 / 72.0);
}

// The new replica has no hardware until 60. Half of the job falls back from 40 to 30.
TEST(Growth, IntoBrokenHardwareRestartsAJobThatIsLeftWithTooFewReplicas) {
  const std::vector<Hit> broken{{10, "domain", 1, 50}};
  for (const Settings& recovery :
       {Settings{}, replicas + Settings{"job.recovery.replica.min=100%"}}) {
    EXPECT_EQ(in_halls(broken, late + recovery).ledger(),
              "productive 45, lost_work 5, waiting 20, restart 10");
  }
  EXPECT_EQ(in_halls(broken, late + replicas).ledger(), "productive 64, replica_out 16");
}

// The far replica is out from 40 until 60 + 12.
TEST(Growth, IntoABuildingThatIsCutOffIsChargedToTheCut) {
  const Timeline run = in_halls({{10, "bag_link", 0, 50, "of: far, cause: cut"},
                                 {20, "bag_plane", 0, 50, "of: near, cause: plane"}},
                                late + replicas);
  EXPECT_EQ(run.causes(), "cut 16 in 0, plane 0 in 0");
}

TEST(Growth, AJobOfAGivenSizeWaits) {
  const Timeline run = in_halls({}, late + Settings{"job.gpus=128"});
  EXPECT_EQ(run.ledger(), "productive 60, waiting 40");
  EXPECT_EQ(run.causes(), "not_in_service 40 in 0");
}

// 30 steps of 80 s.
TEST(ModelledJob, EndsWithItsTokens) {
  const Timeline run = in_halls({}, modelled + Settings{"job.tokens=3.84e9"});
  EXPECT_EQ(run.ledger(), "productive 40");
  EXPECT_DOUBLE_EQ(run["tokens_per_second"], 1.28e8 / 80);
  EXPECT_THAT(in_halls({}, modelled + Settings{"job.tokens=1e12"}).result().warnings(),
              ::testing::Contains(HasSubstr("`job.tokens` was not done")));
}

// With one plane of three lost a step takes 90 s, which costs 1/9. With two, 120 s cost 1/3. Both
// are lost from 19 to 28, and one from 10 to 19 and from 28 to 55.
TEST(ModelledJob, SlowdownGoesToTheLatestFaultThatIsStillOpen) {
  const auto with_repairs = [](double first, double second) {
    return in_halls({{10, "bag_plane", 0, first, "of: trunk, cause: first"},
                     {19, "bag_plane", 1, second, "of: trunk, cause: second"},
                     {30, "storage", 0, 1, "cause: storage"}},
                    modelled);
  };
  EXPECT_EQ(with_repairs(45, 9).ledger(), "productive 93, slowdown 7");
  EXPECT_EQ(with_repairs(45, 9).causes(), "first 4 in 0, second 3 in 0, storage 0 in 0");
  EXPECT_EQ(with_repairs(18, 36).causes(), "first 1 in 0, second 6 in 0, storage 0 in 0");
}

TEST(SiteFault, NeedsNoIndex) {
  EXPECT_EQ(
      error_from("{job: {gpus: 64}, faults: {script: [{at: 1h, component: site, repair: 1h}]}}"),
      "");
}

}  // namespace
}  // namespace racksim::testing

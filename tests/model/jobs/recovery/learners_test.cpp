// Timelines of decoupled learners, and where they are put.
#include <gmock/gmock.h>

#include <set>

#include "support/strikes.hpp"

namespace racksim::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

// One domain each. The syncer's checkpoints are at 30, 60 and 90.
const Settings two_learners{"job.learners={count: 2, sync_every: 4}"};

// Only the first goes back, to its sync at 40, and is up at 55.
TEST(Learners, AFaultRestartsOnlyTheOneThatItReaches) {
  const Timeline run({{43, "host", 0}}, two_learners);
  EXPECT_EQ(run.ledger(), "productive 92.5, lost_work 1.5, detect 1, restart 5");
  EXPECT_EQ(run["uptime"], 1);
}

// The checkpoint at 30 holds the syncs at 28.
TEST(Learners, ThatAreAllLostAtOnceGoBackToTheSyncersCheckpoint) {
  const Timeline run({{43, "building", 0}}, two_learners);
  EXPECT_EQ(run.ledger(), "productive 73, lost_work 15, detect 2, restart 10");
  EXPECT_EQ(run.causes(), "script 27 in 1");
  EXPECT_NEAR(run["uptime"], 0.88, 1e-12);
}

TEST(Learners, ThatAreLostOneAfterTheOtherKeepTheirSyncs) {
  const Timeline run({{43, "host", 0}, {45, "host", 18}}, two_learners);
  EXPECT_EQ(run.ledger(), "productive 86, lost_work 2, detect 2, restart 10");
  EXPECT_NEAR(run["uptime"], 0.9, 1e-12);
}

// The second loses 2 minutes at 42, and both are back at the syncs of 28 after the site's fault.
TEST(Learners, OneThatIsAlreadyCutOffDoesNotSaveTheOthersWork) {
  const Timeline run({{42, "bag_link", 1, 20}, {43, "site", 0}},
                     two_learners + Settings{"cluster.buildings=[{domains: 1, count: 2}]"});
  EXPECT_NEAR(100 * run["ledger.lost_work"], (15 + 14) / 2.0, 1e-9);
}

// In turn, the first trains after half of a synchronous job's ramp, and the second after all of it.
TEST(Learners, ShareTheLimitOnTheirJobsRamp) {
  const auto waiting = [](const Settings& settings, const std::string& limit) {
    return Timeline({{43, "site", 0}},
                    settings + Settings{"cluster.buildings=[{domains: 1, count: 2}]",
                                        "power={ramp: {" + limit + "}}"})["ledger.waiting"];
  };
  EXPECT_GT(waiting({}, "site: 200W/s"), 0.01);
  EXPECT_NEAR(waiting(two_learners, "site: 200W/s"), 0.75 * waiting({}, "site: 200W/s"), 1e-9);
  EXPECT_NEAR(waiting(two_learners, "building: 200W/s"), waiting({}, "building: 200W/s"), 1e-9);
}

TEST(Learners, TheSyncersCheckpointCountsOnceItIsStored) {
  const auto lost = [](const std::vector<Hit>& script, const Settings& settings) {
    return 100 * Timeline(script, two_learners + settings)["ledger.lost_work"];
  };
  EXPECT_NEAR(lost({{43, "building", 0}}, {"job.checkpoint.persist=14min"}), 43, 1e-9);
  EXPECT_NEAR(lost({{43, "building", 0}}, {"job.checkpoint.persist=13min"}), 15, 1e-9);
  EXPECT_NEAR(lost({{25, "storage", 0, 20}, {43, "building", 0}}, {}), 43, 1e-9);
}

TEST(Learners, NeedStorageOnlyIfAllAreLost) {
  EXPECT_EQ(Timeline({{35, "storage", 0, 30}, {43, "host", 0}}, two_learners).ledger(),
            "productive 92.5, lost_work 1.5, detect 1, restart 5");
  EXPECT_EQ(Timeline({{35, "storage", 0, 30}, {43, "building", 0}}, two_learners).ledger(),
            "productive 63, lost_work 15, detect 2, restart 20");
}

TEST(Learners, WaitWhileTheyLackAQuorum) {
  const Timeline run({{43.5, "host", 0}}, two_learners + Settings{"job.learners.quorum=2"});
  EXPECT_EQ(run.ledger(), "productive 86.25, lost_work 1.75, detect 1, waiting 6, restart 5");
  EXPECT_EQ(run.causes(), "script 7.75 in 1, quorum 6 in 0");
}

// 50 minutes of both at 80% take 62.5, and the first learner loses 15.
TEST(Learners, ShareTheWorkAtTheirEfficiency) {
  const Timeline run({{43, "host", 0}},
                     two_learners + Settings{"job.work=50min", "job.learners.efficiency=80%"});
  EXPECT_NEAR(60 * run["elapsed_hours"], 62.5 + 7.5, 1e-6);
  EXPECT_NEAR(run["effective_gpus"], 0.8 * 128 * 1.075 * run["goodput"], 1e-6);
}

// In a synchronous job, the slower hall would set the pace of both.
TEST(Learners, OnDifferentPlatformsRunAtTheirOwnSpeeds) {
  const Timeline run(
      {}, two_learners + Settings{"cluster.buildings=[{domains: 1, platform: san-miguel}, "
                                  "{domains: 1, platform: catalina}]",
                                  "job.reference_platform=catalina"});
  EXPECT_NEAR(run["effective_gpus"], 64 * (1.56 + 1), 1e-3);
  EXPECT_EQ(run["goodput"], 1);
}

// Each sync is 2 GB, and a step takes 6 x 1e9 x 64e6 / (128 x 1e15 x 1.075) = 2.79 s.
const Settings learners_in_two_halls{
    "job.learners={count: 2, sync_every: 10}",
    "job.model={parameters: 1B, tokens_per_step: 64M, gpus: 64, gradient_bytes: 2}"};

TEST(Learners, AreSlowedByALinkThatCannotCarryTheirSyncs) {
  const auto with_link = [](const std::string& bandwidth) {
    return Timeline({}, learners_in_two_halls +
                            Settings{"cluster.buildings=[{domains: 1}, {domains: 1, bandwidth: " +
                                     bandwidth + "}]"});
  };
  EXPECT_EQ(with_link("100MB/s")["goodput"], 1);
  const Timeline narrow = with_link("20MB/s");
  const double period = 10 * to_seconds(narrow.result().plan->sole_job()->training.step);
  EXPECT_NEAR(narrow["goodput"], (1 + period / 100) / 2, 1e-6);
  EXPECT_THAT(narrow.causes(), ::testing::StartsWith("syncs "));
}

TEST(Learners, ShareALinkOnlyWithThoseThatTrain) {
  const Settings narrow =
      learners_in_two_halls +
      Settings{"cluster.buildings=[{domains: 2, bandwidth: 100MB/s}]", "job.recovery.restart=10h"};
  EXPECT_LT(Timeline({}, narrow)["goodput"], 0.8);
  EXPECT_NEAR(Timeline({{0, "host", 0}}, narrow)["goodput"], 0.5, 1e-6);
}

// Each learner has a building at either end of one link, and the first `down` never train.
double goodput_of_those_up(int learners, int down) {
  std::string buildings;
  std::vector<Hit> script;
  for (int learner = 0; learner < learners; ++learner) {
    buildings += "{domains: 1, hub: a}, {domains: 1, hub: b}, ";
    if (learner < down) script.push_back({0, "host", 36 * learner});
  }
  const Timeline run(
      script, learners_in_two_halls +
                  Settings{"cluster.buildings=[" + buildings + "]", "job.gpus=fill",
                           "cluster.bag.hubs=[a, b]",
                           "cluster.bag.links=[{from: a, to: b, bandwidth: 20GB/s, distance: 0km}]",
                           "job.learners.count=" + std::to_string(learners),
                           "job.model.tokens_per_step=" + std::to_string(64 * learners) + "M",
                           "job.model.overlap=0%", "job.recovery.restart=10h"});
  return run["goodput"] * learners / (learners - down);
}

TEST(Learners, MeetTheRingsOfThoseThatTrainToWithinATenth) {
  EXPECT_LT(goodput_of_those_up(12, 0), goodput_of_those_up(6, 0) - 0.005);
  EXPECT_NEAR(goodput_of_those_up(6, 1), goodput_of_those_up(5, 0), 1e-6);
  EXPECT_NEAR(goodput_of_those_up(12, 6), goodput_of_those_up(6, 0), 1e-6);
  EXPECT_NEAR(goodput_of_those_up(12, 1), goodput_of_those_up(12, 0), 1e-6);
}

TEST(Learners, OfSeveralJobsShareALink) {
  const std::string job =
      "{gpus: 128, learners: {count: 2, sync_every: 10}, "
      "model: {parameters: 1B, tokens_per_step: 64M, gpus: 64, gradient_bytes: 2}}";
  const Settings alone{"cluster.buildings=[{domains: 4, bandwidth: 100MB/s}]", "job=null",
                       "jobs.first=" + job};
  EXPECT_NEAR(Timeline({}, alone + Settings{"jobs.second=" + job})["goodput"],
              Timeline({}, alone)["goodput"] / 2, 1e-6);
}

// The second learner's syncs take 2 GB in each 27.9 s of the link, and the first's fetch the rest.
TEST(Learners, TheirSyncsSlowATransfer) {
  const Timeline run(
      {{43, "host", 0}},
      learners_in_two_halls + Settings{"cluster.buildings=[{domains: 2, bandwidth: 200MB/s}]"});
  const JobPlan& job = *run.result().plan->sole_job();
  const double left = 200e6 - 2e9 / (10 * to_seconds(job.training.step));
  EXPECT_NEAR(100 * run["ledger.restart"], (10 + job.given->state_bytes() / left / 60) / 2, 1e-4);
  EXPECT_EQ(run["ledger.slowdown"], 0);
}

// The fetch and the second learner get half of the link each, which is less than its syncs need.
TEST(Learners, TheirSyncsAreSlowedByATransfer) {
  const Timeline run(
      {{0, "host", 0}},
      learners_in_two_halls + Settings{"cluster.buildings=[{domains: 2, bandwidth: 100MB/s}]",
                                       "job.recovery.restart=1min", "job.recovery.detect=0s"});
  const JobPlan& job = *run.result().plan->sole_job();
  const double fetch = job.given->state_bytes() / 50e6 / 60;
  const double pace = 50e6 / (2e9 / (10 * to_seconds(job.training.step)));
  EXPECT_NEAR(100 * run["ledger.restart"], (1 + fetch) / 2, 1e-4);
  EXPECT_NEAR(100 * run["ledger.slowdown"], (1 - pace) * (fetch / 2 + 99 - fetch), 1e-3);
}

// The heavy job's syncs alone ask for more than either link has.
TEST(Learners, ThatFillALinkLeaveLightSendersAlone) {
  const auto beside_heavy = [](const std::string& keys) {
    return Timeline(
        {},
        {"cluster.buildings=[{name: a, domains: 2, bandwidth: 20MB/s}, {name: b, domains: 2, "
         "bandwidth: 20MB/s}]",
         "job=null",
         "jobs.heavy={gpus: 128, buildings: [a, b], learners: {count: 2, sync_every: 10}, model: "
         "{parameters: 1B, tokens_per_step: 64M, gpus: 64}}",
         "jobs.light={gpus: 128, buildings: [a, b], checkpoint: {interval: 1d}, " + keys + "}"});
  };
  const Timeline learners = beside_heavy(
      "learners: {count: 2, sync_every: 1000}, model: {parameters: 1B, tokens_per_step: 64M, gpus: "
      "64}");
  EXPECT_EQ(learners["jobs.light.goodput"], 1);
  EXPECT_LT(learners["jobs.heavy.goodput"], 0.3);
  EXPECT_GT(
      beside_heavy("model: {parameters: 1M, tokens_per_step: 64B, gpus: 64}")["jobs.light.goodput"],
      0.99);
}

// Each syncer alone stores its checkpoint of minute 30 by 40. Together they take until 50.
TEST(Learners, TheirSyncersShareTheStorage) {
  const std::string job =
      "{gpus: 128, step: 1min, learners: {count: 2, sync_every: 4}, "
      "checkpoint: {interval: 30min, size: 600GB}}";
  const Settings alone{"cluster.buildings=[{domains: 4}]", "cluster.storage.bandwidth=1GB/s",
                       "job=null", "jobs.first=" + job};
  const auto lost = [](double minute, const Settings& settings) {
    return 100 * Timeline({{minute, "site", 0}}, settings)["ledger.lost_work"];
  };
  const Settings both = alone + Settings{"jobs.second=" + job};
  EXPECT_NEAR(lost(43, alone), 43 - 28, 1e-6);
  EXPECT_NEAR(lost(43, both), 43, 1e-6);
  EXPECT_NEAR(lost(51, both), 51 - 28, 1e-6);
}

// Only the second learner has NVLink switches. It trains on corrupting ones from 41, and syncs
// at 44.
Timeline with_corruption(const std::string& found, const std::vector<Hit>& script = {}) {
  const std::string platform = "{gpus_per_host: 4, hosts_per_domain: 18, nvlink_switches: ";
  return Timeline(
      script,
      two_learners +
          strikes_at(41, "nvlink_switch", "repair: 0s, corruption: {found: " + found + "}") +
          Settings{"platforms.plain=" + platform + "0}", "platforms.switched=" + platform + "1}",
                   "cluster.buildings=[{domains: 1, platform: plain}, {domains: 1, platform: "
                   "switched}]"});
}

TEST(Learners, ACorruptionThatIsFoundBeforeTheNextSyncTakesBackOnlyItsOwn) {
  EXPECT_EQ(with_corruption("2min").ledger(), "productive 93.5, lost_work 1.5, restart 5");
}

// The syncer's checkpoint at 60 is corrupted, and that at 30 holds the syncs at 28.
TEST(Learners, ACorruptionThatWasSyncedTakesAllBackToTheLastCleanCheckpoint) {
  const Timeline run = with_corruption("20min");
  EXPECT_EQ(run.ledger(), "productive 57, lost_work 33, restart 10");
  EXPECT_EQ(run.causes(), "a 43 in 1");
  EXPECT_EQ(with_corruption("1y").ledger(), "productive 28, lost_work 72");
}

// The first learner restarts from the corrupted syncer at 45, and is up at 57.
TEST(Learners, ARestartDoesNotUndoACorruptionThatWasSynced) {
  EXPECT_EQ(with_corruption("20min", {{45, "host", 0}}).ledger(),
            "productive 57, lost_work 27, detect 1, restart 15");
}
TEST(Learners, AreDealtEvenlyOverTheBuildingsThatTheirJobNames) {
  const Plan plan(
      small_scenario({"cluster.buildings=[{name: a, domains: 10}, {name: b, domains: 10}]",
                      "job.gpus=512", "job.learners.count=4", "job.buildings=[a, b]"}));
  for (const Building& building : plan.layout.buildings) EXPECT_EQ(building.active_gpus, 256);
}

// The second size takes under a thousandth of the restart, and so is no transfer.
TEST(Learners, FetchTheSyncersStateOverBag) {
  const auto minutes_with = [](const std::string& size) {
    const Settings settings{"cluster.buildings=[{domains: 1}, {domains: 1, bandwidth: 1GB/s}]",
                            "job.checkpoint.size=" + size};
    return 200 * Timeline({{43, "host", 18}}, two_learners + settings)["ledger.restart"];
  };
  EXPECT_NEAR(minutes_with("240GB"), 10 + 4, 1e-5);
  EXPECT_NEAR(minutes_with("240MB"), 10 + 0.004, 1e-5);
}

// The second is cut off from 43 to 63, and then restarts.
TEST(Learners, OneThatIsCutOffLosesWhatItCouldNotSync) {
  const Timeline run({{43, "bag_link", 1, 20}},
                     two_learners + Settings{"cluster.buildings=[{domains: 1, count: 2}]"});
  EXPECT_EQ(run.ledger(), "productive 83.5, lost_work 1.5, detect 1, waiting 9, restart 5");
}

// The workers make a batch in 2 minutes, where the two learners could use one a minute.
TEST(Learners, ShareTheRolloutsOfReinforcementLearning) {
  const Timeline run({},
                     two_learners + Settings{"job.rl={workers: 1, worker_gpus: 64, batch: 2min}"});
  EXPECT_NEAR(run["rl.steps_per_hour"], 30, 1e-6);
}

std::vector<std::size_t> buildings_of_learners(const Settings& settings) {
  const Plan plan(small_scenario(settings));
  std::vector<std::size_t> counts;
  for (const Holding& holding : plan.layout.holdings) {
    std::set<BuildingId> used;
    for (const Place& place : holding.places) used.insert(place.home);
    counts.push_back(used.size());
    EXPECT_EQ(holding.gpus, plan.sole_job()->training.gpus / plan.layout.holdings.size());
  }
  return counts;
}

TEST(Learners, AreEachInTheFewestBuildings) {
  EXPECT_THAT(buildings_of_learners({"job.gpus=32640", "job.learners.count=3"}), Each(1));
  EXPECT_THAT(buildings_of_learners({"job.gpus=131072", "job.learners.count=4"}), Each(2));
  EXPECT_THAT(buildings_of_learners({"cluster.buildings=[{domains: 10, count: 5}]", "job.gpus=fill",
                                     "job.learners.count=4"}),
              ElementsAre(2, 2, 2, 2));
}

}  // namespace
}  // namespace racksim::testing

// Timelines of checkpoints, job restarts, replica recovery and their causes. Timeline's header
// gives the scenario.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;

TEST(Checkpoints, StallAfterEachIntervalAndPersistBesideTraining) {
  const Timeline run({}, {"job.checkpoint={stall: 1min, persist: 5min}"});
  EXPECT_THAT(run.times_of<observed::CheckpointTaken>(), ElementsAre(31, 62, 93));
  EXPECT_THAT(run.times_of<observed::CheckpointDurable>(), ElementsAre(36, 67, 98));
  EXPECT_EQ(run.ledger(), "productive 97, checkpoint 3");
}

TEST(Checkpoints, TheIntervalIsRoundedUpToWholeSteps) {
  EXPECT_THAT(Timeline({}, {"job.step=7min"}).times_of<observed::CheckpointTaken>(),
              ElementsAre(35, 70));
}

// The second falls due at 21, waits for the first until 36, and then stalls.
TEST(Checkpoints, OneUploadRunsAtATime) {
  const Timeline run({}, {"job.checkpoint={interval: 10min, stall: 1min, persist: 25min}"});
  EXPECT_THAT(run.times_of<observed::CheckpointTaken>(), ElementsAre(11, 37, 63, 89));
  EXPECT_EQ(run.ledger(), "productive 50, checkpoint 50");
}

// Back to time 0 from half a minute into the stall. Training resumes at 42.5, and stalls at 72.5.
TEST(JobRestart, DropsACheckpointThatIsStalling) {
  EXPECT_EQ(Timeline({{30.5, "host", 0}}, {"job.checkpoint.stall=1min"}).ledger(),
            "productive 56.5, lost_work 30, checkpoint 1.5, detect 2, restart 10");
}

// The upload from 60 would end at 65, within the detection. Training resumes at 76 from minute 30.
TEST(JobRestart, DropsAnUploadAtTheFault) {
  const Timeline run({{64, "host", 0}}, {"job.checkpoint.persist=5min"});
  EXPECT_THAT(run.times_of<observed::CheckpointDurable>(), ElementsAre(35));
  EXPECT_EQ(run.ledger(), "productive 54, lost_work 34, detect 2, restart 10");
}

TEST(JobRestart, TakesItsDetectAndRestart) {
  const Timeline run({{40, "host", 0}}, {"job.recovery={detect: 5min, restart: 7min}"});
  EXPECT_THAT(run.starts_of(Activity::restart), ElementsAre(45));
  EXPECT_THAT(run.times_of<observed::CheckpointTaken>(), ElementsAre(30, 82));
  EXPECT_EQ(run.ledger(), "productive 78, lost_work 10, detect 5, restart 7");
}

// The job holds 64 GPUs less for 20 minutes, and is struck three times.
TEST(JobRestart, FaultsDuringDetectionAndTheWaitJoinIt) {
  const Timeline run({{40, "domain", 0, 20}, {41, "host", 18}, {59, "host", 19}});
  EXPECT_EQ(run.ledger(), "productive 60, lost_work 10, detect 2, waiting 18, restart 10");
  EXPECT_EQ(run["interruptions"], 1);
  EXPECT_DOUBLE_EQ(run["mtbi_gpu_hours"], 128 * 100 / 60.0);
  EXPECT_DOUBLE_EQ(run["mtbf_gpu_hours"], (128 * 100 - 64 * 20) / 60.0 / 3);
  EXPECT_DOUBLE_EQ(run["interruptions_per_day_per_8k"], 14.4 * 8000 / 128);
}

// The first restart runs from 42 to 47, and the second from 49 to 59.
TEST(JobRestart, AFaultDuringItStartsAnother) {
  const Timeline run({{40, "host", 0}, {47, "host", 18}});
  EXPECT_EQ(run.ledger(), "productive 71, lost_work 10, detect 4, restart 15");
  EXPECT_EQ(run["job_restarts"], 2);
}

TEST(JobRestart, AScriptedFaultCanHaveItsOwnDetection) {
  EXPECT_EQ(Timeline({{40, "host", 0, 0, "detect: 9min"}}).ledger(),
            "productive 71, lost_work 10, detect 9, restart 10");
  // One that joins the interruption does not extend it.
  EXPECT_EQ(Timeline({{40, "host", 0}, {41, "host", 1, 0, "detect: 9min"}}).ledger(),
            "productive 78, lost_work 10, detect 2, restart 10");
}

// Replica r is on domain r, and pod 1 has replicas 2 and 3. Each minute without one costs 1/4.
const Settings four_replicas{"job.gpus=256", "cluster.pod_domains=2",
                             "job.recovery.replica={gpus: 64, stall: 3min, rejoin: 12min}"};

Timeline with_replicas(const std::vector<Hit>& script, const Settings& more = {}) {
  return Timeline(script, four_replicas + more);
}

// Detected at 22.5. The others train from 25.5, and it is back at 34.5.
TEST(ReplicaRecovery, TheOthersLoseAStepAndTrainOn) {
  const Timeline run = with_replicas({{20.5, "host", 0, for_good}});
  EXPECT_EQ(run.ledger(), "productive 92.25, lost_work 0.5, detect 2, restart 3, replica_out 2.25");
  EXPECT_EQ(run["replica_recoveries"], 1);
  EXPECT_EQ(run["job_restarts"], 0);
  // The interval counts steps, however many replicas take them.
  EXPECT_THAT(run.times_of<observed::CheckpointTaken>(), ElementsAre(35.5, 65.5, 95.5));
}

TEST(ReplicaRecovery, RejoinStartsAtTheLaterOfDetectionAndHardware) {
  EXPECT_THAT(with_replicas({{20, "domain", 0, 1}}).times_of<observed::ReplicaBack>(),
              ElementsAre(34));
  EXPECT_THAT(with_replicas({{20, "domain", 0, 20}}).times_of<observed::ReplicaBack>(),
              ElementsAre(52));
}

// It is back at 23.5, and the stall lasts until 27.5.
TEST(ReplicaRecovery, AReplicaComesBackWhileTheOthersAreStopped) {
  const Timeline run =
      with_replicas({{20.5, "host", 0}}, {"job.recovery.replica={stall: 5min, rejoin: 1min}"});
  EXPECT_THAT(run.times_of<observed::ReplicaBack>(), ElementsAre(23.5));
  EXPECT_EQ(run.ledger(), "productive 92.5, lost_work 0.5, detect 2, restart 5");
}

// It is back at 35, within the step from 34.5. The second fault so loses half a minute at 3/4 and
// a quarter at the full rate. Each replica misses 9.5 minutes of training.
TEST(ReplicaRecovery, AReplicaComesBackWithinAStep) {
  EXPECT_EQ(with_replicas({{20.5, "host", 0}, {35.25, "host", 18}},
                          {"job.recovery.replica.rejoin=12.5min"})
                .ledger(),
            "productive 84.125, lost_work 1.125, detect 4, restart 6, replica_out 4.75");
}

// 64 GPUs take in 85% of 6.4 TB/s, which is 652.8 TB in 2 minutes.
TEST(ReplicaRecovery, FetchingTheStateComesOnTopOfRejoin) {
  EXPECT_THAT(with_replicas({{20, "host", 0}}, {"job.recovery.replica.state=652.8TB"})
                  .times_of<observed::ReplicaBack>(),
              ElementsAre(36));
}

TEST(ReplicaRecovery, AnUploadGoesOn) {
  const Timeline run = with_replicas({{31.5, "host", 0}}, {"job.checkpoint.persist=4min"});
  EXPECT_EQ(run.times_of<observed::CheckpointDurable>().front(), 34);
}

// One minute of the stall from 30 is wasted, and it is taken again from 36. The replica is back at
// 45, and its share of the stall counts as a stall.
TEST(ReplicaRecovery, AnInterruptedStallIsTakenAgain) {
  const Timeline run = with_replicas({{31, "host", 0}}, {"job.checkpoint.stall=2min"});
  EXPECT_THAT(run.times_of<observed::CheckpointTaken>(), ElementsAre(38, 70));
  EXPECT_EQ(run.ledger(), "productive 88.25, checkpoint 5, detect 2, restart 3, replica_out 1.75");
}

// Back at 30 + 2 + 12, after the others have trained 18.5 minutes.
TEST(ReplicaRecovery, AFaultInAReplicaThatIsOutStartsItOver) {
  const Timeline run = with_replicas({{20.5, "host", 0}, {30, "host", 1}});
  EXPECT_EQ(run["interruptions"], 1);
  EXPECT_EQ(run.ledger(),
            "productive 89.875, lost_work 0.5, detect 2, restart 3, replica_out 4.625");
}

// The others train from 25.5 all the same.
TEST(ReplicaRecovery, ASecondReplicaDuringDetectionJoinsTheInterruption) {
  const Timeline run = with_replicas({{20.5, "host", 0}, {21.5, "host", 18}});
  EXPECT_EQ(run["interruptions"], 1);
  EXPECT_THAT(run.times_of<observed::ReplicaBack>(), ElementsAre(34.5, 35.5));
  EXPECT_EQ(run.ledger(), "productive 89.75, lost_work 0.5, detect 2, restart 3, replica_out 4.75");
}

// One minute into the stall. The others train from 28.5, and the two are back at 34.5 and 37.5.
TEST(ReplicaRecovery, ASecondReplicaDuringTheStallIsANewInterruption) {
  const Timeline run = with_replicas({{20.5, "host", 0}, {23.5, "host", 18}});
  EXPECT_EQ(run["replica_recoveries"], 2);
  EXPECT_EQ(run.ledger(), "productive 87.75, lost_work 0.5, detect 4, restart 4, replica_out 3.75");
}

TEST(ReplicaRecovery, AFaultInSeveralLiveReplicasRestartsTheJob) {
  const Timeline run = with_replicas({{40.5, "pod", 1}});
  EXPECT_EQ(run["job_restarts"], 1);
  EXPECT_EQ(run.ledger(), "productive 77.5, lost_work 10.5, detect 2, restart 10");
}

TEST(ReplicaRecovery, OnlyLiveReplicasCountAsSeveral) {
  const Timeline run = with_replicas({{20, "host", 36}, {30, "pod", 1}});
  EXPECT_EQ(run["replica_recoveries"], 2);
  EXPECT_THAT(run.times_of<observed::ReplicaBack>(), ElementsAre(44, 44));
}

TEST(ReplicaRecovery, FewerThanMinLeftRestartsTheJob) {
  const auto restarts = [](const Settings& min) {
    const Timeline run = with_replicas({{10, "host", 0}, {16, "host", 18}, {22, "host", 36}}, min);
    EXPECT_EQ(run["interruptions"], 3);
    return run["job_restarts"];
  };
  EXPECT_EQ(restarts({}), 1);
  EXPECT_EQ(restarts({"job.recovery.replica.min=1"}), 0);
  EXPECT_EQ(restarts({"job.recovery.replica.min=51%"}), 2);
  EXPECT_EQ(restarts({"job.recovery.replica.min=100%"}), 3);
}

TEST(ReplicaRecovery, TurnsIntoAJobRestartDuringDetectionWithoutExtendingIt) {
  const Timeline run = with_replicas({{40.5, "host", 0}, {41.5, "pod", 1}});
  EXPECT_EQ(run["job_restarts"], 1);
  EXPECT_EQ(run["replica_recoveries"], 0);
  EXPECT_EQ(run.ledger(), "productive 77.5, lost_work 10.5, detect 2, restart 10");
}

const std::vector<Hit> three_domains{
    {10, "domain", 0, 20}, {10, "domain", 1, 25}, {10, "domain", 2, 60}};

// Two replicas have hardware at 30, and train from 40. The others miss 7 and 42 minutes of that.
TEST(ReplicaRecovery, ARestartBeginsOnceMinHaveHardwareAndTheRestRejoin) {
  const Timeline run = with_replicas(three_domains);
  EXPECT_THAT(run.times_of<observed::ReplicaBack>(), ElementsAre(30, 47, 82));
  EXPECT_EQ(run.ledger(),
            "productive 47.75, lost_work 10, detect 2, waiting 18, restart 10, replica_out 12.25");
}

TEST(ReplicaRecovery, OnlyAReplicaBeingBroughtUpRestartsARestart) {
  std::vector<Hit> script = three_domains;
  script.push_back({37, "host", 18});
  const Timeline rejoining = with_replicas(script);
  EXPECT_EQ(rejoining["interruptions"], 1);
  EXPECT_THAT(rejoining.times_of<observed::ReplicaBack>(), ElementsAre(30, 51, 82));

  // The second restart, from 39, brings up replica 1 as well.
  script.back().index = 54;
  const Timeline brought_up = with_replicas(script);
  EXPECT_EQ(brought_up["job_restarts"], 2);
  EXPECT_THAT(brought_up.times_of<observed::ReplicaBack>(), ElementsAre(30, 39, 39, 82));
}

// Replica 1 would be detected at 71, but the restart begins at 22. It has its hardware at 31.
TEST(ReplicaRecovery, AllFaultsCountAsDetectedWhenARestartBegins) {
  const Timeline run =
      with_replicas({{10, "host", 0}, {11, "domain", 1, 20, "detect: 60min"}, {20, "pod", 1}});
  EXPECT_THAT(run.times_of<observed::ReplicaBack>(), ElementsAre(22, 22, 22, 43));
}

TEST(Work, EndsTheRunEarly) {
  const Timeline run({{80, "host", 0}}, {"job.work=50.5min", "job.checkpoint.stall=1min"});
  EXPECT_EQ(run.ledger(), "productive 50.5, checkpoint 1");
  EXPECT_DOUBLE_EQ(run["elapsed_hours"], 51.5 / 60);
  EXPECT_EQ(run["interruptions"], 0);
}

TEST(Work, CountsWhatIsKeptAtTheFullRate) {
  EXPECT_EQ(Timeline({{40, "host", 0}}, {"job.work=50min"}).ledger(),
            "productive 50, lost_work 10, detect 2, restart 10");
  EXPECT_THAT(with_replicas({{20.5, "host", 0}}, {"job.work=50min"}).times_of<observed::End>(),
              ElementsAre(57.75));
}

TEST(Work, IsDoneBeforeACheckpointOrAFaultAtThatInstant) {
  EXPECT_EQ(Timeline({{30, "host", 0}}, {"job.work=30min", "job.checkpoint.stall=1min"}).ledger(),
            "productive 30");
}

// At twice the speed a step takes 3.5 minutes, and the interval is nine of them.
TEST(ReferencePlatform, ScalesStepAndWorkAndNothingElse) {
  const Settings fast{"platforms.clemente.speed=3", "platforms.slow={based_on: h100, speed: 1.5}",
                      "job={step: 7min, work: 80min}", "job.checkpoint.stall=1min"};
  const Timeline as_given({}, fast);
  EXPECT_THAT(as_given.times_of<observed::CheckpointTaken>(), ElementsAre(36, 72));
  EXPECT_EQ(as_given.ledger(), "productive 80, checkpoint 2");
  const Timeline scaled({}, fast + Settings{"job.reference_platform=slow"});
  EXPECT_THAT(scaled.times_of<observed::CheckpointTaken>(), ElementsAre(32.5));
  EXPECT_EQ(scaled.ledger(), "productive 40, checkpoint 1");
  EXPECT_DOUBLE_EQ(scaled["effective_gpus"], 40.0 / 41 * 128 * 3);
}

// The fan costs 10 of work, 2 of detection and the 5 of its restart, and the pump the next 12.
TEST(Causes, AStopGoesToTheFaultThatBeganIt) {
  const Timeline run({{40, "host", 0, 0, "cause: fan"},
                      {41, "host", 1, 0, "cause: cable"},
                      {47, "host", 2, 0, "cause: pump"}});
  EXPECT_EQ(run.causes(), "fan 17 in 1, cable 0 in 0, pump 12 in 1");
}

TEST(Causes, AWaitGoesToTheFaultThatMadeHardwareShort) {
  const Timeline run({{40, "host", 0, 0, "cause: fan"},
                      {41, "domain", 1, 20, "cause: rack"},
                      {50, "host", 2, 0, "cause: cable"}});
  EXPECT_EQ(run.causes(), "fan 22 in 1, rack 19 in 0, cable 0 in 0");
}

// The fan has 5 of the stop and the 4 minutes until 29, and the cable the 14 until 43.
TEST(Causes, AnAbsenceGoesToTheReplicasLatestFault) {
  EXPECT_EQ(with_replicas({{20, "host", 0, 0, "cause: fan"}, {29, "host", 1, 0, "cause: cable"}})
                .causes(),
            "fan 6 in 1, cable 3.5 in 0");
}

// Replica 0 lacks domain 0 until 61 and is back at 73, whatever befalls its other domain.
TEST(Causes, AnAbsenceStaysWithTheFaultThatTookTheHardware) {
  EXPECT_EQ(
      with_replicas({{20, "domain", 0, 41, "cause: rack"}, {29, "host", 18, 0, "cause: cable"}},
                    {"job.recovery.replica.gpus=128"})
          .causes(),
      "rack 29 in 1, cable 0 in 0");
}

// The fan has its half step and a minute of detection. The pod has the rollback and the rest.
TEST(Causes, ARestartGoesToTheFaultThatMadeItOne) {
  EXPECT_EQ(with_replicas({{40.5, "host", 0, 0, "cause: fan"}, {41.5, "pod", 1, 0, "cause: pod"}})
                .causes(),
            "fan 1.5 in 1, pod 21 in 0");
}

}  // namespace
}  // namespace racksim::testing

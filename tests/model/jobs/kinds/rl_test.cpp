// Timelines of reinforcement learning.
#include "model/facility/powered_run.hpp"
#include "model/jobs/kinds/pool_run.hpp"
#include "support/mistakes.hpp"
#include "support/strikes.hpp"

namespace racksim::testing {
namespace {

// The trainer is on domain 0 and the four workers on domains 1 to 4, so the ledger has 500 minutes.
// Each side does one batch a minute, and the queue, which holds 5, starts empty. A lost worker is
// out for 2 + 3 + 1 minutes, and the trainer for 2 + 10.
constexpr const char* four_workers = R"(
duration: 100min
replications: 1
fabrics: {nsf: {efficiency: 100%}}
cluster: {platform: clemente, spares: {domains: 0}}
job:
  gpus: 64
  step: 1min
  checkpoint: {interval: 30min, stall: 0s, persist: 0s}
  recovery: {detect: 2min, restart: 10min}
  rl: {workers: 4, worker_gpus: 64, batch: 4min, rollout: 2min, staleness: 5, restart: 3min}
)";

PoolRun learn(const std::vector<Hit>& script, const Settings& settings = {}) {
  return {four_workers, script, settings};
}

TEST(Rl, MatchedSidesLoseNothing) {
  const PoolRun run = learn({});
  EXPECT_EQ(run.ledger(), "productive 500");
  EXPECT_DOUBLE_EQ(run["rl.steps_per_hour"], 60);
  EXPECT_EQ(run["rl.queue_mean"], 0);
  EXPECT_EQ(run["rl.queue_empty_share"], 0);
}

// Workers that make 2 batches a minute fill the queue by minute 5, and then two of them stand
// still: 190 minutes. A worker's 6 minutes out come from those, and the trainer loses nothing.
// The 5 batches that are left at the end took 10 minutes.
TEST(Rl, ALostWorkerCostsOnlyItsShareAndItsWorkInFlight) {
  EXPECT_EQ(learn({}, {"job.rl.batch=2min"}).ledger(), "productive 300, lost_work 10, waiting 190");
  const PoolRun run = learn({{10, "domain", 2}}, {"job.rl.batch=2min"});
  EXPECT_EQ(run.states_of(1), "detect 10, restart 12, redo 15, up 16");
  EXPECT_EQ(run.states_of(0), "");
  EXPECT_EQ(run.ledger(), "productive 300, lost_work 11, detect 2, waiting 184, restart 3");
  EXPECT_EQ(run.causes(), "queue_full 184, script 6, unused_batches 10");
  EXPECT_EQ(run["rl.trainer_goodput"], 1);
  EXPECT_DOUBLE_EQ(run["rl.worker_goodput"], 200.0 / 400);
  EXPECT_EQ(run["rl.workers_lost"], 1);
  EXPECT_EQ(run["interruptions"], 0);
}

// With an empty queue the trainer runs at 3/4 for those 6 minutes.
TEST(Rl, WithoutAReserveTheTrainerLosesTheWorkersShareToo) {
  const PoolRun run = learn({{10, "domain", 2}});
  EXPECT_EQ(run.ledger(), "productive 492.5, lost_work 1, detect 2, restart 3, slowdown 1.5");
  EXPECT_EQ(run.causes(), "queue_empty 1.5, script 6");
  EXPECT_NEAR(run["rl.queue_empty_share"], 0.06, 1e-9);
  EXPECT_NEAR(run["rl.steps_per_hour"], 98.5 * 0.6, 1e-6);
}

TEST(Rl, TheTrainerStandsStillWithoutAnyWorker) {
  const PoolRun run = learn({{10, "domain", 1}}, {"job.rl.workers=1", "job.rl.batch=1min"});
  EXPECT_EQ(run.ledger(), "productive 188, lost_work 1, detect 2, restart 3, slowdown 6");
}

TEST(Rl, AWorkerRecoversByItsOwnKeys) {
  const auto states = [](double repair, const Settings& settings) {
    return learn({{10, "domain", 1, repair}}, settings).states_of(0);
  };
  EXPECT_EQ(states(0, {"job.rl.restart=7min"}), "detect 10, restart 12, redo 19, up 20");
  EXPECT_EQ(states(0, {"job.rl.rollout=10min"}), "detect 10, restart 12, redo 15, up 20");
  EXPECT_EQ(states(0, {"job.rl.rollout=0s", "job.rl.restart=0s"}), "detect 10, up 12");
  EXPECT_EQ(states(20, {}), "detect 10, waiting 12, restart 30, redo 33, up 34");
  EXPECT_EQ(states(20, {"cluster.spares.domains=1"}), "detect 10, restart 12, redo 15, up 16");
  // Its 64 ports carry 6.4 TB/s.
  EXPECT_EQ(states(0, {"job.rl.weights=96TB"}),
            "detect 10, restart 12, fetch 15, redo 15.25, up 16.25");
}

// A worker draws 64 kW, and a fifth of that until it has restarted.
TEST(Rl, AWorkerDrawsItsFullPowerWhileItDoesARolloutAgain) {
  const PoolRun run = learn({{10, "domain", 2}}, {"platforms.clemente.power=72kW",
                                                  "power={idle: 20%, swing: 0%, pue: 1}"});
  EXPECT_NEAR(kw_minutes(run, "detect"), 2 * 64 / 5.0, 1e-6);
  EXPECT_NEAR(kw_minutes(run, "restart"), 3 * 64 / 5.0, 1e-6);
  EXPECT_NEAR(kw_minutes(run, "lost_work"), 64, 1e-6);
}

// From minute 5 two of the four workers wait, at the trough of 60% of 64 kW.
TEST(Rl, TheEnergyOfWorkersThatWaitIsBookedAsWaiting) {
  const PoolRun run = learn(
      {}, {"job.rl.batch=2min", "platforms.clemente.power=72kW", "power={swing: 40%, pue: 1}"});
  EXPECT_NEAR(kw_minutes(run, "waiting"), 190 * 0.6 * 64, 1e-6);
}

// Twice the workers that the trainer needs fill any queue. Only as many batches as it takes are
// productive, which is the work of 128 + 384 of the 896 domains. The queue sees the stall of 2 s
// spread over its cycle, and so may be that far off.
TEST(Rl, BatchesThatAreNeverUsedAreNotProductive) {
  for (const char* staleness : {"8", "1000"}) {
    const Result result =
        run_yaml("{extends: muse-wonder-rl, duration: 1d, replications: 2}",
                 {"job.rl.workers=768", std::string("job.rl.staleness=") + staleness});
    EXPECT_NEAR(mean(result, "goodput"), mean(result, "rl.trainer_goodput") * 512 / 896,
                2.0 / 86'400);
  }
}

// All five domains corrupt from minute 40. The trainer loses the steps since 30 and then starves,
// and the workers lose the 40 minutes behind those steps and their last 60 each.
TEST(Rl, CorruptedRolloutsAreLostAndFeedNoStep) {
  const PoolRun run = learn({}, strikes_at(40, "domain", "repair: 0s, corruption: {found: 1y}"));
  EXPECT_EQ(run.ledger(), "productive 150, lost_work 290, slowdown 60");
}

// It had one rollout in flight, however often it is struck.
TEST(Rl, AFaultDuringARecoveryBeginsItAgain) {
  const PoolRun run = learn({{10, "domain", 1}, {11, "domain", 1}, {14, "domain", 1}});
  EXPECT_EQ(run.states_of(0), "detect 10, restart 13, detect 14, restart 16, redo 19, up 20");
  EXPECT_EQ(run["rl.workers_lost"], 1);
}

// Two workers of 32 GPUs share domain 1, whose first host is number 18.
TEST(Rl, SmallWorkersShareADomainAndFailApart) {
  const Settings small{"job.rl.worker_gpus=32"};
  EXPECT_EQ(learn({{10, "host", 18}}, small)["rl.workers_lost"], 1);
  EXPECT_EQ(learn({{10, "domain", 1}}, small)["rl.workers_lost"], 2);
}

TEST(Rl, AWorkerThatStartsLateHasNothingToDoAgain) {
  const PoolRun run =
      learn({}, {"cluster.buildings=[{name: a, domains: 4}, {name: b, domains: 1, in_service: "
                 "20min}]"});
  EXPECT_EQ(run.states_of(3), "waiting 0, restart 20, up 23");
}

// The trainer is struck just after a checkpoint, and is stopped from 30 to 42. The queue is full at
// 35, so the workers wait 4 x 7 minutes. It stays full, and holds (5 x 5 / 2 + 65 x 5) / 100.
// Those 5 batches are never used, nor are the 12 that a longer queue takes in.
TEST(Rl, ATrainerFaultStallsTheWorkersOnceTheQueueIsFull) {
  const PoolRun run = learn({{30, "domain", 0}});
  EXPECT_EQ(run.ledger(), "productive 440, lost_work 20, detect 2, waiting 28, restart 10");
  EXPECT_EQ(run.causes(), "script 40, unused_batches 20");
  EXPECT_NEAR(run["rl.queue_full_share"], 0.07, 1e-9);
  EXPECT_NEAR(run["rl.queue_mean"], 3.375, 1e-9);
  EXPECT_EQ(run["job_restarts"], 1);

  EXPECT_EQ(learn({{30, "domain", 0}}, {"job.rl.staleness=12"}).ledger(),
            "productive 440, lost_work 48, detect 2, restart 10");
}

// The 5 batches from the trainer's stop cover the 1.5 that a lost worker fails to make. The other
// 3.5 are left over.
TEST(Rl, TheQueueSurvivesARestartAndCarriesTheTrainerOverALostWorker) {
  EXPECT_EQ(learn({{30, "domain", 0}, {50, "domain", 1}}).ledger(),
            "productive 440, lost_work 15, detect 4, waiting 28, restart 13");
}

// The trainer loses the 10 steps since minute 30, and the workers the 4 minutes behind each, and
// behind each of the 5 batches that stay queued.
TEST(Rl, ARollbackWritesOffTheRolloutsBehindItsSteps) {
  const PoolRun run = learn({{40, "domain", 0}});
  EXPECT_EQ(run.ledger(), "productive 390, lost_work 70, detect 2, waiting 28, restart 10");
  EXPECT_EQ(run.causes(), "script 90, unused_batches 20");
  EXPECT_NEAR(run["rl.steps_per_hour"], 78 * 0.6, 1e-9);
}

// Both replicas stop from 10 to 14, which queues 4 batches. One then takes half a batch a minute
// until 20, so the queue is full at 16 and half of the workers wait for 4 minutes.
TEST(Rl, ATrainerWithAReplicaOutTakesLess) {
  const PoolRun run =
      learn({{10, "domain", 0}},
            {"job.gpus=128", "job.recovery.replica={gpus: 64, stall: 2min, rejoin: 8min}"});
  EXPECT_EQ(run.ledger(),
            "productive 558, lost_work 20, detect 4, waiting 8, restart 4, replica_out 6");
  EXPECT_EQ(run.causes(), "queue_full 8, script 14, unused_batches 20");
}

// The workers make 0.8 batches a minute, so 40 minutes of work take 50.
TEST(Rl, AStarvedTrainerGoesAtTheWorkersPace) {
  const PoolRun run = learn({}, {"job.rl.batch=5min"});
  EXPECT_EQ(run.ledger(), "productive 480, slowdown 20");
  EXPECT_EQ(run.causes(), "queue_empty 20");
  EXPECT_EQ(run["rl.queue_empty_share"], 1);
  EXPECT_NEAR(learn({}, {"job.rl.batch=5min", "job.work=40min"})["elapsed_hours"], 50.0 / 60, 1e-8);
}

// A stall of 2 minutes after 8 steps leaves a trainer that needs just those 0.8 batches a minute.
// With 0.4, each of five cycles takes 20 minutes: 8 of steps, 2 of stall and 10 of hunger.
TEST(Rl, TheWorkersGoOnThroughCheckpointStalls) {
  const Settings stalls{"job.checkpoint.interval=8min", "job.checkpoint.stall=2min"};
  EXPECT_EQ(learn({}, stalls + Settings{"job.rl.batch=5min"}).ledger(),
            "productive 480, checkpoint 20");
  EXPECT_EQ(learn({}, stalls + Settings{"job.rl.batch=10min"}).ledger(),
            "productive 440, checkpoint 10, slowdown 50");
}

TEST(Rl, TheReferencePlatformScalesBothSides) {
  const PoolRun run = learn({}, {"job.reference_platform=catalina"});
  EXPECT_EQ(run.ledger(), "productive 500");
  EXPECT_NEAR(run["rl.steps_per_hour"], 60 * 1.075, 1e-4);
}

// One worker runs at half its speed for 20 minutes, and so the trainer at 7/8.
TEST(Rl, ASlowWorkerSlowsNoOther) {
  const PoolRun run = learn({{10, "cooling_unit", 1, 20}},
                            {"cooling.air_assisted={slowdown: 50%, shutdown_after: 1h}"});
  EXPECT_EQ(run.causes(), "queue_empty 2.5, script 10");
}

// The roll-out takes six domains out in turn. It moves each worker once, and the trainer to the
// spare domain and off it again, for a minute each. One batch is left over from that.
TEST(Rl, MaintenanceLosesNoWork) {
  EXPECT_EQ(learn({}, {"maintenance.stops=[{at: 10min, length: 10min}]"}).ledger(),
            "productive 450, maintenance 50");
  const PoolRun run = learn({}, {"cluster.pod_domains=1", "cluster.spares.domains=1",
                                 "maintenance.rollouts=[{at: 10min, pod_time: 10min}]"});
  EXPECT_EQ(run.states_of(0), "moving 20, up 21");
  EXPECT_NEAR(run["ledger.maintenance"], 6.0 / 500, 1e-9);
  EXPECT_THAT(run.causes(), ::testing::EndsWith("unused_batches 4"));
  EXPECT_NEAR(run["ledger.lost_work"], 4.0 / 500, 1e-9);
}

// The trainer's domain meets the same faults with and without workers beside it.
TEST(Rl, CorruptionInAWorkerRestartsNoTrainer) {
  const Settings corrupting{
      "duration=10d",
      "faults.classes.bits={component: domain, mtbf: 1d, repair: 0s, corruption: {found: 1h}}"};
  const Result with_workers = run_yaml(four_workers, corrupting);
  const Result alone = run_yaml(four_workers, corrupting + Settings{"job.rl=null"});
  EXPECT_GT(mean(with_workers, "rl.workers_lost"), 20);
  EXPECT_GT(mean(alone, "job_restarts"), 0);
  EXPECT_EQ(mean(with_workers, "job_restarts"), mean(alone, "job_restarts"));
}

// 96 TB take a worker 15 s, which is a quarter of each step. In the rest, workers with a batch of
// 3 minutes just keep pace. With 4 minutes a step takes 60 + 15 s, a fifth of it for the broadcast.
TEST(Broadcasts, PauseTheWorkers) {
  const PoolRun run = learn({}, {"job.rl.weights=96TB", "job.rl.batch=3min"});
  EXPECT_EQ(run.ledger(), "productive 400, slowdown 100");
  EXPECT_EQ(run.causes(), "broadcast 100");
  EXPECT_NEAR(run["rl.broadcast_seconds"], 15, 1e-6);
  EXPECT_EQ(learn({}, {"job.rl.weights=96TB"}).causes(), "broadcast 80, queue_empty 20");
}

// They now take an eighth, so the workers make 7/6 batches a minute. The queue holds only 4, and is
// full at 24. From then on half a worker waits.
TEST(Broadcasts, FewerOfThemLeaveMoreTimeAndAShorterQueue) {
  const PoolRun run =
      learn({}, {"job.rl.weights=96TB", "job.rl.batch=3min", "job.rl.broadcast_every=2"});
  EXPECT_EQ(run.causes(), "broadcast 50, queue_full 38, unused_batches 12");
  EXPECT_NEAR(run["rl.queue_mean"], (24 * 2 + 76 * 4) / 100.0, 1e-6);
}

TEST(Broadcasts, CarryTheWeightsOfTheModel) {
  const Result result =
      run_yaml(four_workers, {"job.model={parameters: 320B, tokens_per_step: 2M}"});
  EXPECT_NEAR(mean(result, "rl.broadcast_seconds"), 320e9 * 2 / 6.4e12, 1e-9);
}

// The trainer is at home, and the workers are far. A broadcast takes 15 s over BAG and 15 s in the
// fabric, and in the other half of a step the workers just keep pace.
Settings over_bag() {
  const std::string buildings =
      "cluster.buildings=[{name: home, domains: 1, bandwidth: 6.4TB/s},"
      " {name: far, domains: 4, bandwidth: 6.4TB/s}]";
  return {"cluster.bag={distance: 0km, planes: 2}", "cluster.storage.bandwidth=100TB/s", buildings,
          "job.rl.weights=96TB", "job.rl.batch=2min"};
}

// A chain passes the bytes on as they come, so a further building adds only its fibre: here
// 1,000 km on three of the four links of the way.
TEST(Broadcasts, GoAlongAChainOfBuildings) {
  EXPECT_EQ(learn({}, over_bag()).causes(), "broadcast 200");
  const PoolRun run = learn(
      {}, over_bag() + Settings{"cluster.buildings.1.count=2", "cluster.buildings.1.domains=2",
                                "cluster.buildings.1.distance=1000km"});
  EXPECT_NEAR(run["rl.broadcast_seconds"], 30.015, 1e-6);
}

// On half of the link a broadcast takes 45 s, and a step 45 + 30. The first 50 minutes have 40
// steps, with the workers paused for 60% of them, and the other 50 have 50 steps. The fault adds
// 15 s to each of those 40 broadcasts, for four workers.
TEST(Broadcasts, TakeLongerOnADegradedLink) {
  const PoolRun run = learn({{0, "bag_plane", 0, 50, "of: far"}}, over_bag());
  EXPECT_EQ(run.causes(), "broadcast 180, queue_empty 10, script 40");
  EXPECT_NEAR(run["rl.broadcast_seconds"], (40 * 45 + 50 * 30) / 90.0, 1e-6);
  EXPECT_EQ(run["interruptions"], 0);
}

// Alone, 384 TB leave home in 60 s. A broadcast halves that rate for the 30 s of each minute that
// it then takes, which leaves 4.8 TB/s and 80 s.
TEST(Broadcasts, ShareALinkWithUploads) {
  const auto durable = [](const Settings& settings) {
    return learn({}, over_bag() + Settings{"job.checkpoint.size=384TB"} + settings)
        .times_of<observed::CheckpointDurable>()
        .at(0);
  };
  EXPECT_EQ(durable({"job.rl.weights=0B"}), 31);
  EXPECT_EQ(durable({}), 31.333);
}

TEST(RlInput, Mistakes) {
  expect_refused(
      four_workers,
      {{"job.rl.workers=0", "job.rl.workers", "from 1 to 16,000,000"},
       {"job.rl.workers=300000", "job.rl.workers", "over 16,000,000 GPUs. Use at most 250,000"},
       {"job.rl.worker_gpus=null", "job.rl.worker_gpus", "missing"},
       {"job.rl.batch=null", "job.rl.batch", "missing; expected a duration"},
       {"job.rl.batch=0s", "job.rl.batch", "from 1us"},
       {"job.rl.staleness=0", "job.rl.staleness", "from 1 to"},
       {"job.rl.broadcast_every=6", "job.rl.staleness", "Use at least 6, or broadcast more often"},
       {"job.rl.wieghts=1TB", "job.rl.wieghts", "did you mean 'weights'?"},
       {"cluster.buildings=[{domains: 4}]", "job.rl.workers", "Use at most 3, or add domains"}});
}

// The checkpoint of minute 30 is durable at 70, so the trainer waits from 60. The queue is full at
// 65, and the four workers stand still for 5 minutes.
TEST(Rl, TheQueueFillsWhileTheTrainerWaitsForAnUpload) {
  const char* ledger = "productive 450, lost_work 20, checkpoint 10, waiting 20";
  EXPECT_EQ(learn({}, {"job.checkpoint.persist=40min"}).ledger(), ledger);
  const Settings sized{"cluster.storage.bandwidth=1GB/s", "job.checkpoint.persist=null"};
  EXPECT_EQ(learn({}, sized + Settings{"job.checkpoint.size=2.4TB"}).ledger(), ledger);
  // Storage is down until 66, and the upload then takes 4 minutes.
  const PoolRun cut_off =
      learn({{20, "storage", 0, 46}}, sized + Settings{"job.checkpoint.size=240GB"});
  EXPECT_EQ(cut_off.ledger(), ledger);
  EXPECT_EQ(cut_off.causes(), "script 30, unused_batches 20");
}

}  // namespace
}  // namespace racksim::testing

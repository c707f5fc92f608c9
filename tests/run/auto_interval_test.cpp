// `interval: auto` against a grid of intervals and against Daly.
#include "run/auto_interval.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using namespace std::chrono_literals;

// Runs in pairs differ by far less than this allows: a fiftieth of the time that is lost.
void expect_auto_near_the_best(const Settings& settings, const std::vector<int>& grid_minutes) {
  const auto goodput = [&](const std::string& interval) {
    const Result result = run_scenario(
        small_scenario(Settings{"duration=1000h", "replications=10", "job.step=10s",
                                "faults.classes.a={component: host, mtbf: 64h, repair: 0s}",
                                "job.recovery={detect: 10s, restart: 1min}",
                                "job.checkpoint.stall=30s", "job.checkpoint.interval=" + interval} +
                       settings));
    EXPECT_GT(mean(result, "interruptions"), 100);
    return mean(result, "goodput");
  };
  std::vector<double> grid;
  grid.reserve(grid_minutes.size());
  for (const int minutes : grid_minutes) grid.push_back(goodput(std::to_string(minutes) + "min"));
  const double best = *std::max_element(grid.begin(), grid.end());
  EXPECT_GT(best, std::max(grid.front(), grid.back())) << "the grid spans the optimum";
  EXPECT_GT(goodput("auto"), best - (1 - best) / 50);
}

TEST(AutoInterval, IsNearTheBestOfAGrid) {
  expect_auto_near_the_best({}, {3, 6, 9, 11, 14, 20, 40});
}

TEST(AutoInterval, AllowsForSlowUploads) {
  expect_auto_near_the_best({"job.checkpoint.persist=25min"}, {10, 20, 25, 30, 50});
}

// An upload takes 25 minutes until the second hall opens, and then 3.
TEST(AutoInterval, AllowsForUploadsThatAreSlowerThanOnTheFinishedSite) {
  expect_auto_near_the_best(
      {"cluster.buildings=[{domains: 1, bandwidth: 1GB/s}, {domains: 7, in_service: 999h}]",
       "job.gpus=fill", "job.checkpoint={persist: null, size: 1.5TB}"},
      {10, 20, 25, 30, 50});
}

// Only the rare fault of the whole building goes back to storage.
TEST(AutoInterval, AllowsForReplicasAndMemoryCopies) {
  const Settings rare{"faults.classes.b={component: building, mtbf: 20h, repair: 0s}"};
  expect_auto_near_the_best(
      rare + Settings{"job.recovery.replica={gpus: 16, stall: 10s, rejoin: 1min}"},
      {10, 20, 30, 40, 60, 120});
  expect_auto_near_the_best(rare + Settings{"job.checkpoint.memory={}"}, {10, 20, 30, 40, 60, 120});
}

// Replicas absorb all of the pilot's faults, so it cannot tell what a checkpoint is worth.
TEST(AutoInterval, KeepsTheFormulasWhereTrialsSeeNoRollback) {
  const auto interval = [](const std::string& upload) {
    const Result result = run_yaml(R"(
duration: 90d
replications: 1
faults: {classes: {a: {component: host, mtbf: 1000h, repair: 0s}}}
x-job: &job
  gpus: 2048
  checkpoint: {interval: auto, stall: 10s}
  recovery: {replica: {gpus: 64, min: 1}}
jobs: {a: *job, b: *job}
)",
                                   {"jobs.a.checkpoint." + upload, "jobs.b.checkpoint." + upload});
    return to_hours(result.plan->jobs[JobId{0}].training.interval);
  };
  EXPECT_NEAR(interval("size=1GB") / interval("persist=0s"), 1, 0.01);
}

// Daly's series for a stall of 30 s and 10 hours between faults: sqrt(2 x 30 x 36000) - 20.
TEST(AutoInterval, MatchesDaly) {
  const TrainingRules rules{.gpus = 1, .step = 1s, .stall = 30s};
  EXPECT_EQ(to_seconds(best_interval(rules, {}, 1 / 36'000.0, 100h)), 1450);
  EXPECT_EQ(to_seconds(best_interval(rules, {}, 1 / 36'000.0, 10min)), 600);
}

TEST(AutoInterval, TakesNoCheckpointWithoutFaults) {
  const Result result =
      run_scenario(small_scenario({"job.checkpoint={interval: auto, stall: 1min}"}));
  EXPECT_EQ(mean(result, "goodput"), 1);
}

TEST(AutoInterval, IsTheSameWithoutShortcuts) {
  const auto interval = [](const Settings& faults, bool shortcuts) {
    const Settings automatic{"duration=100h", "job.checkpoint={interval: auto, stall: 1min}"};
    return run_scenario(small_scenario(automatic + faults), {.shortcuts = shortcuts})
        .plan->sole_job()
        ->training.interval;
  };
  const Settings rare{"faults.classes.a={component: host, mtbf: 10000h, repair: 0s}"};
  EXPECT_EQ(interval(rare, false), interval(rare, true));
  EXPECT_EQ(interval({}, false), 100h);
}

}  // namespace
}  // namespace racksim::testing

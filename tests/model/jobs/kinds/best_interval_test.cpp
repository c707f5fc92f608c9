// `interval: auto` for jobs that are slowed, and for long chains of deltas.
#include <gmock/gmock.h>

#include <algorithm>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

// The job falls back to storage every 2 hours, and at its full pace does best with 11 minutes. Runs
// in pairs differ by far less than the fiftieth of the losses that this allows.
void expect_auto_as_good_as(const std::vector<int>& grid_minutes, const Settings& settings) {
  const auto run = [&](const std::string& interval) {
    return run_scenario(
        small_scenario(Settings{"duration=1000h", "warmup=0s", "replications=10", "job.step=10s",
                                "faults.classes.a={component: host, mtbf: 64h, repair: 0s}",
                                "job.recovery={detect: 10s, restart: 1min}",
                                "job.checkpoint.stall=30s", "job.checkpoint.interval=" + interval} +
                       settings));
  };
  std::vector<double> grid;
  grid.reserve(grid_minutes.size());
  for (const int minutes : grid_minutes)
    grid.push_back(mean(run(std::to_string(minutes) + "min"), "effective_gpus"));
  const double best = *std::max_element(grid.begin(), grid.end());
  EXPECT_GT(best, std::max(grid.front(), grid.back())) << "the grid spans the optimum";
  const Result chosen = run("auto");
  const double losses = 1 - mean(chosen, "goodput") - mean(chosen, "ledger.slowdown");
  EXPECT_GT(mean(chosen, "effective_gpus") / best, 1 - losses / 50);
}

TEST(BestInterval, UnderAPowerCap) {
  expect_auto_as_good_as({2, 3, 4, 6, 11},
                         {"power.curve=[{power: 40%, speed: 20%}]", "power.limits.domain=50%"});
}

TEST(BestInterval, WithStragglersMostOfTheTime) {
  expect_auto_as_good_as({2, 3, 4, 6, 11},
                         {"faults.classes.slow={component: host, mtbf: 640h, repair: 0s}",
                          "faults.classes.slow.straggler={slowdown: 70%, found: 60h}"});
}

// The workers make half of what the trainer could take. Stalls cost it nothing until they fill the
// other half, which they do with one after every 30 s.
TEST(BestInterval, OfATrainerThatWaitsForRollouts) {
  const auto kept = [](const std::string& interval) {
    return mean(run_scenario(small_scenario(
                    {"duration=100h", "warmup=0s", "replications=4", "job.step=10s",
                     "faults.classes.a={component: host, mtbf: 64h, repair: 0s}",
                     "job.recovery={detect: 10s, restart: 1min}", "job.checkpoint.stall=30s",
                     "job.rl={workers: 2, worker_gpus: 64, batch: 40s, staleness: 8}",
                     "job.checkpoint.interval=" + interval})),
                "rl.steps_per_hour");
  };
  EXPECT_GT(kept("auto"), 0.995 * kept("1min"));
  EXPECT_LT(kept("11min"), 0.95 * kept("1min"));
}

// No second full checkpoint comes within the run, so fewer checkpoints make a shorter restore.
TEST(BestInterval, WithAChainOfHundredsOfDeltas) {
  expect_auto_as_good_as({11, 20, 28, 40, 60},
                         {"duration=100h", "replications=100", "cluster.storage.bandwidth=1GB/s",
                          "job.checkpoint={persist: null, size: 30GB}",
                          "job.checkpoint.delta={share: 20%, full_every: 1000}"});
}

}  // namespace
}  // namespace racksim::testing

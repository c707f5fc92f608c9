// Progress on its own: ten GPUs, a step of 2 s, and a stall of 1 s after every 10 s of training.
#include "model/jobs/training/progress.hpp"

#include <gtest/gtest.h>

#include <tuple>

namespace racksim {
namespace {

using namespace std::chrono_literals;
using Stop = Progress::Stop;

TrainingRules ten_gpus() {
  return {.gpus = 10, .step = 2s, .interval = 10s, .stall = 1s};
}

Progress started(const TrainingRules& rules, std::optional<UploadTimes> uploads = {{3s, 3s}},
                 bool shortcuts = true) {
  Progress progress(rules, shortcuts, {});
  progress.set_upload_times(uploads);
  progress.resume();
  return progress;
}

Instant at(Duration time) {
  return time_zero + time;
}

double gpu_seconds(GpuTime time) {
  return static_cast<double>(time) / 1e6;
}

TEST(Progress, TrainsAndStalls) {
  const TrainingRules rules = ten_gpus();
  Progress progress = started(rules);
  EXPECT_EQ(progress.run_until(at(32500ms)), Stop::time_reached);
  EXPECT_EQ(gpu_seconds(progress.odometer().work), 300);
  EXPECT_EQ(gpu_seconds(progress.odometer().stalled), 25);
  EXPECT_EQ(progress.odometer().copies, 2);
}

// Stepping through these 1e14 cycles would outlast any test.
TEST(Progress, CyclesAreArithmetic) {
  TrainingRules rules{.gpus = 1'000'000, .step = 1us, .interval = 9us, .stall = 1us};
  rules.memory_interval = 2us;
  rules.memory_stall = 1us;
  rules.full_every = 1'000'000;
  Progress progress = started(rules, {{3us, 1us}});
  // A cycle is 9 us of training, four copies and a checkpoint.
  progress.run_until(at(14 * 100'000'000s));
  EXPECT_TRUE(progress.odometer().work == gpu_time(1'000'000, 9 * 100'000'000s));
  EXPECT_EQ(progress.odometer().copies, 5 * 100'000'000'000'000);
  EXPECT_EQ(progress.durable_deltas(), 999'999);
}

// The checkpoint of 20 s of work is taken at 22 and durable at 25.
TEST(Progress, RollsBackToTheNewestDurableCheckpoint) {
  const TrainingRules rules = ten_gpus();
  for (const auto& [time, lost] : {std::pair{24s, 120}, std::pair{25s, 30}}) {
    Progress progress = started(rules);
    progress.run_until(at(time));
    EXPECT_EQ(gpu_seconds(progress.roll_back(false)), lost);
  }
}

TEST(Progress, RollsBackToTheNewestCopy) {
  TrainingRules rules = ten_gpus();
  rules.memory_interval = 4s;
  Progress progress = started(rules);
  progress.run_until(at(9s));
  EXPECT_EQ(gpu_seconds(progress.roll_back(true)), 10);
  EXPECT_EQ(gpu_seconds(progress.roll_back(false)), 80);
}

TEST(Progress, AStepIsLostAtTheRatesItWasTrainedAt) {
  const TrainingRules rules = ten_gpus();
  Progress progress = started(rules);
  progress.run_until(at(4500ms));
  progress.set_rate({10, 6, 1});
  progress.run_until(at(5500ms));
  EXPECT_EQ(gpu_seconds(progress.drop_step()), 0.5 * 10 + 6);
  EXPECT_EQ(gpu_seconds(progress.odometer().work), 40);
  EXPECT_EQ(gpu_seconds(progress.odometer().absent), 4);
}

TEST(Progress, AnUploadEndsWhileTheJobIsStopped) {
  const TrainingRules rules = ten_gpus();
  Progress progress = started(rules);
  progress.run_until(at(12s));
  progress.drop_step();
  progress.idle_until(at(14s));
  EXPECT_EQ(gpu_seconds(progress.roll_back(false)), 0);
  EXPECT_EQ(gpu_seconds(progress.odometer().work), 100);
}

// The second checkpoint falls due at 21, and waits until the caller ends the upload at 30.
TEST(Progress, LeavesAnUploadWithoutATimeToItsCaller) {
  const TrainingRules rules = ten_gpus();
  Progress progress = started(rules, std::nullopt);
  EXPECT_EQ(progress.next_stop(at(10s)), never);
  EXPECT_EQ(progress.next_stop(at(60s)), at(11s));
  EXPECT_EQ(progress.run_until(at(60s)), Stop::upload_wanted);
  EXPECT_EQ(progress.run_until(at(30s)), Stop::time_reached);
  progress.finish_upload();
  EXPECT_EQ(progress.next_stop(at(60s)), at(31s));
  EXPECT_EQ(gpu_seconds(progress.odometer().stalled), 100);
}

// A thousand cycles less the last stall.
TEST(Progress, StopsWhenTheWorkIsDone) {
  TrainingRules rules = ten_gpus();
  rules.work = gpu_time(10, 10'000s);
  Progress progress = started(rules);
  EXPECT_EQ(progress.next_stop(at(24h)), at(10'999s));
  EXPECT_EQ(progress.run_until(at(24h)), Stop::work_done);
  EXPECT_EQ(gpu_seconds(progress.odometer().work), 100'000);
}

// At half the pace a cycle takes 21 s. A hundred of them and 3 s more leave 1.5 s of a step.
TEST(Progress, APaceBelowOneIsSlowdown) {
  const TrainingRules rules = ten_gpus();
  Progress progress = started(rules);
  progress.set_rate({10, 8, 0.5});
  progress.run_until(at(2103s));
  EXPECT_EQ(gpu_seconds(progress.odometer().work), 8 * 1001.5);
  EXPECT_EQ(gpu_seconds(progress.odometer().slowdown), 8 * 1001.5);
  EXPECT_EQ(gpu_seconds(progress.odometer().absent), 2 * 2003);
  EXPECT_EQ(gpu_seconds(progress.odometer().stalled), 10 * 100);
  EXPECT_EQ(gpu_seconds(progress.drop_step()), 8 * 1.5);
}

// 3 s at the full pace, and the other 4 s at a quarter.
TEST(Progress, APaceChangesWithinAStep) {
  TrainingRules rules = ten_gpus();
  rules.work = gpu_time(10, 7s);
  Progress progress = started(rules);
  progress.run_until(at(3s));
  progress.set_rate({10, 10, 0.25});
  EXPECT_EQ(progress.next_stop(at(1h)), at(19s));
}

TEST(Progress, WithoutShortcutsEachStepIsAStop) {
  const TrainingRules rules = ten_gpus();
  Progress progress = started(rules, {{2s, 2s}}, false);
  progress.set_rate({10, 10, 0.5});
  for (const Duration stop : {4s, 8s, 12s, 16s, 20s, 21s, 23s, 25s}) {
    EXPECT_EQ(progress.next_stop(at(1h)), at(stop));
    progress.run_until(at(stop));
  }
}

// A pace that no number of microseconds fits must not let rounding depend on who looks.
TEST(Progress, OneLeapEqualsManyHopsAndSingleSteps) {
  TrainingRules rules = ten_gpus();
  rules.memory_interval = 4s;
  rules.memory_stall = 70ms;
  rules.full_every = 7;
  const auto state_after = [&](double pace, Duration hop, bool shortcuts) {
    constexpr Duration length = 5000s;
    Progress progress = started(rules, {{19s, 3s}}, shortcuts);
    progress.set_rate({10, 9, pace});
    for (Duration time = hop; time < length; time += hop) progress.run_until(at(time));
    progress.run_until(at(length));
    const Progress::Odometer totals = progress.odometer();
    EXPECT_EQ(gpu_seconds(totals.work + totals.stalled + totals.slowdown + totals.absent), 50'000);
    return std::tuple(gpu_seconds(totals.work), gpu_seconds(totals.stalled),
                      gpu_seconds(totals.slowdown), totals.copies, progress.durable_deltas(),
                      gpu_seconds(progress.roll_back(false)));
  };
  for (const double pace : {1.0, 0.9137, 0.3}) {
    const auto leap = state_after(pace, forever, true);
    EXPECT_EQ(state_after(pace, 777'777us, true), leap) << pace;
    EXPECT_EQ(state_after(pace, 333s, true), leap) << pace;
    EXPECT_EQ(state_after(pace, forever, false), leap) << pace;
  }
}

}  // namespace
}  // namespace racksim

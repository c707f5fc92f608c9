// What counts towards --max-events.
#include <gmock/gmock.h>

#include "racksim/input_error.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string refusal(const Settings& settings, const RunOptions& options) {
  try {
    make_plan(small_scenario(settings), options);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

// 36 hosts and 2 domains fail once an hour for 100 hours, in 10 replications.
TEST(EventLimit, CountsTheFaultsOfAllReplicationsWithTheirWarmUp) {
  const Settings faults{"duration=60h", "warmup=40h", "replications=10",
                        "faults.classes.rack={component: domain, mtbf: 1h, repair: 0s}",
                        "faults.classes.tray={component: host, mtbf: 1h, repair: 0s}"};
  EXPECT_EQ(refusal(faults, {.most_events = 38'000}), "");
  EXPECT_THAT(refusal(faults, {.most_events = 37'999}),
              AllOf(HasSubstr("faults.classes.tray"), HasSubstr("--max-events 1e+05")));
}

// A building fails so seldom that each of the 10 replications gets a forced run beside it.
TEST(EventLimit, CountsTheForcedRuns) {
  const Settings faults{"duration=100h", "warmup=0s", "replications=10",
                        "faults.classes.hall={component: building, mtbf: 1000y, repair: 1h}",
                        "faults.classes.tray={component: host, mtbf: 1h, repair: 0s}"};
  EXPECT_EQ(refusal(faults, {.most_events = 72'001}), "");
  EXPECT_NE(refusal(faults, {.most_events = 72'000}), "");
}

// 36,000 faults in 100 hours, which all stay open unless they are found within the hour.
TEST(EventLimit, CountsTheSearchThroughHiddenFaults) {
  const auto found_after = [](const std::string& time) {
    return refusal(
        {"duration=100h",
         "faults.classes.a={component: host, mtbf: 6min, repair: 0s, corruption: {found: " + time +
             "}}"},
        {.most_events = 100'000});
  };
  EXPECT_EQ(found_after("1h"), "");
  EXPECT_THAT(found_after("1y"), HasSubstr("be found sooner"));
}

TEST(EventLimit, NamesTheMtbiOfAPreset) {
  EXPECT_THAT(refusal({"faults={preset: target, mtbi: 0.001 gpu-h}", "duration=1y"}, {}),
              HasSubstr("faults.mtbi"));
}

TEST(EventLimit, CountsUploadsThatCanSlowTheExchange) {
  const Settings often{"duration=100y", "job.step=null",
                       "job.model={parameters: 1e6, tokens_per_step: 1e6}",
                       "job.checkpoint={interval: 1ms, persist: null}"};
  EXPECT_EQ(refusal(often, {}), "");
  EXPECT_THAT(refusal(often + Settings{"cluster.buildings=[{count: 2, domains: 1}]"}, {}),
              HasSubstr("job.checkpoint.interval"));
}

TEST(EventLimit, CountsStepsOnlyWithoutShortcuts) {
  const Settings steps{"job.step=1us", "duration=1y"};
  EXPECT_EQ(refusal(steps, {}), "");
  EXPECT_THAT(refusal(steps, {.shortcuts = false}), HasSubstr("job.step"));
}

// An upload takes a second or 100, and there are 100 checkpoints.
TEST(EventLimit, CountsTheUploadsOfATrainerThatMayWaitForThem) {
  const auto with_size = [](const std::string& size) {
    return refusal(
        {"job.rl={workers: 1, worker_gpus: 64, batch: 1min}", "cluster.storage.bandwidth=1GB/s",
         "job.checkpoint={interval: 1min, persist: null, size: " + size + "}"},
        {.most_events = 99});
  };
  EXPECT_EQ(with_size("1GB"), "");
  EXPECT_THAT(with_size("100GB"), HasSubstr("job.checkpoint.interval"));
}

}  // namespace
}  // namespace racksim::testing

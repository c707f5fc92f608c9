// Under a batch that is split evenly, a slower hall sets the pace only from the day that it opens.
#include <gmock/gmock.h>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

// 128 GPUs at a speed of 1 do the work of 128. With 64 more at half that, all do the work of 96.
Timeline with_a_slower_hall(const std::string& opens, const Settings& settings = {},
                            const std::vector<Hit>& script = {}) {
  return Timeline(
      script,
      Settings{
          "platforms.clemente.speed=1", "platforms.half={based_on: clemente, speed: 0.5}",
          "cluster.buildings=[{domains: 2}, {domains: 1, platform: half, in_service: " + opens +
              "}]",
          "job.gpus=fill", "job.recovery.replica={gpus: 64, stall: 3min, rejoin: 0s, min: 1}"} +
          settings);
}

// 8,192 GPUs at a speed of 1.56 stall for 2 s after each 10 minutes.
TEST(SlowerHall, ThatNeverOpensSetsNoPace) {
  const Result result = run_yaml(R"(
duration: 30d
replications: 1
cluster:
  spares: {domains: 0}
  buildings:
    - {name: fast, platform: san-miguel, domains: 128}
    - {name: slow, platform: h100, domains: 256, in_service: 5y}
job: {gpus: fill, recovery: {replica: {gpus: 2048}}}
)");
  EXPECT_NEAR(mean(result, "effective_gpus"), 8192 * 1.56 * 600 / 602, 0.1);
}

// The hall's speed is no loss, as it is none on a site that has the hall from the start.
// Checkpoints stay 30 minutes apart, which are then 15 steps. At 40, 10 of those are done.
TEST(SlowerHall, SetsThePaceFromItsOpening) {
  const Timeline run = with_a_slower_hall("40min");
  EXPECT_NEAR(run["effective_gpus"], 0.4 * 128 + 0.6 * 96, 1e-9);
  EXPECT_EQ(run["goodput"], 1);
  EXPECT_THAT(run.times_of<observed::CheckpointTaken>(), ::testing::ElementsAre(30, 50, 80));
}

// It stops for its restart from 40 to 50.
TEST(SlowerHall, SetsThePaceOfAJobWithoutReplicasFromItsOpening) {
  const Timeline run = with_a_slower_hall("40min", {"job.recovery.replica=null"});
  EXPECT_NEAR(run["effective_gpus"], 0.4 * 128 + 0.5 * 96, 1e-9);
}

TEST(SlowerHall, SetsNoPaceForAJobThatLacksItsPlaces) {
  EXPECT_NEAR(with_a_slower_hall("1y", {"job.gpus=192"})["effective_gpus"], 128, 1e-9);
}

// An hour of the finished site is 96 x 60 GPU-minutes at a speed of 1, as is half an hour of 192
// such GPUs. By minute 40, 128 x 40 are done, and the other 640 take 640 / 96 minutes.
TEST(SlowerHall, WorkIsDoneFasterBeforeItOpens) {
  for (const Settings& work :
       {Settings{"job.work=1h"}, Settings{"job.work=30min", "job.reference_platform=clemente"}}) {
    EXPECT_NEAR(60 * with_a_slower_hall("40min", work)["elapsed_hours"], 40 + 640 / 96.0, 1e-6);
  }
}

// A step takes 2 minutes from 40 on, so a fault at 43.5 loses 1.5 minutes of all 192 GPUs. A
// rollback at 45 loses 10 minutes of 128 and 5 of 192.
TEST(SlowerHall, WorkIsLostByTheTimeThatItTook) {
  EXPECT_EQ(with_a_slower_hall("40min", {}, {{43.5, "host", 0}}).ledger(),
            "productive 80.1667, lost_work 1.5, detect 2, restart 3");
  const Timeline run = with_a_slower_hall("40min", {}, {{45, "building", 0}});
  EXPECT_EQ(run.ledger(), "productive 63, lost_work 11.6667, detect 2, restart 10");
  EXPECT_NEAR(run["effective_gpus"], 0.3 * 128 + 0.43 * 96, 1e-9);
}

// The exchange of so small a model takes no time to speak of, so tokens follow the GPUs' speeds.
TEST(SlowerHall, TokensFollowThePace) {
  const auto tokens = [](const std::string& opens) {
    return with_a_slower_hall(
        opens,
        {"job.step=null", "job.model={parameters: 1B, tokens_per_step: 1B}"})["tokens_per_second"];
  };
  const double at_96 = tokens("0s");
  EXPECT_NEAR(tokens("1y") / at_96, 128 / 96.0, 1e-3);
  EXPECT_NEAR(tokens("40min") / at_96, (0.4 * 128 + 0.6 * 96) / 96, 1e-3);
}

}  // namespace
}  // namespace racksim::testing

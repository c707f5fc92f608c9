// What the site draws, where the energy goes, and what a floor and a ramp limit do.
#include "model/facility/powered_run.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;

const std::vector<Hit> host_at_10{{10, "host", 0}};

TEST(Draw, OfAJobThatNeverStops) {
  const Timeline run = powered({});
  expect_kw_minutes(run, {{"productive", 11520}, {"spares", 400}});
  EXPECT_NEAR(run["power.mean_watts"], 119'200, 1e-6);
  EXPECT_NEAR(run["power.peak_watts"], 132'000, 1e-6);
  EXPECT_NEAR(run["power.swing_watts"], 51'200, 1e-6);
  EXPECT_EQ(run["power.largest_ramp_watts"], 0);
  EXPECT_NEAR(run["energy.kwh_per_productive_gpu_hour"], 119.2 / 128, 1e-12);
  EXPECT_THAT(run.times_of<observed::Draw>(), ::testing::Each(0)) << "no event a step";
}

TEST(Draw, FollowsItsKeys) {
  const auto mean_kw = [](const std::string& setting) {
    return powered({setting})["power.mean_watts"] / 1000;
  };
  EXPECT_NEAR(mean_kw("power.idle=50%"), 115.2 + 8, 1e-9);
  EXPECT_NEAR(mean_kw("power.swing=20%"), 128 * 0.95 + 4, 1e-9);
  EXPECT_NEAR(mean_kw("power.swing_time=50%"), 128 * 0.8 + 4, 1e-9);
  EXPECT_NEAR(mean_kw("power.pue=1.5"), 119.2 * 1.5, 1e-9);
  EXPECT_NEAR(mean_kw("platforms.clemente.power=144kW"), 119.2 * 2, 1e-9);
}

// 10 minutes at 115.2 kW are lost. The job rests at 32 kW for 2 + 10, and trains for 78.
TEST(Draw, FallsAndRisesWithARestart) {
  const Timeline run = powered({}, host_at_10);
  EXPECT_EQ(peaks_of(run), "0: 132, 10: 36, 22: 132");
  expect_kw_minutes(run, {{"productive", 8985.6},
                          {"lost_work", 1152},
                          {"detect", 64},
                          {"restart", 320},
                          {"spares", 400}});
  EXPECT_NEAR(run["power.largest_ramp_watts"], 96'000, 1e-6);
  EXPECT_NEAR(run["power.largest_rise_watts"], 96'000, 1e-6);
}

// Stalls at 30, 62 and 94 take 6 minutes at 76.8 kW.
TEST(Draw, StaysInTheTroughDuringACheckpoint) {
  expect_kw_minutes(powered({"job.checkpoint.stall=2min"}),
                    {{"productive", 94 * 115.2}, {"checkpoint", 460.8}, {"spares", 400}});
}

// All rest from 10 to 15. Until 32 one replica trains at 57.6 kW, and the other rests at 16.
TEST(Draw, OfAReplicaThatIsOut) {
  const Timeline run = powered(two_replicas, host_at_10);
  EXPECT_EQ(peaks_of(run), "0: 132, 10: 36, 15: 84, 32: 132");
  expect_kw_minutes(run, {{"productive", 78 * 115.2 + 17 * 57.6},
                          {"replica_out", 17 * 16},
                          {"detect", 64},
                          {"restart", 96},
                          {"spares", 400}});
}

// The site is dark from 10 to 30, and the job restarts until 40.
TEST(Draw, IsNothingWhileTheSiteIsDown) {
  const Timeline run = powered(two_halls, {{10, "site", 0, 20}});
  EXPECT_EQ(run.ledger(), "productive 60, lost_work 10, detect 2, waiting 18, restart 10");
  EXPECT_EQ(peaks_of(run), "0: 132, 10: 0, 30: 36, 40: 132");
  expect_kw_minutes(run,
                    {{"productive", 6912}, {"lost_work", 1152}, {"restart", 320}, {"spares", 320}});
}

// A Catalina GPU has 120/72 kW, so its domain adds 110 kW: 64 at their peak and 8 at a quarter.
TEST(Draw, OfABuildingBeginsWithItsService) {
  const Timeline run = powered(
      two_replicas +
      Settings{
          "job.gpus=fill",
          "cluster.buildings=[{domains: 2}, {domains: 1, platform: catalina, in_service: 40min}]"});
  EXPECT_EQ(peaks_of(run), "0: 132, 40: 242");
  EXPECT_NEAR(kw_minutes(run, "spares"), 400 + 60 * 2 * 120 / 72.0, 1e-6);
}

TEST(Draw, IsTheSameWhereCyclesAreSkipped) {
  // 4,000 cycles of 1 s at 115.2 kW and 0.5 s at 76.8.
  const Timeline run = powered({"job.step=1s", "job.checkpoint={interval: 1s, stall: 500ms}"});
  EXPECT_FALSE(run.times_of<observed::Repeat>().empty());
  expect_kw_minutes(run, {{"productive", 7680}, {"checkpoint", 2560}, {"spares", 400}});
}

// The trough and the rest are both 102.4 kW, and the mean is 121.6. That is 6.4 more for 88
// minutes, and 70.4 more for 12.
TEST(PowerFloor, TradesEnergyForASmallerSwing) {
  const Timeline run = powered({"power.floor=80%"}, host_at_10);
  expect_kw_minutes(run, {{"productive", 78 * 121.6},
                          {"lost_work", 1216},
                          {"detect", 204.8},
                          {"restart", 1024},
                          {"spares", 400}});
  EXPECT_NEAR(kw_minutes(run, "floor"), 1408, 1e-6);
  EXPECT_NEAR(kw_minutes(run, "total") - kw_minutes(powered({}, host_at_10), "total"), 1408, 1e-6);
  EXPECT_NEAR(run["power.swing_watts"], 25'600, 1e-6);
  EXPECT_NEAR(run["power.largest_ramp_watts"], 25'600, 1e-6);
}

// From 32 to 128 kW takes 4 minutes, at 80 kW on average. The start needs no ramp.
TEST(RampLimit, SlowsARestart) {
  const Timeline run = powered({"power.ramp.site=24kW/min"}, host_at_10);
  EXPECT_THAT(run.starts_of(Activity::ramp), ElementsAre(22));
  EXPECT_EQ(run.ledger(), "productive 74, lost_work 10, detect 2, waiting 4, restart 10");
  EXPECT_EQ(run.causes(), "script 22 in 1, ramp_limit 4 in 0");
  EXPECT_NEAR(kw_minutes(run, "waiting"), 320, 1e-6);
  EXPECT_NEAR(run["power.largest_ramp_watts"], 96'000, 1e-6) << "nothing limits the fall";
  EXPECT_NEAR(run["power.largest_rise_watts"], 0, 1e-6);
}

TEST(RampLimit, TheTightestOneHolds) {
  const auto resumes = [](const Settings& settings) {
    return powered(two_halls + settings, host_at_10).starts_of(Activity::training).at(1);
  };
  // Each building rises by 48 kW.
  EXPECT_EQ(resumes({"power.ramp={site: 24kW/min, building: 8kW/min}"}), 22 + 6);
  EXPECT_EQ(resumes({"power.ramp={site: 24kW/min, building: 16kW/min}"}), 22 + 4);
  // From a floor of 80 kW it is half as far.
  EXPECT_EQ(resumes({"power.ramp.site=0.4kW/s", "power.floor=62.5%"}), 22 + 2);
}

// The fault at 24 is a new interruption, after which the ramp begins again at 36.
TEST(RampLimit, AFaultCutsARampShort) {
  const Timeline run = powered({"power.ramp.site=24kW/min"}, {{10, "host", 0}, {24, "host", 1}});
  EXPECT_EQ(run.ledger(), "productive 60, lost_work 10, detect 4, waiting 6, restart 20");
}

// One replica rises by 48 kW from 15 to 17, and both by 96 after the stop from 50 to 55.
TEST(RampLimit, FollowsEachKindOfStop) {
  const Timeline run =
      powered(two_replicas + Settings{"power.ramp.site=24kW/min",
                                      "maintenance.stops=[{at: 50min, length: 5min}]"},
              host_at_10);
  EXPECT_THAT(run.starts_of(Activity::ramp), ElementsAre(15, 55));
  EXPECT_NEAR(run["ledger.waiting"], 0.06, 1e-9);
}

}  // namespace
}  // namespace racksim::testing

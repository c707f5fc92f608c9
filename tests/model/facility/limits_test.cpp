// Electrical limits, with and without Dimmer.
#include "model/facility/powered_run.hpp"

namespace racksim::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Its 8 idle GPUs take 2 kW, which leaves each of the 64 others 0.8, for 90% of the speed. They
// draw 0.75 on average.
TEST(DomainLimit, IsAStandingCap) {
  const Timeline run = powered({"power.limits.domain=53.2kW"});
  EXPECT_EQ(run.ledger(), "productive 90, slowdown 10");
  EXPECT_EQ(run.causes(), "power_cap 10 in 0");
  EXPECT_EQ(peaks_of(run), "0: 106.4");
  expect_kw_minutes(run, {{"productive", 8640}, {"slowdown", 960}, {"spares", 400}});
}

// Of 57.6 kW, 72 working GPUs get 0.8 each, and 64 get 55.6 / 64 = 0.86875.
TEST(DomainLimit, IdleSparesLeaveTheirPowerToTheWorkingGpus) {
  const Settings limit{"power.limits.domain=80%"};
  EXPECT_EQ(powered(limit + Settings{"cluster.spares.gpus_per_domain=0", "job.gpus=144"}).ledger(),
            "productive 90, slowdown 10");
  EXPECT_EQ(powered(limit).ledger(), "productive 93.4375, slowdown 6.5625");
  EXPECT_EQ(powered({"power.limits.domain=100%"}).ledger(), "productive 100");
}

// Caps of 0.5, 0.65 and 0.9: on a point, halfway between two, and halfway to full power.
TEST(DomainLimit, SpeedFollowsTheCurve) {
  const auto goodput = [](const std::string& limit) {
    return powered({"power.curve=[{power: 50%, speed: 50%}, {power: 80%, speed: 95%}]",
                    "power.limits.domain=" + limit})["goodput"];
  };
  EXPECT_NEAR(goodput("34kW"), 0.5, 1e-9);
  EXPECT_NEAR(goodput("43.6kW"), 0.725, 1e-9);
  EXPECT_NEAR(goodput("59.6kW"), 0.975, 1e-9);
}

// For 10 minutes the pace is 0.9 x 0.5. The cap still costs its tenth, and the throttling the rest.
TEST(DomainLimit, IsChargedForItsOwnPartOfASlowdown) {
  const Timeline run = powered(
      {"power.limits.domain=53.2kW", "cooling.air_assisted={slowdown: 50%, shutdown_after: 1h}"},
      {{10, "cooling_unit", 0, 10}});
  EXPECT_EQ(run.causes(), "script 4.5 in 0, power_cap 10 in 0");
}

// Each round is 5 minutes of training, 20 in the dark and 10 of restart.
TEST(Breaker, TripsTheSiteAfterAnOverloadThatLasts) {
  const Timeline run = powered({"power.limits.site=120kW"});
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(5, 40, 75));
  EXPECT_EQ(run.ledger(), "lost_work 15, detect 6, waiting 54, restart 25");
  EXPECT_EQ(run.causes(), "overload 100 in 3");
  EXPECT_EQ(run["power.drops"], 3);
  EXPECT_EQ(run["power.overload_seconds"], 15 * 60);
  EXPECT_THAT(run.result().warnings(),
              Contains("Overloads trip the load: 3 a run on average. Raise the limit, or set "
                       "`power.dimmer: {}`."));
}

TEST(Breaker, BearsADrawThatIsExactlyAtItsLimit) {
  EXPECT_EQ(powered({"power.limits={site: 132kW, building: 132kW}"}).ledger(), "productive 100");
  EXPECT_EQ(powered({"power.limits.site=132kW", "power.pue=1.01"})["power.drops"], 3);
}

// The job stops at 3 and trains again from 15.
TEST(Breaker, ForgetsAnOverloadThatEnds) {
  const Timeline run = powered({"power.limits.site=120kW", "duration=30min"}, {{3, "host", 0}});
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(3, 20));
}

TEST(Breaker, IsNotRelievedByAStopOfNoLength) {
  const Timeline run = powered(
      {"power.limits.site=120kW", "duration=20min", "job.recovery={detect: 0s, restart: 0s}"},
      {{3, "host", 0}});
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(3, 5));
}

// The second building is dark from 5 to 25, and its replica is back at 45.
TEST(Breaker, OfABuildingLeavesTheOthersRunning) {
  const Timeline run = powered(
      two_replicas + Settings{"duration=55min", "power.limits.building=66kW",
                              "cluster.buildings=[{domains: 1}, {domains: 1, power_limit: 90%}]"});
  EXPECT_EQ(peaks_of(run), "0: 132, 5: 18, 10: 66, 25: 84, 45: 132, 50: 18");
  EXPECT_EQ(run["replica_recoveries"], 2);
  EXPECT_EQ(run["job_restarts"], 0);
  EXPECT_EQ(
      powered(two_halls + Settings{"power.limits.building=65kW", "duration=6min"})["power.drops"],
      1)
      << "the job stops with the first, which relieves the second";
}

// A cap of 0.9 peaks at 119.2 kW, 0.82 at 108.96, 0.8 at 106.4 and 0.7 at 93.6.
TEST(Dimmer, HasSettledWhenTheRunBegins) {
  const Settings limited = coarse_dimmer + Settings{"power.limits.site=110kW"};
  const Timeline run = powered(limited);
  EXPECT_EQ(run.causes(), "power_cap 10 in 0, overload 0 in 0");
  EXPECT_NEAR(run["power.peak_watts"], 106'400, 1e-6);
  EXPECT_EQ(run["power.overload_seconds"], 0);
  EXPECT_EQ(peaks_of(powered(limited + Settings{"power.dimmer.step=1%"})), "0: 108.96");
  EXPECT_EQ(peaks_of(powered(limited + Settings{"power.dimmer.threshold=90%"})), "0: 93.6");
}

const Settings dimmed_replicas = coarse_dimmer + two_replicas + Settings{"power.limits.site=110kW"};

// The cap stays while the job stands still, rises while one replica trains alone, and falls when
// the other is back. Lost: a tenth of 10 + 66 minutes, 0.05 and 0.025 of one replica, and 0.05.
TEST(Dimmer, FollowsTheLoadAStepAtATime) {
  const Timeline run = powered(dimmed_replicas, {{10, "host", 0}});
  EXPECT_EQ(peaks_of(run),
            "0: 106.4, 10: 36, 15: 71.2, 16: 77.6, 17: 84, 32: 132, 33: 119.2, 34: 106.4");
  EXPECT_NEAR(100 * run["ledger.slowdown"], 7.725, 1e-6);
  EXPECT_NEAR(run["power.peak_watts"], 132'000, 1e-6);
  EXPECT_NEAR(run["power.overload_seconds"], 120, 1e-6);
  EXPECT_EQ(run["power.drops"], 0);
}

// As above, where the overload from 32 needs two steps.
TEST(Dimmer, RacesTheBreaker) {
  const auto faults = [](const std::string& every) {
    return powered(dimmed_replicas + Settings{"power.dimmer.every=" + every, "duration=50min"},
                   {{10, "host", 0}})
        .times_of<observed::Fault>();
  };
  EXPECT_THAT(faults("150s"), ElementsAre(10));
  EXPECT_THAT(faults("151s"), ElementsAre(10, 37));
}

// At the lowest cap the site still peaks at 68 kW.
TEST(Dimmer, GoesNoLowerThanTheCurve) {
  const Timeline run =
      powered(coarse_dimmer + Settings{"power.limits.site=60kW", "duration=20min"});
  EXPECT_EQ(peaks_of(run), "0: 68, 5: 0");
  EXPECT_THAT(run.result().warnings(), Contains(HasSubstr("let Dimmer go faster or lower")));
}

// The second building's cap is 0.8, for 48 kW on average. The first waits for it a tenth of the
// time, and draws 64 x (0.6 + 0.4 x 0.75 x 0.9) = 55.68.
TEST(Dimmer, OneCappedBuildingSlowsTheWholeJob) {
  const Timeline run =
      powered(coarse_dimmer +
              Settings{"cluster.buildings=[{domains: 1}, {domains: 1, power_limit: 55kW}]"});
  EXPECT_EQ(peaks_of(run), "0: 119.2");
  expect_kw_minutes(run, {{"productive", 90 * 103.68}, {"slowdown", 10 * 103.68}, {"spares", 400}});
}

// A curtailment takes both caps to 0.5. The second building's replica goes out at 20 and so keeps
// that, while the first rises to 1 once the supply is back. From its return at 42 they take turns:
// 0.6, 0.9, 0.7, 0.8, 0.8.
TEST(Dimmer, EvensOutBuildingsThatDriftedApart) {
  const Timeline run =
      powered(dimmed_replicas + two_halls +
                  Settings{"power.grid.cut={at: 10min, length: 20min, supply: 70kW, notice: 5min}"},
              {{20, "host", 18}});
  EXPECT_THAT(
      peaks_of(run),
      ::testing::EndsWith("35: 84, 42: 100, 43: 106.4, 44: 100, 45: 106.4, 46: 100, 47: 106.4"));
}

TEST(Breaker, AFaultCalledOverloadIsNoTrip) {
  const Timeline run = powered({"power.limits.site=1MW"}, {{10, "host", 0, 0, "cause: overload"}});
  EXPECT_EQ(run["interruptions"], 1);
  EXPECT_THAT(run.result().warnings(),
              ::testing::Each(::testing::Not(::testing::HasSubstr("trip"))));
}

}  // namespace
}  // namespace racksim::testing

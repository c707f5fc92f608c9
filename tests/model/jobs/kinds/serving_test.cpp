// Timelines of a serving fleet, and its availability against the binomial formula.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/jobs/kinds/pool_run.hpp"
#include "support/mistakes.hpp"
#include "support/program.hpp"
#include "support/strikes.hpp"

namespace racksim::testing {
namespace {

// A box serves 990 TFLOPS x 50% / 495 G = 1,000 ads a second, so the demand takes 8 of the 10. A
// request takes an idle box 10 ms and may take 100, which allows a load of 90%.
constexpr const char* ten_boxes = R"(
duration: 100min
replications: 1
cluster: {platform: gh200, spares: {domains: 0}}
job:
  recovery: {detect: 2min, restart: 3min}
  serving:
    boxes: 10
    scoring: {flops: 495e9}
    demand: {peak: 8000}
    latency: {target: 101ms, fixed: 1ms, request: 10}
)";

PoolRun serve(const std::vector<Hit>& script, const Settings& settings = {}) {
  return {ten_boxes, script, settings};
}

// Its tenth of the demand is lost for the 2 minutes of detection. The other nine then run at 89%.
TEST(Boxes, ALostOnesLoadShiftsOnceItIsDetected) {
  const PoolRun run = serve({{10, "host", 0, 20}});
  EXPECT_EQ(run.states_of(0), "detect 10, waiting 12, restart 30, up 33");
  EXPECT_EQ(run.ledger(), "productive 977, detect 2, waiting 18, restart 3");
  EXPECT_EQ(run.causes(), "script 23");
  EXPECT_NEAR(run["serving.served"], 0.998, 1e-9);
  EXPECT_NEAR(run["serving.ads_per_second"], 7984, 1e-6);
  EXPECT_NEAR(run["serving.boxes_up_mean"], 9.77, 1e-9);
  EXPECT_EQ(run["serving.availability"], 1);
  EXPECT_EQ(run["serving.within_latency"], 1);
  EXPECT_EQ(run["serving.boxes_lost"], 1);
  EXPECT_EQ(run["interruptions"], 0);

  EXPECT_EQ(serve({{10, "host", 0, 20}}, {"job.recovery.detect=0s"})["serving.served"], 1);
  EXPECT_EQ(serve({{10, "host", 0, 20}}, {"cluster.spares.domains=1"}).states_of(0),
            "detect 10, restart 12, up 15");
}

// Boxes are out from 10 to 63, from 20 to 53 and from 30 to 43. Until they are detected they lose
// 1/10, 1/9 and 1/8 of the demand, and from 32 to 43 the seven others lack 1/8. From 22 to 53 the
// load is on eight boxes or fewer, and over 90%.
TEST(Boxes, TooFewMissTheLatencyFirstAndThenTheDemand) {
  const PoolRun run = serve({{10, "host", 0, 50}, {20, "host", 1, 30}, {30, "host", 2, 10}});
  EXPECT_NEAR(run["serving.served"], 1 - (2 / 10.0 + 2 / 9.0 + 13 / 8.0) / 100, 1e-9);
  EXPECT_NEAR(run["serving.availability"], 0.87, 1e-9);
  EXPECT_NEAR(run["serving.within_latency"], 0.69, 1e-9);
}

// Nothing is served from 10 to 33.
TEST(Boxes, AllCanBeOutAtOnce) {
  for (const PoolRun& run : {serve({{10, "building", 0, 20}}),
                             serve({}, {"maintenance.stops=[{at: 10min, length: 23min}]"})}) {
    for (const char* figure :
         {"goodput", "serving.served", "serving.availability", "serving.within_latency"})
      EXPECT_NEAR(run[figure], 0.77, 1e-9) << figure;
  }
}

// A cooling unit serves all ten, which make 7,000 ads a second for 5 minutes.
TEST(Boxes, ThrottledOnesServeLess) {
  const PoolRun run = serve({{10, "cooling_unit", 0, 5}});
  EXPECT_EQ(run.ledger(), "productive 985, slowdown 15");
  EXPECT_NEAR(run["serving.served"], 1 - 0.05 / 8, 1e-9);
  EXPECT_NEAR(run["serving.availability"], 0.95, 1e-9);
}

// A box draws 250 W at rest and 1 kW while it is busy.
TEST(Boxes, DrawFollowsTheLoad) {
  const auto watts = [](const std::string& demand, const std::vector<Hit>& script = {}) {
    return serve(script, {"power={}", "job.serving.demand.peak=" + demand})["power.mean_watts"];
  };
  EXPECT_NEAR(watts("8000"), 2500 + 8 * 750, 1e-6);
  EXPECT_NEAR(watts("1000"), 2500 + 750, 1e-6);
  EXPECT_NEAR(watts("20000"), 10'000, 1e-6);
  // The others take on a lost box's load, but for the 2 minutes of detection.
  EXPECT_NEAR(watts("8000", {{10, "host", 0, 20}}), 2500 + (8 - 0.02 * 0.8) * 750, 1e-6);
}

// The demand keeps 4 boxes busy at midnight, 8 at noon and 6 on average. It changes gradually, and
// the boxes do not swing together.
TEST(Boxes, DrawFollowsTheDay) {
  const Settings day{"duration=1d", "job.serving.demand.daily=[50%, 100%]"};
  const PoolRun run = serve({}, day + Settings{"power={}"});
  EXPECT_NEAR(run["power.mean_watts"], 2500 + 6 * 750, 1e-6);
  EXPECT_NEAR(run["power.peak_watts"], 2500 + 8 * 750, 1e-6);
  EXPECT_NEAR(run["power.largest_ramp_watts"], 0, 1e-6);
  EXPECT_EQ(run["power.swing_watts"], 0);
  EXPECT_EQ(serve({}, day + Settings{"power.limits.building=8.6kW"})["power.drops"], 0);
  EXPECT_GT(serve({}, day + Settings{"power.limits.building=8.4kW"})["power.drops"], 0);
}

// Its demand averages 76.25% of the peak, and a box scores 35.36 million ads a second.
TEST(Boxes, OfAndromedaUseLessEnergyAtAnEighthOfTheDemand) {
  for (const double peak : {20e9, 2.5e9}) {
    const Result result =
        run_yaml("{extends: andromeda-2024, faults: null, replications: 1, power: {}}",
                 {fmt::format("job.serving.demand.peak={}", peak)});
    const double busy_boxes = 0.7625 * peak / mean(result, "serving.box_rate");
    EXPECT_NEAR(mean(result, "power.mean_watts"), 840 * 250 + busy_boxes * 750, 1e-3);
  }
}

// The link allows 500 ads a second, and compute at 65% of its speed still 650.
TEST(Boxes, ACapSlowsOnlyTheirCompute) {
  const Settings narrow{"platforms.gh200.scale_out=500kB/s", "job.serving.efficiency.link=100%",
                        "job.serving.matching={place: remote, link: 1kB}",
                        "power.limits.domain=500W"};
  EXPECT_NEAR(serve({}, narrow)["serving.ads_per_second"], 5000, 1e-6);
  EXPECT_NEAR(
      serve({}, narrow + Settings{"job.serving.matching.link=625B"})["serving.ads_per_second"],
      6500, 1e-6);
}

// All ten answer wrongly from minute 10, and are restarted from 30 to 33 if that is found.
TEST(Boxes, ThatCorruptServeNothing) {
  const auto corrupting = [](const std::string& found) {
    return serve({}, strikes_at(10, "host", "repair: 0s, corruption: {found: " + found + "}"));
  };
  EXPECT_EQ(corrupting("20min").ledger(), "productive 770, lost_work 200, restart 30");
  EXPECT_NEAR(corrupting("20min")["serving.served"], 0.77, 1e-6);
  EXPECT_EQ(corrupting("1y").causes(), "a 900");
}

// At half of its power a box has 65% of its speed.
TEST(Boxes, SlowDownUnderACap) {
  const PoolRun run = serve({}, {"power.limits.domain=500W"});
  EXPECT_EQ(run.causes(), "power_cap 350");
  EXPECT_NEAR(run["serving.served"], 6.5 / 8, 1e-9);
}

// The trainer's fault at 10 costs it 10 + 1 + 6 minutes, and the box's is the first timeline's.
TEST(Boxes, ServeBesideATrainingJobOnAnotherPlatform) {
  constexpr const char* two_halls = R"(
duration: 100min
replications: 1
cluster:
  spares: {domains: 0}
  buildings: [{name: ads, platform: gh200, domains: 10}, {name: hall, domains: 1}]
jobs:
  train: {gpus: 64, platform: clemente, checkpoint: {interval: 1h, stall: 0s}}
  ads:
    platform: gh200
    recovery: {detect: 2min, restart: 3min}
    serving: {boxes: 10, scoring: {flops: 495e9}, demand: {peak: 8000}}
)";
  const PoolRun run(two_halls, {{10, "domain", 0, 20}, {10, "domain", 10}});
  EXPECT_NEAR(run["jobs.train.goodput"], 0.83, 1e-9);
  EXPECT_NEAR(run["jobs.ads.goodput"], 0.977, 1e-9);
  EXPECT_NEAR(run["jobs.ads.serving.served"], 0.998, 1e-9);
  EXPECT_EQ(run["serving.served"], run["jobs.ads.serving.served"]);
}

// At a load of 80% a request takes 10 ms / 20%, and 1 ms on top.
TEST(Latency, IsThatOfASharedProcessor) {
  const auto within = [](const std::string& latency, const Settings& more = {}) {
    return serve({}, more + Settings{"job.serving.latency=" + latency})["serving.within_latency"];
  };
  EXPECT_EQ(within("{target: 51ms}"), 1);
  EXPECT_EQ(within("{target: 50.9ms}"), 0);
  EXPECT_EQ(within("{target: 50ms, fixed: 0s}"), 1);
  EXPECT_EQ(within("{target: 26ms, request: 5}"), 1);
  EXPECT_EQ(within("{target: 10ms}", {"job.serving.demand.peak=1"}), 0);

  // At 65% of their speed and half of that load: 10 ms / 65% / 50% + 1 ms = 31.8 ms.
  const Settings capped{"power.limits.domain=500W", "job.serving.demand.peak=3250"};
  EXPECT_EQ(within("{target: 31.9ms}", capped), 1);
  EXPECT_EQ(within("{target: 31.7ms}", capped), 0);
}

// Demand rises from 4,000 to 8,000 at noon and falls again, with a mean of 6,000. It is over the
// 7,000 of seven boxes from 9 to 15 h, by 500 on average, and over 90% of that for 1,700 / 4,000 of
// the day.
TEST(DailyDemand, IsIntegratedExactly) {
  const Settings triangle{"job.serving.boxes=7", "job.serving.demand.daily=[50%, 100%]"};
  const PoolRun day = serve({}, triangle + Settings{"duration=1d"});
  EXPECT_NEAR(day["serving.availability"], 0.75, 1e-9);
  EXPECT_NEAR(day["serving.ads_per_second"], 6000 - 500 / 4.0, 1e-6);
  EXPECT_NEAR(day["serving.within_latency"], 0.575, 1e-9);

  // Ten hours of a third day reach 7,333, and add an hour in which 167 are lacking.
  const PoolRun longer = serve({}, triangle + Settings{"duration=58h"});
  EXPECT_NEAR(longer["serving.availability"], 1 - 13 / 58.0, 1e-9);
  EXPECT_NEAR(longer["serving.served"],
              1 - (12 * 500 + 500 / 3.0) / (48 * 6000 + 10 * 17'000 / 3.0), 1e-9);
}

// Eight boxes are just enough. Three are out from 18 h to 30 h, while the demand goes from 6,000 to
// 4,000 and back. It is over 5,000 in the first and the last 3 hours, by 500 on average.
TEST(DailyDemand, AnOutageAcrossMidnightCostsWhatTheNightAsksFor) {
  const PoolRun run =
      serve({{1080, "host", 0, 720}, {1080, "host", 1, 720}, {1080, "host", 2, 720}},
            {"duration=2d", "job.recovery={detect: 0s, restart: 0s}", "job.serving.boxes=8",
             "job.serving.demand.daily=[50%, 100%]"});
  EXPECT_NEAR(run["serving.availability"], 1 - 6 / 48.0, 1e-9);
  EXPECT_NEAR(run["serving.served"], 1 - 6 * 500 / (48 * 6000.0), 1e-9);
}

// 55% of 100,000 is a little over 55,000 in floating point.
TEST(DailyDemand, BoxesThatJustCarryAPlateauAreEnough) {
  const PoolRun run = serve({}, {"duration=1d", "job.serving.boxes=55",
                                 "job.serving.demand={peak: 100k, daily: [55%, 55%, 100%]}"});
  EXPECT_NEAR(run["serving.availability"], 1 / 3.0, 1e-9);
}

// Each box is up for 4 h and down for 1 h on average, whatever the shape of its repair times.
Settings often_down() {
  return {"duration=30d",
          "warmup=1d",
          "replications=40",
          "job.recovery={detect: 0s, restart: 0s}",
          "faults.classes.box={component: host, mtbf: 4h}",
          "faults.classes.box.repair={distribution: lognormal, mean: 1h, sigma: 0.5}"};
}

// The mean of `value` over the number of boxes that are up.
template <class Value>
double binomial_mean(int boxes, Value value) {
  constexpr double up = 0.8;
  double sum = 0;
  double chance = std::pow(1 - up, boxes);
  for (int count = 0; count <= boxes; ++count) {
    sum += chance * value(count);
    chance *= up / (1 - up) * (boxes - count) / (count + 1);
  }
  return sum;
}

double chance_of_sixteen(int boxes) {
  return binomial_mean(boxes, [](int count) { return count >= 16 ? 1 : 0; });
}

void expect_within_interval(const Estimate& estimate, double formula) {
  EXPECT_LT(estimate.ci95_low, formula);
  EXPECT_GT(estimate.ci95_high, formula);
  EXPECT_LT(estimate.ci95_high - estimate.ci95_low, 0.015);
}

TEST(Availability, MatchesTheBinomialFormula) {
  const Result result = run_yaml(
      ten_boxes, often_down() + Settings{"job.serving.boxes=20", "job.serving.demand.peak=16k"});
  EXPECT_NEAR(chance_of_sixteen(20), 0.6296, 1e-4);
  expect_within_interval(result.figure("serving.availability"), chance_of_sixteen(20));
  expect_within_interval(result.figure("serving.served"),
                         binomial_mean(20, [](int count) { return std::min(count, 16) / 16.0; }));
}

// Over a day the demand is spread evenly between 13.5 and 18 boxes.
TEST(Availability, MatchesItUnderADailyCurve) {
  const Result result = run_yaml(
      ten_boxes, often_down() + Settings{"job.serving.boxes=20",
                                         "job.serving.demand={peak: 18k, daily: [75%, 100%]}"});
  expect_within_interval(result.figure("serving.availability"), binomial_mean(20, [](int count) {
                           return std::clamp((count - 13.5) / 4.5, 0.0, 1.0);
                         }));
}

TEST(Availability, OptimizeFindsTheBoxesThatTheFormulaAsksFor) {
  ASSERT_LT(chance_of_sixteen(22), 0.9);
  ASSERT_GT(chance_of_sixteen(23), 0.9);
  const Scratch scratch;
  std::vector<std::string> arguments{"optimize",   scratch.write("boxes.yaml", ten_boxes),
                                     "--vary",     "job.serving.boxes=18:28:1",
                                     "--minimize", "job.serving.boxes",
                                     "--require",  "serving.availability>=90%"};
  for (const std::string& setting :
       often_down() + Settings{"job.serving.demand.peak=16k", "replications=5"})
    arguments.insert(arguments.end(), {"--set", setting});
  const Outcome found = scratch.racksim(arguments);
  EXPECT_EQ(found.status, 0) << found.err;
  EXPECT_THAT(found.out, ::testing::HasSubstr("job.serving.boxes=23\n"));
}

TEST(ServingInput, Mistakes) {
  expect_refused(
      ten_boxes,
      {{"job.serving.boxes=0", "job.serving.boxes", "from 1 to 16,000,000"},
       {"job.serving.scoring=null", "job.serving.scoring.flops", "missing"},
       {"job.serving.scoring.flops=14MFLOPS", "scoring.flops", "no unit for it: use k, M, B or T"},
       {"job.serving.scoring.experts={count: 2, active: 3}", "experts.active", "more than `count`"},
       {"job.serving.matching.place=cpu", "matching.place", "expected box or remote"},
       {"job.serving.efficiency.hbm=0%", "efficiency.hbm", "from 0.01% to 100%"},
       {"job.serving.demand=null", "job.serving.demand.peak", "missing"},
       {"job.serving.demand.daily=[50%, 90%]", "demand.daily", "Make its highest point 100%"},
       {"job.serving.latency.target=1ms", "latency.target", "Give more than `fixed`"},
       {"job.recovery.replica.gpus=1", "job.recovery.replica", "a box recovers alone"},
       {"job.recovery.restart_fails=10%", "job.recovery.restart_fails", "a box recovers alone"},
       {"cluster.platform=clemente", "job.serving", "give `compute` and `hbm_bandwidth`"},
       {"cluster.buildings=[{domains: 9}]", "job.serving.boxes", "Use at most 9, or add domains"}});
  EXPECT_THAT(error_from(std::string(ten_boxes) + "  gpus: 8\n"),
              ::testing::AllOf(::testing::HasSubstr("gpus"), ::testing::HasSubstr("serving")));
}

// With 8 of 72 GPUs idle, the gain is the one that is given.
TEST(Serving, BoxesComputeFasterOnThePowerOfIdleGpus) {
  const auto rate = [](const std::string& gain) {
    return serve({}, {"cluster.platform=clemente",
                      "platforms.clemente={compute: 1PFLOPS, hbm_bandwidth: 8TB/s}",
                      "cluster.spares.power_gain=" + gain})["serving.box_rate"];
  };
  EXPECT_NEAR(rate("10%") / rate("0%"), 1.1, 1e-12);
}

}  // namespace
}  // namespace racksim::testing

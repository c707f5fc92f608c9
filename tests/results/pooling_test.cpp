// Figures over runs that differ in length and in their worst moments.
#include <gmock/gmock.h>

#include <algorithm>

#include "report/comparison_words.hpp"
#include "report/text/run_text.hpp"
#include "results/closed_form.hpp"
#include "support/examples.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

// Without spare domains, some runs do their day of work in 26 h and others take weeks.
const Settings a_day_of_work{"replications=400", "platforms.clemente.price=3",
                             "cluster.spares.domains=0", "job.work=1d",
                             "job.recovery.replica=null"};

TEST(Pooling, EachShareIsATotalOverATotal) {
  const Result result = prometheus(a_day_of_work + Settings{"power={}"});
  const double hours = mean(result, "elapsed_hours");
  EXPECT_NEAR(mean(result, "goodput"), 24 / hours, 1e-9);
  EXPECT_LT(mean(result, "goodput"), 0.4);
  EXPECT_NEAR(mean(result, "fleet_goodput"), 24 / hours * 64 / 72, 1e-9);
  EXPECT_NEAR(mean(result, "effective_gpus"), 24 / hours * 32768 * 1.075, 1e-4);
  EXPECT_NEAR(mean(result, "power.mean_watts") * hours / 1e6, mean(result, "energy.total"), 1e-6);
  EXPECT_NEAR(mean(result, "ledger.waiting") * mean(result, "cost.total") * 64 / 72,
              mean(result, "cost.waiting"), 1e-2);

  double of_causes = 0;
  for (const CauseResult& cause : result.causes()) of_causes += cause.lost_gpu_hours;
  EXPECT_NEAR(of_causes / (32768 * hours),
              1 - mean(result, "goodput") - mean(result, "ledger.checkpoint"), 1e-9);
}

TEST(Pooling, TheDesignThatEndsSoonerWinsAComparison) {
  const Contender lean{"lean", prometheus(a_day_of_work)};
  const Contender spared{
      "spared", prometheus(a_day_of_work +
                           Settings{"cluster.spares.domains=2%", "job.recovery.restart=65min"})};
  EXPECT_THAT(
      answer_of(lean, spared),
      ::testing::ContainsRegex("GPU-hour is .* lower; it ends .* sooner and costs .* less$"));
}

TEST(Pooling, AComparisonSaysThatASmallerJobHasLessWork) {
  const Contender whole{"whole", prometheus(a_day_of_work)};
  const Contender half{"half", prometheus(a_day_of_work + Settings{"job.gpus=16384"})};
  EXPECT_THAT(answer_of(whole, half),
              ::testing::EndsWith("less, for 50.0% fewer GPU-hours of work"));
}

// Under drift, most of the worst hours lie in a few runs.
TEST(Pooling, TheP99OfHostsDownIsThatOfAllRuns) {
  const Result result = prometheus(
      {"replications=40", "duration=10d", "job.gpus=4096", "faults.drift={sigma: 1, period: 60d}"});
  const auto share_above = [&](int level) {
    double share = 0;
    auto weight = result.shares.begin();
    result.for_each_run([&](const Tally& tally) {
      share += *weight++ * to_hours(tally.hosts_down.time_above(level)) / 240;
    });
    return share;
  };
  const Estimate p99 = result.figure("hosts_down_p99");
  EXPECT_LE(share_above(static_cast<int>(p99.mean)), 0.01);
  EXPECT_GT(share_above(static_cast<int>(p99.mean) - 1), 0.01);
  EXPECT_GT(p99.mean, 2 * p99.p50);
}

TEST(Pooling, TheP99OfHostsDownNeedsNoPrecisionFinerThanAHost) {
  const Result result = prometheus({"replications=10", "duration=10d", "job.gpus=2048"},
                                   {.precision = WantedPrecision{"hosts_down_p99", 0.01, true}});
  EXPECT_EQ(result.missed_precision, "");
  const Estimate p99 = result.figure("hosts_down_p99");
  EXPECT_LE(p99.ci95_high - p99.ci95_low, 2);
}

TEST(Pooling, TheParagraphOnSparesHasTheWorstOfAllRuns) {
  const Result result = prometheus({});
  int most_down = 0;
  double short_runs = 0;
  for (const Tally& tally : result.tallies) {
    most_down = std::max(most_down, tally.hosts_down.highest());
    short_runs += tally.fleet.short_of_hardware > no_time ? 1 : 0;
  }
  ASSERT_GT(short_runs, 0);
  EXPECT_NEAR(mean(result, "hardware_short_chance"), short_runs / 100, 1e-12);
  std::string text = run_text(result);
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  EXPECT_THAT(text, HasSubstr("and0inthetightestpool"));
  EXPECT_THAT(text, HasSubstr("runsoutofdomainsin" + percent(short_runs / 100, 1)));
  EXPECT_THAT(text, HasSubstr("P99," + std::to_string(most_down) + "atmost"));
}

TEST(ClosedForm, IsLeftOutWhereItDoesNotApply) {
  // Uploads slow the exchange between the two buildings.
  EXPECT_FALSE(closed_form(run_yaml(R"(
duration: 30d
replications: 2
cluster: {spares: {domains: 8}, buildings: [{count: 2, domains: 80, bandwidth: 200GB/s}]}
faults: {preset: muse-wonder}
job:
  gpus: 8192
  model: {parameters: 400B, tokens_per_step: 16M}
  checkpoint: {interval: 2min, stall: 2s}
)"))
                   .has_value());
  // A run of a few cycles is no long run.
  EXPECT_FALSE(closed_form(run_yaml(crashes, {"job.checkpoint.interval=5d"})).has_value());
}

TEST(RunText, SaysThatNothingCanFail) {
  EXPECT_THAT(answer_of(run_yaml("job: {gpus: 64}")), HasSubstr("nothing in it can fail"));
  EXPECT_THAT(answer_of(run_yaml(one_fault, {"duration=1h"})), HasSubstr("never interrupted"));
}

// Replicas of two domains leave an odd one over, and 289 domains take a second building.
TEST(SweepText, ShowsTheSparesAndBuildingsThatEachPointHas) {
  const Scratch scratch;
  scratch.write("fill.yaml",
                "{replications: 1, cluster: {buildings: [{domains: 10}]}, job: {gpus: "
                "fill, recovery: {replica: {gpus: 128}}}}");
  EXPECT_THAT(scratch.succeed("racksim sweep fill.yaml --vary cluster.spares.domains=1,2"),
              ::testing::ContainsRegex("in all\n +1 .* 2\n +2 .* 2\n"));
  scratch.write("full.yaml", "{replications: 1, job: {gpus: 18368}}");
  EXPECT_THAT(scratch.succeed("racksim sweep full.yaml --vary cluster.spares.domains=1,2"),
              ::testing::ContainsRegex("Buildings\n +1 .* 1\n +2 .* 2\n"));
}

}  // namespace
}  // namespace racksim::testing

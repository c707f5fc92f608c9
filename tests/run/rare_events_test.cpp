// Estimates where the costliest faults come seldom or never in the replications.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "study/baseline.hpp"
#include "study/comparison.hpp"
#include "study/search/optimization.hpp"
#include "support/examples.hpp"

namespace racksim::testing {
namespace {

// The crashes give it a small spread, which alone would make a narrow interval.
constexpr const char* quiet_fleet = R"(
duration: 30d
cluster: {spares: {domains: 2}}
faults: {classes: {crash: {component: host, mtbf: 4000h, repair: 0s}}}
job: {gpus: 512}
)";

struct RareCase {
  const char* name;
  Settings settings;
};

void PrintTo(const RareCase& given, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << given.name;
}

std::string long_tailed(const std::string& mean) {
  return "{distribution: lognormal, mean: " + mean + ", sigma: 1}";
}

// A plain total over a total, which owes nothing to forced runs and their weights.
double long_run_goodput(const Settings& settings, int replications) {
  GpuTime productive = 0;
  GpuTime all = 0;
  const Plan plan(scenario_from(quiet_fleet, settings));
  for (const Tally& tally : run_replications(plan, {0, 0, replications}, {})) {
    productive += tally.work.ledger[Bucket::productive];
    all += tally.work.ledger.total();
  }
  return to_gpu_hours(productive) / to_gpu_hours(all);
}

class RareAndCostly : public ::testing::TestWithParam<RareCase> {};

TEST_P(RareAndCostly, TheIntervalOfGoodputHoldsTheLongRunValue) {
  constexpr int seeds = 40;
  const Settings& settings = GetParam().settings;
  const double truth = long_run_goodput(settings, 6000);
  for (const int replications : {20, 100}) {
    int held = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
      const Estimate goodput =
          run_yaml(quiet_fleet, settings + Settings{"seed=" + std::to_string(seed),
                                                    "replications=" + std::to_string(replications)})
              .figure("goodput");
      held += goodput.ci95_low <= truth && truth <= goodput.ci95_high ? 1 : 0;
    }
    EXPECT_GE(held, 0.9 * seeds) << "at " << replications << " replications";
  }
}

INSTANTIATE_TEST_SUITE_P(
    Faults, RareAndCostly,
    ::testing::Values(
        RareCase{"Buildings",
                 {"faults.classes.a={component: building, mtbf: 5y, repair: " + long_tailed("2d") +
                  "}"}},
        RareCase{
            "Pods",
            {"cluster.spares.domains=1",
             "faults.classes.a={component: pod, mtbf: 3y, repair: " + long_tailed("1d") + "}"}},
        RareCase{
            "TooFewSpares",
            {"cluster.spares.domains=3",
             "faults.classes.a={component: domain, mtbf: 70d, repair: " + long_tailed("3d") + "}"}},
        RareCase{
            "Bursts",
            {"cluster.spares.domains=4",
             "faults.classes.a={component: domain, mtbf: 600d, repair: 2d, burst: {size: 2}}"}},
        RareCase{"Corruption",
                 {"faults.classes.a={component: gpu, mtbf: 2e7h, repair: 1d, corruption: {found: " +
                  long_tailed("5d") + "}}"}},
        RareCase{"GridOutages",
                 {"power.grid.outage={mtbf: 3y, supply: 0%, length: " + long_tailed("12h") + "}"}}),
    [](const auto& given) { return given.param.name; });

// Nothing but the outage costs time, so the goodput is the share of time that the part is up.
constexpr const char* free_recovery = R"(
duration: 30d
replications: 400
cluster: {spares: {domains: 0}}
job:
  gpus: 64
  step: 1s
  checkpoint: {interval: 1s, stall: 0s, persist: 0s}
  recovery: {detect: 0s, restart: 0s}
)";

// These faults come in one replication of 1,200, so the runs that have them forced tell all.
TEST(ForcedRuns, PriceAFaultThatNoReplicationMeets) {
  const double down = 2 / (36500 + 2.0);
  for (const std::string& setting : std::vector<std::string>{
           "faults.classes.a={component: building, mtbf: 100y, repair: 2d}",
           "faults.classes.a={component: building, mtbf: 100y, repair: " + long_tailed("2d") + "}",
           "faults.classes.a={component: bag_link, mtbf: 100y, repair: 2d}",
           "power={trip: {reset: 1s}, grid: {a: {mtbf: 100y, supply: 0%, length: 2d}}}"}) {
    const Result result = run_yaml(free_recovery, {setting});
    const Estimate waiting = result.figure("ledger.waiting");
    EXPECT_LE(waiting.ci95_low, down) << setting;
    EXPECT_GE(waiting.ci95_high, down) << setting;
    EXPECT_LT(waiting.ci95_high - waiting.ci95_low, down) << setting;
    EXPECT_NEAR(std::accumulate(result.shares.begin(), result.shares.end(), 0.0), 1, 1e-12);
  }
}

// The work takes a day of the 30, and the fault has to be forced within it. An outage of 1 h comes
// once in 1,000 days.
TEST(ForcedRuns, AllowForRunsThatEndEarly) {
  const Estimate hours =
      run_yaml(free_recovery,
               {"job.work=1d", "faults.classes.a={component: building, mtbf: 1000d, repair: 1h}"})
          .figure("elapsed_hours");
  EXPECT_THAT(24.001,
              ::testing::AllOf(::testing::Ge(hours.ci95_low), ::testing::Le(hours.ci95_high)));
  EXPECT_GT(hours.ci95_low, 24.0004);
}

// One run in 900 meets an outage that outlasts the 30 days, and none of these 20 does.
TEST(ForcedRuns, ThatAreCutShortMakeTheTotalsLowerBounds) {
  const Settings settings{"replications=20", "job.work=20d",
                          "faults.classes.a={component: building, mtbf: 50y, repair: 10d}"};
  const Result cut = run_yaml(free_recovery, settings + Settings{"faults.classes.a.repair=11d"});
  ASSERT_EQ(cut.figure("elapsed_hours").p95, 480);
  EXPECT_FALSE(std::isnan(cut.lower_bound("elapsed_hours")));
  EXPECT_THAT(cut.warnings(),
              ::testing::Contains(::testing::HasSubstr("Rare faults leave `job.work` undone")));
  EXPECT_TRUE(std::isnan(
      run_yaml(free_recovery, settings + Settings{"duration=60d"}).lower_bound("elapsed_hours")));
}

// Only a forced run has the building out.
TEST(ForcedRuns, ShowInTheExtremes) {
  const Result result = run_yaml(
      free_recovery,
      {"replications=20", "faults.classes.a={component: building, mtbf: 1000y, repair: 2d}"});
  ASSERT_EQ(result.sorted_values("hardware_short_share").back(), 0);
  EXPECT_NEAR(result.extremes("hardware_short_share").high, 2 / 30.0, 1e-9);
}

// No run lacks a domain, and still each job has to allow for a shortage in its own pool.
TEST(Mishaps, AreStagedForEachJob) {
  const Result result = run_yaml(R"(
duration: 30d
replications: 10
cluster: {spares: {domains: 2, shared: false}}
faults: {classes: {rack: {component: domain, mtbf: 4y, repair: 2d}}}
jobs: {a: {gpus: 256}, b: {gpus: 256}}
)");
  for (const std::string job : {"a", "b"}) {
    const Estimate waiting = result.figure("jobs." + job + ".ledger.waiting");
    EXPECT_GT(waiting.ci95_high, waiting.mean + 1e-3) << job;
    EXPECT_GT(result.sample("jobs." + job + ".ledger.waiting").unseen.at("shortage"), 1e-3) << job;
  }
}

// Five interruptions are to be expected in all runs together, so their count is lopsided.
TEST(Intervals, OfTheMtbiHoldOnFewFaults) {
  constexpr int seeds = 100;
  int held = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    const Result result =
        run_yaml(free_recovery, {"replications=4", "seed=" + std::to_string(seed),
                                 "faults.classes.a={component: domain, mtbf: 24d, repair: 0s}"});
    const Range mtbi = result.range({"mtbi_gpu_hours"});
    held += mtbi.low <= 64 * 576 && 64 * 576 <= mtbi.high ? 1 : 0;
  }
  EXPECT_GE(held, 0.9 * seeds);
}

// With three faults to be expected, exp(-3) = 5% of such runs would meet none.
TEST(Intervals, OfAnMtbiWithoutAFaultStartAtAThirdOfTheTimeSimulated) {
  const Result result =
      run_yaml(free_recovery,
               {"replications=1", "faults.classes.a={component: domain, mtbf: 1000y, repair: 0s}"});
  EXPECT_NEAR(result.lower_bound("mtbi_gpu_hours"), 64 * 720 / 3.0, 1e-6);
}

TEST(ForcedRuns, ArePairedBetweenScenarios) {
  const Settings rare{"replications=20",
                      "faults.classes.a={component: building, mtbf: 5y, repair: 2d}"};
  const Result base = run_yaml(quiet_fleet, rare);
  const Difference none = difference(base, run_yaml(quiet_fleet, rare), "goodput");
  EXPECT_EQ(none.change.ci95_low, 0);
  EXPECT_EQ(none.change.ci95_high, 0);
  // A minute more for each restart shows, though it is far less than the cost of one outage.
  const Result slower = run_yaml(quiet_fleet, rare + Settings{"job.recovery.restart=7min"});
  EXPECT_TRUE(difference(base, slower, "ledger.restart").is_clear());
}

TEST(ForcedRuns, AreNotNeededForPrometheus) {
  const Result result = prometheus({});
  EXPECT_TRUE(result.rare.forced.empty());
  // Student's interval of these runs alone is the narrowest that could be honest.
  const Sample sample = result.sample("goodput");
  const Estimate goodput = result.figure("goodput");
  EXPECT_LT(goodput.ci95_high - goodput.ci95_low, 1.5 * 2 * 1.984 * std::sqrt(sample.variance()));
}

// A job restart comes in about one run of 200, and without checkpoints it loses half of the run.
TEST(Optimize, DoesNotTakeANeverSeenRestartForNone) {
  for (int seed = 1; seed <= 5; ++seed) {
    const Sweep sweep{Draft("prometheus-32k", {{"replications=20"},
                                               {"seed=" + std::to_string(seed)},
                                               {"job.gpus=2048"},
                                               {"job.recovery.replica.gpus=512"},
                                               {"duration=30d"}}),
                      Grid({parse_axis("job.checkpoint.interval=10min,1h,6h,1d,30d", {})}, false)};
    const Optimization found = optimize(sweep, parse_objective("goodput", true, sweep.grid, {}));
    std::vector<int> best{found.winner.value().number};
    EXPECT_NE(best.front(), 4) << "seed " << seed;
    for (const Point& tie : found.ties) best.push_back(tie.number);
    EXPECT_THAT(best, ::testing::Contains(2)) << "seed " << seed;
  }
}

// The corruption takes a fifth of the goodput, and spreads the runs from 20% to 96%.
TEST(Baseline, AChangeThatSpreadsTheRunsDoesNotWidenItsOwnLimit) {
  const BaselineEntry before = baseline_entry(prometheus({"replications=20"}));
  for (int seed = 1; seed <= 10; ++seed) {
    const BaselineEntry after = baseline_entry(prometheus(
        {"replications=20", "seed=" + std::to_string(seed),
         "faults.classes.sdc={component: gpu, mtbf: 5e7h, repair: 1d, corruption: {found: 20d}}"}));
    const Shift goodput = shifts_between(before, after, 1).front();
    ASSERT_EQ(goodput.figure, "goodput");
    EXPECT_FALSE(goodput.passed()) << "seed " << seed;
  }
}

// The outages cost 0.55 points, and five times as many of them 2.7.
TEST(Baseline, CatchesARareFaultThatComesMoreOften) {
  const auto entry = [](const std::string& mtbf) {
    return baseline_entry(run_yaml(
        quiet_fleet, {"faults.classes.a={component: building, repair: 10d, mtbf: " + mtbf + "}"}));
  };
  const std::vector<Shift> shifts = shifts_between(entry("5y"), entry("1y"), 1);
  EXPECT_FALSE(std::all_of(shifts.begin(), shifts.end(), std::mem_fn(&Shift::passed)));
}

// Corruption costs about 512 GPUs x 5 d / mtbf, which goes from 0.7 points to 2.8.
TEST(Baseline, CatchesMoreOfACorruptionThatItKnows) {
  const auto entry = [](const std::string& mtbf, int seed) {
    return baseline_entry(run_yaml(
        quiet_fleet,
        {"seed=" + std::to_string(seed), "faults.classes.crash.mtbf=20000h",
         "faults.classes.a={component: gpu, repair: 1h, corruption: {found: 5d}, mtbf: " + mtbf +
             "}"}));
  };
  int caught = 0;
  for (int seed = 1; seed <= 10; ++seed)
    caught += shifts_between(entry("1000y", seed), entry("250y", 10 + seed), 1)[0].passed() ? 0 : 1;
  EXPECT_GE(caught, 8);
}

TEST(Baseline, RareFaultsThatItKnowsRaiseNoAlarm) {
  std::vector<BaselineEntry> entries;
  for (int seed = 1; seed <= 60; ++seed) {
    entries.push_back(baseline_entry(run_yaml(
        quiet_fleet,
        {"replications=20", "seed=" + std::to_string(seed),
         "faults.classes.a={component: building, mtbf: 5y, repair: " + long_tailed("2d") + "}"})));
  }
  int alarms = 0;
  for (const BaselineEntry& before : entries) {
    for (const BaselineEntry& after : entries) {
      const std::vector<Shift> shifts = shifts_between(before, after, 1);
      alarms += std::all_of(shifts.begin(), shifts.end(), std::mem_fn(&Shift::passed)) ? 0 : 1;
    }
  }
  EXPECT_LE(alarms, 60 * 59 / 1000);
}

}  // namespace
}  // namespace racksim::testing

// Under `warmup: auto`, time 0 is like any other moment of the fleet's life.
#include <gmock/gmock.h>

#include <cmath>

#include "support/examples.hpp"
#include "support/long_run.hpp"

namespace racksim::testing {
namespace {

// 1,800 hosts, of which the job uses next to none, in their first hour.
Result first_hour(const Settings& settings) {
  return run_yaml(
      "{duration: 1h, replications: 40, cluster: {spares: {domains: 99}}, job: {gpus: 64}}",
      settings);
}

void expect_long_run_mean(const Result& result, const std::string& figure, double expected) {
  const double error = std::sqrt(result.sample(figure).variance());
  EXPECT_NEAR(mean(result, figure), expected, 4 * error);
  EXPECT_LT(error, 0.04 * expected);
}

// A host is down for the share repair / (mtbf + repair) of its time, whatever the distributions.
TEST(LongRunStart, HasTheBacklogOfRepairs) {
  for (const std::string repair : {"35d", "{distribution: exponential, mean: 35d}",
                                   "{distribution: lognormal, mean: 35d, sigma: 1.5}",
                                   "{distribution: weibull, mean: 35d, shape: 0.6}"}) {
    SCOPED_TRACE(repair);
    expect_long_run_mean(first_hour(hosts_fail("965d", repair)), "hosts_down_mean", 63);
  }
  expect_long_run_mean(first_hour(hosts_fail("10d", "10d")), "hosts_down_mean", 900);
  EXPECT_LT(mean(first_hour(hosts_fail("965d", "35d") + Settings{"warmup=0s"}), "hosts_down_mean"),
            1);
}

TEST(LongRunStart, HasTheShopsStagesAndRelapses) {
  expect_long_run_mean(
      first_hour(hosts_fail("965d", "5d") + Settings{"faults.shop.quarantine=30d"}),
      "hosts_down_mean", 63);
  // Each fault brings one more on average, so a host has 2 x 5 d of repairs for each 1,000 d up.
  expect_long_run_mean(
      first_hour(hosts_fail("1000d", "5d") +
                 Settings{"faults.shop.relapse={share: 50%, after: 20d}", "replications=120"}),
      "hosts_down_mean", 1800 * 10 / 1010.0);
}

// One crew that is busy 80% of the time has 0.8 / (1 - 0.8) hosts on hand.
TEST(LongRunStart, HasTheQueueForCrews) {
  expect_long_run_mean(first_hour(hosts_fail("2250d", "{distribution: exponential, mean: 1d}") +
                                  Settings{"faults.shop.crews=1", "replications=1500"}),
                       "hosts_down_mean", 4);
}

// One crew mends a host in 5 d, which is what 400 hosts give it to do. All others are down.
TEST(LongRunStart, HasTheBacklogOfTooFewCrews) {
  expect_long_run_mean(first_hour(hosts_fail("2000d", "{distribution: exponential, mean: 5d}") +
                                  Settings{"faults.shop.crews=1"}),
                       "hosts_down_mean", 1400);
}

TEST(LongRunStart, HasTheOutagesOfTheGrid) {
  expect_long_run_mean(
      first_hour({"replications=2500", "power.grid.a={mtbf: 20d, length: 10d, supply: 0%}"}),
      "hardware_short_share", 1 / 3.0);
}

// The grid is up for 2/3 of the time, and fails once in 20 d of that: 1 outage begins in 30 d.
TEST(LongRunStart, CountsNoOutageOfTheGridThatBeganEarlier) {
  const Result result = first_hour({"replications=800", "duration=30d", "power.trip.reset=1s",
                                    "power.grid.a={mtbf: 20d, length: 10d, supply: 0%}"});
  expect_long_run_mean(result, "interruptions", 1);
  expect_long_run_mean(result, "power.drops", 1);
  EXPECT_EQ(result.causes().at(0).faults, mean(result, "power.drops"));
}

// With stores for half of each outage, the site is dark for 5 d of every 30.
TEST(LongRunStart, HasTheStoresThatAnOutageHasDrained) {
  const Settings outages{"replications=5000",
                         "cluster.spares.domains=0",
                         "platforms.clemente.power=72kW",
                         "power={idle: 0%, swing: 0%, trip: {reset: 1s}}",
                         "power.backup.site_storage={energy: 7680kWh, recharge: 1s}",
                         "power.grid.a={mtbf: 20d, length: 10d, supply: 0%}"};
  const Result result = first_hour(outages);
  expect_long_run_mean(result, "hardware_short_share", 1 / 6.0);
  EXPECT_LT(mean(result, "power.drops"), 0.01);
}

TEST(LongRunStart, LeavesTheSiteUpWhereDimmerFitsTheSupply) {
  const Settings curtailed{"cluster.spares.domains=0",
                           "power.grid.a={mtbf: 1d, length: 10d, supply: 70%}"};
  EXPECT_LT(mean(first_hour(curtailed), "goodput"), 0.5);
  EXPECT_EQ(mean(first_hour(curtailed + Settings{"power.dimmer={}", "power.grid.a.notice=1h"}),
                 "hardware_short_share"),
            0);
}

// Without notice the caps come too late, so the site is dark through each event as without Dimmer.
TEST(LongRunStart, HasTheDropsThatDimmerComesTooLateFor) {
  expect_long_run_mean(first_hour({"replications=2500", "cluster.spares.domains=0",
                                   "power={dimmer: {}, trip: {reset: 1s}}",
                                   "power.grid.a={mtbf: 20d, length: 10d, supply: 70%}"}),
                       "hardware_short_share", 1 / 3.0);
}

// Of each 14 h, the site is dark for 4 and for the first 2 of the rest, unless the grid fails
// again.
TEST(LongRunStart, HasTheResetAfterAnOutage) {
  expect_long_run_mean(first_hour({"replications=2500", "power.trip.reset=2h",
                                   "power.grid.a={mtbf: 10h, length: 4h, supply: 0%}"}),
                       "hardware_short_share", (4 - 10 * std::expm1(-0.2)) / 14);
}

TEST(LongRunStart, GoesByTheDemandOfAServingJob) {
  const auto dark_share = [](const std::string& supply) {
    return mean(run_yaml(R"(
duration: 1h
cluster: {platform: gh200, spares: {domains: 0}}
job: {serving: {boxes: 20, scoring: {flops: 14M}, demand: {peak: 300M}}}
)",
                         {"power.grid.a={mtbf: 1d, length: 9d, supply: " + supply + "}"}),
                "hardware_short_share");
  };
  // The boxes draw 57% of their full power at this demand.
  EXPECT_EQ(dark_share("60%"), 0);
  EXPECT_GT(dark_share("55%"), 0.75);
}

// Parts of mixed ages fail at their class's rate from the first day: 1,800 hosts x 20 d / 1,000 d.
TEST(LongRunStart, HasTheMixOfAges) {
  const auto faults = [](const std::string& lifetime) {
    return first_hour(hosts_fail("1000d") +
                      Settings{"duration=20d", "faults.classes.a.lifetime=" + lifetime})
        .causes()
        .at(0)
        .faults;
  };
  for (const char* lifetime :
       {"{distribution: weibull, shape: 2}", "{distribution: weibull, shape: 0.7}",
        "{distribution: lognormal, sigma: 0.5}"}) {
    SCOPED_TRACE(lifetime);
    expect_poisson_count(40 * faults(lifetime), 40 * 36);
  }
  EXPECT_LT(faults("{distribution: weibull, shape: 2, age: 0s}"), 2);
}

// 37,656 GPUs have a fault of this class every 188,000 h each, for 2,160 h.
TEST(LongRunStart, GivesAgeingGpusOfPrometheusTheirRate) {
  const Result result = prometheus(
      {"replications=5", "faults.classes.gpu.lifetime={distribution: weibull, shape: 2}"});
  ASSERT_EQ(result.causes().at(0).name, "gpu");
  expect_poisson_count(5 * result.causes().at(0).faults, 5 * 37656 * 2160 / 188000.0);
}

TEST(LongRunStart, IsThatOfTheBuiltInScenarios) {
  const std::string repair = ".repair={distribution: lognormal, mean: 35d, sigma: 0.5}";
  const Settings long_repairs{"duration=30d", "replications=60", "faults.classes.gpu" + repair,
                              "faults.classes.hbm" + repair,
                              "cluster.spares={gpus_per_domain: 4, domains: 6%}"};
  const Result aged = prometheus(long_repairs + Settings{"warmup=1y"});
  expect_long_run_mean(prometheus(long_repairs), "goodput", mean(aged, "goodput"));
  EXPECT_LT(mean(aged, "goodput"), 0.87);
}

TEST(LongRunStart, ChangesNoFaultOfTheRun) {
  const auto hours = [](const std::string& warmup) {
    const LongRun run(hosts_fail("100h") + Settings{"duration=100h", "warmup=" + warmup,
                                                    "faults.drift={sigma: 1, period: 10h}"});
    std::vector<double> found;
    for (const Observation& fault : run.faults()) found.push_back(hour_of(fault));
    return found;
  };
  EXPECT_GT(hours("0s").size(), 5U);
  EXPECT_THAT(hours("33h"), ::testing::Pointwise(::testing::DoubleNear(1e-6), hours("0s")));
}

}  // namespace
}  // namespace racksim::testing

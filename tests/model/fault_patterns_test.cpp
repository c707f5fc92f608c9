// Lifetimes, bursts, changing rates and lemons, against closed forms. Each check would fail by
// chance about once in 10,000 seeds.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>
#include <set>

#include "base/sample.hpp"
#include "racksim/input_error.hpp"
#include "support/long_run.hpp"

namespace racksim::testing {
namespace {

using namespace std::chrono_literals;
using Sample = std::vector<double>;
using Curve = std::function<double(double)>;

double mean_of(const Sample& sample) {
  return std::accumulate(sample.begin(), sample.end(), 0.0) / size_of(sample);
}

double standard_error(const Sample& sample) {
  return sample_of(sample).standard_error();
}

// Kolmogorov and Smirnov: the chance of a distance over x / sqrt(n) is 2 exp(-2 x^2).
void expect_surviving(Sample sample, const Curve& surviving) {
  ASSERT_GT(sample.size(), 1000U);
  std::sort(sample.begin(), sample.end());
  double distance = 0;
  double left = size_of(sample);
  for (const double value : sample)
    distance = std::max(distance, std::abs(--left / size_of(sample) - surviving(value)));
  EXPECT_LT(distance, 2.23 / std::sqrt(size_of(sample)));
}

Curve weibull(double mean, double shape) {
  return [=](double age) {
    return std::exp(-std::pow(age * std::tgamma(1 + 1 / shape) / mean, shape));
  };
}

Curve lognormal(double mean, double sigma) {
  return [=](double age) {
    return std::erfc((std::log(age / mean) / sigma + sigma / 2) / std::numbers::sqrt2) / 2;
  };
}

// The first 150 of each of the 36 hosts, so that the end of the run cuts off no long ones.
Sample lives_in(const LongRun& run) {
  std::map<int, Sample> faults;
  for (const Observation& fault : run.faults()) faults[index_of(fault)].push_back(hour_of(fault));
  Sample lives;
  for (const auto& [host, hours] : faults) {
    for (std::size_t life = 0; life < 150; ++life)
      lives.push_back(hours.at(life) - (life > 0 ? hours[life - 1] : 0));
  }
  EXPECT_EQ(faults.size(), 36U);
  return lives;
}

// The job restarts some 30 times in each life, which must not set the age back.
TEST(Lifetimes, HaveTheirDistributionAndTheMtbfAcrossJobRestarts) {
  const std::vector<std::pair<std::string, Curve>> lifetimes{
      {"exponential", weibull(100, 1)},
      {"weibull, shape: 0.7", weibull(100, 0.7)},
      {"weibull, shape: 3", weibull(100, 3)},
      {"lognormal, sigma: 0.8", lognormal(100, 0.8)}};
  for (const auto& [lifetime, surviving] : lifetimes) {
    SCOPED_TRACE(lifetime);
    const LongRun run(
        hosts_fail("100h") +
        Settings{"duration=30000h", "faults.classes.a.lifetime={distribution: " + lifetime + "}"});
    EXPECT_GT(run.count<observed::JobRestart>(), 9000);
    const Sample lives = lives_in(run);
    expect_surviving(lives, surviving);
    EXPECT_NEAR(mean_of(lives), 100, 4 * standard_error(lives));
  }
}

// 9,000 hosts, each of which fails once at most.
TEST(Lifetimes, BeginAtTheirAgeWhenTheWarmUpDoes) {
  const Settings fleet = hosts_fail("100h", "1y") +
                         Settings{"job.gpus=32000", "duration=20h",
                                  "faults.classes.a.lifetime={distribution: weibull, shape: 2}"};
  const Curve surviving = weibull(100, 2);
  for (const auto& [age, warmup] : {std::pair(0, 0), {100, 0}, {60, 40}}) {
    const LongRun run(fleet + Settings{"faults.classes.a.lifetime.age=" + std::to_string(age) + "h",
                                       "warmup=" + std::to_string(warmup) + "h"});
    expect_binomial_count(
        run.count<observed::Fault>(), 9000,
        (surviving(age + warmup) - surviving(age + warmup + 20)) / surviving(age));
  }
}

TEST(Lifetimes, APartFarPastItsLifeFailsAtOnce) {
  const LongRun run(
      hosts_fail("1min", "1y") +
      Settings{"warmup=0s",
               "faults.classes.a.lifetime={distribution: weibull, shape: 50, age: 100y}"});
  ASSERT_EQ(run.count<observed::Fault>(), 36);
  EXPECT_LT(run.faults().back().at - time_zero, 1s);
}

TEST(Lifetimes, BurnInSparesNewAndRepairedPartsTheirYouth) {
  const LongRun run(hosts_fail("100h") +
                    Settings{"duration=60000h", "faults.screening.burn_in=50h",
                             "faults.classes.a.lifetime={distribution: weibull, shape: 0.5}"});
  const Curve surviving = weibull(100, 0.5);
  expect_surviving(lives_in(run),
                   [&](double life) { return surviving(50 + life) / surviving(50); });
}

// Each holds the faults that come within `length` of its first.
std::vector<Events> bursts_in(const LongRun& run, Duration length) {
  std::vector<Events> bursts;
  for (const Observation& fault : run.faults()) {
    if (bursts.empty() || fault.at - bursts.back().front().at > length) bursts.emplace_back();
    bursts.back().push_back(fault);
  }
  return bursts;
}

// A size of mean 4 has a mean square of 28, so 3,000 bursts bring 12,000 faults with a variance of
// 3,000 x 28.
TEST(Bursts, HaveGeometricSizesAndKeepTheMtbf) {
  const LongRun run(hosts_fail("36h") +
                    Settings{"duration=12000h", "faults.classes.a.burst.size=4"});
  const std::vector<Events> bursts = bursts_in(run, no_time);
  EXPECT_NEAR(run.count<observed::Fault>(), 12'000, 4 * std::sqrt(3000 * 28));
  expect_poisson_count(size_of(bursts), 3000);
  std::map<std::size_t, double> sizes;
  for (const Events& burst : bursts) ++sizes[burst.size()];
  for (const int size : {1, 2, 5})
    expect_binomial_count(sizes[size], size_of(bursts), 0.25 * std::pow(0.75, size - 1));
}

// About 500 bursts, 1,600 hours apart.
TEST(Bursts, AreSpreadEvenlyOverTheirTime) {
  const LongRun run(
      hosts_fail("14400h") +
      Settings{"duration=800000h", "faults.classes.a.burst={size: 4, within: 10min}"});
  Sample delays;
  for (const Events& burst : bursts_in(run, 1h)) {
    for (std::size_t index = 1; index < burst.size(); ++index)
      delays.push_back(60 * (hour_of(burst[index]) - hour_of(burst[0])));
  }
  expect_surviving(delays, [](double minutes) { return std::max(0.0, 1 - minutes / 10); });
}

// Each scope has twice the hosts of the one before.
TEST(Bursts, FallOnAnyOtherPartOfTheirScope) {
  int hosts = 18;
  for (const std::string scope : {"domain", "pod", "building", "site"}) {
    SCOPED_TRACE(scope);
    const LongRun run(hosts_fail("144h") +
                      Settings{"duration=3000h", "cluster.pod_domains=2",
                               "cluster.buildings=[{count: 2, domains: 4}]",
                               "faults.classes.a.burst={size: 4, scope: " + scope + "}"});
    double others = 0;
    double in_same_half = 0;
    const int half = hosts / 2;
    for (const Events& burst : bursts_in(run, no_time)) {
      for (std::size_t index = 1; index < burst.size(); ++index, ++others) {
        ASSERT_NE(index_of(burst[index]), index_of(burst[0]));
        ASSERT_EQ(index_of(burst[index]) / hosts, index_of(burst[0]) / hosts);
        if (index_of(burst[index]) / half == index_of(burst[0]) / half) ++in_same_half;
      }
    }
    expect_binomial_count(in_same_half, others, (half - 1.0) / (hosts - 1));
    hosts *= 2;
  }
}

Sample counts_by(const Events& events, double hours, std::size_t bins) {
  Sample counts(bins);
  for (const Observation& seen : events)
    ++counts.at(static_cast<std::size_t>(hour_of(seen) / hours));
  return counts;
}

// Counts of mean m, t apart, have the covariance m^2 (exp(sigma^2 exp(-t / period)) - 1), and m
// more at t = 0. The errors come from 40 batches of 200 periods each, by Student's t.
TEST(Drift, KeepsTheMeanRateAndHasItsSpreadAndItsPeriod) {
  constexpr std::size_t batch = 1600;
  const LongRun run(hosts_fail("18h") + Settings{"job.gpus=4", "duration=640080h",
                                                 "faults.drift={sigma: 0.5, period: 80h}"});
  const Sample counts = counts_by(run.faults(), 10, 40 * batch + 8);
  const auto expect_average = [&](const std::function<double(std::size_t)>& term, double expected) {
    Sample batches(40);
    for (std::size_t bin = 0; bin < 40 * batch; ++bin) batches[bin / batch] += term(bin) / batch;
    EXPECT_NEAR(mean_of(batches), expected, 4.4 * standard_error(batches));
    EXPECT_LT(standard_error(batches), 0.1 * expected) << "too wide to tell";
  };
  expect_average([&](std::size_t bin) { return counts[bin]; }, 10);
  for (const int lag : {0, 2, 8}) {
    expect_average([&](std::size_t bin) { return (counts[bin] - 10) * (counts[bin + lag] - 10); },
                   100 * std::expm1(0.25 * std::exp(-lag / 8.0)) + (lag == 0 ? 10 : 0));
  }
}

// One fault an hour, in bins of 1,000 hours. The first ramp falls to a quarter in each of its two
// bins, and the second, from 0, is a straight line.
TEST(RateTimelines, StepAndRamp) {
  const std::string points =
      "timeline=[{at: 1000h, scale: 3}, {at: 2000h, scale: 4}, {at: 4000h, scale: 0.25, ramp: "
      "true},"
      " {at: 5000h, scale: 0}, {at: 6000h, scale: 0}, {at: 8000h, scale: 2, ramp: true}]";
  const Sample expected{1000, 3000, 3000 / std::log(4), 750 / std::log(4), 250, 0, 500, 1500, 2000};
  for (const std::string part : {"host, mtbf: 36h", "storage, mtbf: 1h"}) {
    for (const std::string owner : {"faults.", "faults.classes.a."}) {
      SCOPED_TRACE(owner + part);
      const LongRun run({"duration=9000h", "faults.classes.a={repair: 0s, component: " + part + "}",
                         owner + points});
      const Sample counts = counts_by(run.faults(), 1000, 9);
      for (std::size_t bin = 0; bin < 9; ++bin) expect_poisson_count(counts[bin], expected[bin]);
    }
  }
}

TEST(RateTimelines, OfAClassAndOfAllMultiply) {
  const LongRun run(hosts_fail("36h") +
                    Settings{"duration=1000h", "faults.timeline=[{at: 0s, scale: 2}]",
                             "faults.classes.a.timeline=[{at: 0s, scale: 3}]",
                             "faults.classes.b={component: host, mtbf: 36h, repair: 0s}"});
  expect_poisson_count(size_of(run.all<observed::Fault>("a")), 6000);
  expect_poisson_count(size_of(run.all<observed::Fault>("b")), 2000);
}

// Of 1,800 hosts, those that the warm-up took out come back during the run.
TEST(RateTimelines, APointAtTheStartHoldsForTheWarmUp) {
  const LongRun run(hosts_fail("100h", "10h") + Settings{"job.gpus=6400", "warmup=10h",
                                                         "duration=10h",
                                                         "faults.timeline=[{at: 0s, scale: 5}]"});
  expect_binomial_count(run.count<observed::Repair>(), 1800, 1 - std::exp(-0.5));
}

std::map<int, double> faults_by(const LongRun& run, int parts_in_host = 1) {
  std::map<int, double> faults;
  for (const Observation& fault : run.faults()) ++faults[index_of(fault) / parts_in_host];
  return faults;
}

// A sound host has 1 fault and a lemon 60, so 20 tells them apart.
TEST(Lemons, AreAShareOfHostsThatFailMoreOftenUnlessScreeningCatchesThem) {
  const Settings fleet = hosts_fail("1000h") + Settings{"job.gpus=6400", "duration=1000h",
                                                        "faults.lemons={share: 20%, factor: 60}"};
  const auto expect_lemons = [&](const Settings& more, int parts_in_host, double share) {
    const LongRun run(fleet + more);
    Sample lemons;
    for (const auto& [host, faults] : faults_by(run, parts_in_host)) {
      if (faults > 20) lemons.push_back(faults);
    }
    const double of_lemons = mean_of(lemons) * size_of(lemons);
    expect_binomial_count(size_of(lemons), 1800, share);
    expect_poisson_count(of_lemons, 60 * size_of(lemons));
    expect_poisson_count(run.count<observed::Fault>() - of_lemons, 1800 - size_of(lemons));
  };
  expect_lemons({}, 1, 0.2);
  expect_lemons({"faults.classes.a={component: gpu, mtbf: 4000h}"}, 4, 0.2);
  expect_lemons({"faults.screening.catches=75%"}, 1, 0.05);
}

// A lemon fails every hour, and the sound hosts 0.4 times in all.
const Settings only_lemons_fail =
    hosts_fail("1000000h", "1s") +
    Settings{"job.gpus=6400", "duration=200h", "faults.lemons={share: 50%, factor: 1e6}"};

TEST(Lemons, AreCuredByAShareOfRepairs) {
  const LongRun run(only_lemons_fail + Settings{"faults.lemons.cured=25%"});
  const double lemons = size_of(faults_by(run));
  expect_geometric_count(run.count<observed::Fault>() - lemons, lemons, 3);
}

TEST(Lemons, AreReplacedBySoundHostsWhenRetired) {
  const LongRun run(only_lemons_fail +
                    Settings{"warmup=0s", "faults.shop.retire={faults: 3, replacement: 1h}"});
  std::map<double, double> hosts;
  for (const auto& [host, faults] : faults_by(run)) ++hosts[faults];
  expect_binomial_count(hosts[3], 1800, 0.5);
  EXPECT_NEAR(run.count<observed::Fault>(), 3 * hosts[3], 5);
}

// A domain has 18 hosts. Unbounded sizes with a mean of 12 would pass that in a fifth of all
// bursts.
TEST(Bursts, KeepTheirMeanSizeInASmallScopeAndTakeNoPartTwice) {
  const auto with_size = [](const std::string& size) {
    return hosts_fail("36h") +
           Settings{"duration=12000h",
                    "faults.classes.a.burst={scope: domain, size: " + size + "}"};
  };
  const LongRun run(with_size("12"));
  const std::vector<Events> bursts = bursts_in(run, no_time);
  expect_poisson_count(size_of(bursts), 1000);
  // Sizes from 1 to 18 have a standard deviation of 8.5 at most.
  EXPECT_NEAR(run.count<observed::Fault>() / size_of(bursts), 12, 4 * 8.5 / std::sqrt(1000));
  for (const Events& burst : bursts) {
    std::set<int> hosts;
    for (const Observation& fault : burst) ASSERT_TRUE(hosts.insert(index_of(fault)).second);
  }
  EXPECT_THAT([&] { const Plan plan(small_scenario(with_size("19"))); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("holds only 18")));
}

}  // namespace
}  // namespace racksim::testing

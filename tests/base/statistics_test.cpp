// The samplers against their distribution functions, and the estimates against known values.
// Each statistical bound is missed by a right implementation less than once in 10,000 seeds.
#include "base/statistics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "base/distribution.hpp"
#include "base/random.hpp"
#include "base/sample.hpp"

namespace racksim {
namespace {

using namespace std::chrono_literals;

constexpr int draws = 20'000;

double uniform(std::uint64_t subject, std::uint64_t serial) {
  return Random(1, 0).draw({stream_named("test"), subject, serial})[0];
}

// The Dvoretzky-Kiefer-Wolfowitz bound on the gap between the two distribution functions.
void expect_uniform(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  double gap = 0;
  for (int rank = 0; rank < count; ++rank) {
    gap = std::max({gap, values[rank] - rank / count, (rank + 1) / count - values[rank]});
  }
  EXPECT_LT(gap, std::sqrt(std::log(2 / 1e-5) / (2 * count)));
}

void expect_follows(const Distribution& distribution, double mean_hours, double deviation_hours,
                    const std::function<double(double hours)>& share_below) {
  std::vector<double> hours;
  std::vector<double> shares;
  for (int serial = 0; serial < draws; ++serial) {
    hours.push_back(to_hours(distribution.quantile(uniform(0, serial))));
    shares.push_back(share_below(hours.back()));
  }
  expect_uniform(shares);
  EXPECT_NEAR(mean_of(hours), mean_hours, 4.5 * deviation_hours / std::sqrt(draws));
  EXPECT_EQ(to_hours(distribution.mean()), mean_hours);
}

TEST(Random, IsUniformAndIndependentAlongEachPartOfTheAddress) {
  const std::vector<std::function<Uniforms(std::uint64_t)>> walks = {
      [](std::uint64_t at) { return Random(at, 0).draw({}); },
      [](std::uint64_t at) { return Random(1, at).draw({}); },
      [](std::uint64_t at) { return Random(1, 0).draw({stream_named(std::to_string(at))}); },
      [](std::uint64_t at) { return Random(1, 0).draw({.subject = at}); },
      [](std::uint64_t at) { return Random(1, 0).draw({.serial = at}); },
      [](std::uint64_t at) { return Random(1, 0).draw({.part = at}); }};
  for (const auto& walk : walks) {
    std::vector<double> values;
    for (int at = 0; at < draws; ++at) {
      for (const double value : walk(at)) values.push_back(value);
    }
    expect_uniform(values);
    for (const std::size_t lag : {1, 4}) {
      double products = 0;
      for (std::size_t i = lag; i < values.size(); ++i) {
        products += 12 * (values[i] - 0.5) * (values[i - lag] - 0.5);
      }
      EXPECT_NEAR(products, 0, 4.5 * std::sqrt(values.size())) << "lag " << lag;
    }
  }
}

// The published vectors of Philox4x64-10 and FNV-1a. With them a seed means the same everywhere.
TEST(Random, MatchesTheReferenceVectors) {
  EXPECT_NEAR(Random(0, 0).draw({})[0], 0x16554d9eca36314cp-64, 0x1p-52);
  EXPECT_EQ(stream_named("a"), 0xaf63dc4c8601ec8c);
}

TEST(Sampler, Exponential) {
  expect_follows(Distribution::exponential(24h), 24, 24,
                 [](double hours) { return 1 - std::exp(-hours / 24); });
}

TEST(Sampler, LognormalHasTheGivenMean) {
  const double sigma = 0.8;
  expect_follows(Distribution::lognormal(24h, sigma), 24, 24 * std::sqrt(std::expm1(sigma * sigma)),
                 [&](double hours) {
                   const double score = std::log(hours / 24) / sigma + sigma / 2;
                   return std::erfc(-score / std::numbers::sqrt2) / 2;
                 });
}

// With a shape of 1/2 the mean is twice the scale, and the variance 20 times its square.
TEST(Sampler, WeibullHasTheGivenMean) {
  expect_follows(Distribution::weibull(24h, 0.5), 24, 12 * std::sqrt(20),
                 [](double hours) { return 1 - std::exp(-std::sqrt(hours / 12)); });
}

TEST(Sampler, Uniform) {
  expect_follows(Distribution::uniform(2h, 10h), 6, 8 / std::sqrt(12),
                 [](double hours) { return (hours - 2) / 8; });
}

TEST(Sampler, EmpiricalGivesEachValueAnEqualShare) {
  const auto distribution = Distribution::empirical({9h, 1h, 1h, 5h});
  EXPECT_EQ(distribution.mean(), 4h);
  EXPECT_EQ(distribution.quantile(0.49), 1h);
  EXPECT_EQ(distribution.quantile(0.51), 5h);
  EXPECT_EQ(distribution.quantile(0.74), 5h);
  EXPECT_EQ(distribution.quantile(0.76), 9h);
}

TEST(Sampler, StaysInRangeAtTheExtremeDraws) {
  for (const Distribution& distribution :
       {Distribution::lognormal(876'000h, 4), Distribution::weibull(876'000h, 0.1)}) {
    EXPECT_GE(distribution.quantile(0x1p-53), no_time);
    EXPECT_EQ(distribution.quantile(1 - 0x1p-53), forever);
  }
  EXPECT_EQ(Distribution::fixed(3h).quantile(0.9), 3h);
}

Sample pooled(const std::vector<double>& numerators, const std::vector<double>& denominators = {}) {
  std::vector<Term> terms;
  for (const double numerator : numerators) {
    const double weight = denominators.empty() ? 1 : denominators[terms.size()];
    terms.push_back({numerator / weight, weight, numerator});
  }
  return pool_terms(terms, std::vector(terms.size(), 1.0));
}

TEST(Estimate, OfAMeanHasStudentsInterval) {
  const Sample sample = pooled({5, 1, 4, 2, 3});
  EXPECT_EQ(sample.mean, 3);
  EXPECT_NEAR(sample.interval().high, 3 + 2.776445 * std::sqrt(2.5 / 5), 1e-6);
  EXPECT_NEAR(sample.interval().low, 3 - 2.776445 * std::sqrt(2.5 / 5), 1e-6);
}

// The values of R's quantile(1:5, c(0.05, 0.25, 0.5, 0.95), type = 8), by its formula.
// The squares about the mean of 5 add up to 32, and 32 / 7 / 8 is 4 / 7.
TEST(Estimate, OfAMeanHasAStandardError) {
  const Sample sample = sample_of(std::vector<double>{2, 4, 4, 4, 5, 5, 7, 9});
  EXPECT_EQ(sample.mean, 5);
  EXPECT_DOUBLE_EQ(sample.standard_error(), std::sqrt(4.0 / 7));
}

TEST(Estimate, PercentilesOfFewValuesReachTheirEnds) {
  const std::vector<double> values{1, 2, 3, 4, 5};
  EXPECT_DOUBLE_EQ(percentile(values, 0.05), 1);
  EXPECT_DOUBLE_EQ(percentile(values, 0.25), 5 / 3.0);
  EXPECT_DOUBLE_EQ(percentile(values, 0.5), 3);
  EXPECT_DOUBLE_EQ(percentile(values, 0.95), 5);
  EXPECT_TRUE(std::isnan(percentile(std::vector{2.0, 10.0, HUGE_VAL}, 0.95)));
}

TEST(Estimate, IsExactForEqualValuesAndHasNoIntervalForOne) {
  const Sample equal = pooled(std::vector<double>(7, 0.1));
  EXPECT_EQ(equal.mean, 0.1);
  EXPECT_EQ(equal.interval().low, equal.interval().high);
  EXPECT_TRUE(std::isnan(pooled({0.1}).interval().low));
}

TEST(Estimate, OfARatioPoolsReplicationsWithoutEvents) {
  EXPECT_DOUBLE_EQ(pooled({10, 10, 10}, {0, 1, 5}).mean, 5);
  EXPECT_TRUE(std::isnan(pooled({10, 10, 10}, {0, 0, 0}).mean));
}

// The exact upper limits of a Poisson mean are 3.69, 5.57 and 11.67 after 0, 1 and 5 events.
TEST(Estimate, OfRareEventsComesCloseToPoissonsLimits) {
  for (const auto& [events, exact] : {std::pair(0, 3.69), {1, 5.57}, {5, 11.67}}) {
    std::vector<double> counts(1000);
    std::fill_n(counts.begin(), events, 1);
    Sample sample = pooled(counts);
    if (events == 0) sample.unseen["any"] = 0.001;
    EXPECT_NEAR(sample.interval().high * 1000, exact, 0.1 * exact);
  }
}

TEST(Estimate, IntervalsCoverTheTruthNineteenTimesInTwenty) {
  constexpr int studies = 2000;
  int means_covered = 0;
  int ratios_covered = 0;
  for (int study = 0; study < studies; ++study) {
    std::vector<double> above;
    std::vector<double> below;
    for (int serial = 0; serial < 20; ++serial) {
      const double shared = 10 * normal_quantile(uniform(study, 2 * serial));
      above.push_back(300 + 2 * shared + 5 * normal_quantile(uniform(study, 2 * serial + 1)));
      below.push_back(100 + shared);
    }
    const auto covers = [](const Range& interval, double truth) {
      return interval.low <= truth && truth <= interval.high ? 1 : 0;
    };
    means_covered += covers(pooled(above).interval(), 300);
    ratios_covered += covers(pooled(above, below).interval(), 3);
  }
  const double tolerance = 4 * std::sqrt(studies * 0.95 * 0.05);
  EXPECT_NEAR(means_covered, studies * 0.95, tolerance);
  EXPECT_NEAR(ratios_covered, studies * 0.95, tolerance);
}

}  // namespace
}  // namespace racksim

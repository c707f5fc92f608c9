// How often forecasts hold and how they score, as docs/validation.md reports it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>

#include "base/statistics.hpp"
#include "support/program.hpp"
#include "traces/poisson_log.hpp"

namespace racksim::testing {
namespace {

TEST(Forecast, IsAtMostTwiceAsWideAsPoissonsOnASteadyLog) {
  double widest = 0;
  std::vector<BackTest> tests;
  for (const double each_day : {0.2, 2.0, 20.0}) {
    for (int seed = 0; seed < 10; ++seed) {
      const BackTest& test = tests.emplace_back(
          back_test(poisson_log(each_day, seed, 3 * 365 + 90), days{3 * 365}, a_quarter));
      const Band& band = test.predicted.outages;
      widest = std::max(
          widest, (band.p95 - band.p5) / (2 * normal_quantile(0.95) * std::sqrt(90 * each_day)));
    }
  }
  EXPECT_LE(widest, 2);
  EXPECT_GE(sum_up(tests).outages_held, 25);
  EXPECT_GE(sum_up(tests).means_held, 25);
  const std::string words = fmt::format("at most {:.2f} times as wide as Poisson's", widest);
  EXPECT_NE(read_file(source_path("docs/validation.md")).find(words), std::string::npos) << words;
}

TEST(Forecast, HoldsTheQuartersOfSixRealFleets) {
  const char* const folder = std::getenv("RACKSIM_LANL_LOGS");
  const char* const trace = std::getenv("RACKSIM_INFINITEHBD_TRACE");
  if (folder == nullptr || trace == nullptr)
    GTEST_SKIP() << "set RACKSIM_LANL_LOGS and RACKSIM_INFINITEHBD_TRACE";
  std::vector<BackTest> tests;
  for (const auto& [system, hosts] :
       {std::pair(3, 128), {8, 164}, {9, 256}, {12, 512}, {18, 1024}}) {
    const OutageLog log = read_outage_log({fmt::format("{}/system-{}.csv", folder, system)}, {});
    for (Duration origin = days{180}; origin + days{90} <= log.span; origin += days{90})
      tests.push_back(back_test(log, origin, {{hosts, 1}, days{90}}));
  }
  for (const int day : {170, 255})
    tests.push_back(back_test(read_outage_log({trace}, {}), days{day}, {{400, 8}, days{90}}));
  const BackTestSummary all = sum_up(tests);
  ASSERT_EQ(all.windows, 44);
  for (const int held : {all.outages_held, all.means_held}) {
    EXPECT_GE(held / 44.0, 0.82);
    EXPECT_LE(held / 44.0, 0.97);
  }
  EXPECT_LE(all.score, 2.6);
  const std::string row = fmt::format(
      "| `forecast`, calibrated | {:.0f}% | {:.0f}% | {:.2f} | {:.0f}% |", all.outages_held / 0.44,
      all.means_held / 0.44, all.score, all.spares_held / 0.44);
  EXPECT_NE(read_file(source_path("docs/validation.md")).find(row), std::string::npos) << row;
}

// The logarithm of a month's rate, from that of the month before.
using RateLaw = double (*)(double, const Uniforms&);

// The 90% band of the next quarter's outages, for one who knows the law and the last month's rate.
Band band_of_one_who_knows(RateLaw law, double level_now, const Random& random) {
  std::vector<double> counts(1000);
  for (std::uint64_t future = 0; future < counts.size(); ++future) {
    double expected = 0;
    double level = level_now;
    for (std::uint64_t month = 0; month < 3; ++month) {
      level = law(level, random.draw({stream_named("future"), future, month}));
      expected += 30 * std::exp(level);
    }
    counts[future] = poisson_quantile(random.draw({stream_named("count"), future})[0], expected);
  }
  std::ranges::sort(counts);
  return {percentile(counts, 0.05), percentile(counts, 0.5), percentile(counts, 0.95)};
}

void expect_near_the_best_score(const std::string& name, RateLaw law) {
  constexpr int logs = 200;
  constexpr int months_before = 18;
  std::vector<BackTest> tests;
  std::vector<BackTest> best;
  for (int seed = 0; seed < logs; ++seed) {
    const Random random(seed, 1);
    OutageLog log{.causes = {"outage"}};
    std::vector<double> levels{0};
    for (int month = 0; month < months_before + 3; ++month, log.span += days{30}) {
      levels.push_back(law(levels.back(), random.draw({stream_named("past"), levels.size()})));
      for (const LoggedOutage& outage :
           poisson_log(std::exp(levels.back()), 100 * seed + month, 30).outages) {
        log.outages.push_back({static_cast<int>(log.outages.size() % 1000), 0,
                               log.span + outage.start, outage.length});
      }
    }
    log.hosts.resize(1000);
    tests.push_back(back_test(log, months_before * days{30}, a_quarter));
    best.emplace_back(tests.back()).predicted.outages =
        band_of_one_who_knows(law, levels[months_before], random);
  }
  const BackTestSummary own = sum_up(tests);
  for (const int held : {own.outages_held, own.means_held}) {
    EXPECT_GE(held, 0.82 * logs);
    EXPECT_LE(held, 0.97 * logs);
  }
  EXPECT_LE(own.score, 1.5 * sum_up(best).score);
  const std::string row = fmt::format("| {} | {:.0f}% | {:.0f}% | {:.2f} | {:.2f} |", name,
                                      100.0 * own.outages_held / logs,
                                      100.0 * own.means_held / logs, own.score, sum_up(best).score);
  EXPECT_NE(read_file(source_path("docs/validation.md")).find(row), std::string::npos) << row;
}

TEST(Forecast, ScoresNearTheBestOnRatesThatDrift) {
  expect_near_the_best_score("steps of 0.15", [](double level, const Uniforms& uniforms) {
    return 0.9 * level + 0.15 * normal_quantile(uniforms[0]);
  });
}

TEST(Forecast, ScoresNearTheBestOnRatesThatLurch) {
  expect_near_the_best_score("steps of 0.6", [](double level, const Uniforms& uniforms) {
    return 0.9 * level + 0.6 * normal_quantile(uniforms[0]);
  });
}

TEST(Forecast, ScoresNearTheBestOnRatesThatJump) {
  expect_near_the_best_score("a jump a year", [](double level, const Uniforms& uniforms) {
    return uniforms[0] < 1.0 / 12 ? normal_quantile(uniforms[1]) : level;
  });
}

}  // namespace
}  // namespace racksim::testing

// Forecasts from logs whose future is known.
#include "traces/forecasting/forecast.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>

#include "base/statistics.hpp"
#include "support/program.hpp"
#include "support/scenarios.hpp"
#include "traces/fitting/trial.hpp"
#include "traces/forecasting/futures.hpp"

namespace racksim::testing {
namespace {

using std::chrono::days;

const ForecastOptions a_quarter{{1000, 8}, days{90}};

// Each outage has a host of its own, and lasts a day on average.
OutageLog poisson_log(double each_day, int seed, int length_in_days = 3 * 365) {
  OutageLog log{.causes = {"outage"}, .span = days{length_in_days}};
  const Random random(seed, 0);
  for (Duration at{};;) {
    const Uniforms uniforms = random.draw({0, log.outages.size()});
    at += from_hours(-24 * std::log(uniforms[0]) / each_day);
    if (at >= log.span) break;
    const Duration length = from_hours(-24 * std::log(uniforms[1]));
    log.outages.push_back({static_cast<int>(log.outages.size() % 1000), 0, at,
                           std::min(length, log.span - at), at + length > log.span});
  }
  log.hosts.resize(std::min<std::size_t>(log.outages.size(), 1000));
  return log;
}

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
  const std::string row =
      fmt::format("| `forecast` | {:.0f}% | {:.0f}% | {:.2f} | {:.0f}% |", all.outages_held / 0.44,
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

TEST(Forecast, FollowsARateThatHasChanged) {
  OutageLog log = poisson_log(8, 1);
  std::erase_if(log.outages, [](const LoggedOutage& outage) {
    return outage.start < days{900} && outage.host % 4 != 0;
  });
  EXPECT_TRUE(forecast_log(log, a_quarter).figures.outages.holds(8 * 90));
}

TEST(Forecast, CountsAChangeOfLevelOnceInItsPeak) {
  OutageLog busier = poisson_log(8, 1);
  std::erase_if(busier.outages, [](const LoggedOutage& outage) {
    return outage.start < days{1005} && outage.host % 4 != 0;
  });
  OutageLog slower = poisson_log(8, 1);
  for (LoggedOutage& outage : slower.outages) {
    if (outage.start < days{915}) outage.length /= 4;
  }
  for (const OutageLog& log : {busier, slower}) {
    const WindowFigures<Band> bands = back_test(log, log.span, a_quarter).predicted;
    // The hosts down are a Poisson count, whose peak in a quarter lies about four deviations up.
    const auto peak_at = [](double mean) { return mean + 4 * std::sqrt(mean); };
    EXPECT_NEAR(bands.hosts_down_max.p50, peak_at(bands.hosts_down_mean.p50), 3);
    EXPECT_NEAR(bands.hosts_down_max.p95, peak_at(bands.hosts_down_mean.p95), 4);
  }
}

// Two years of 4 outages a day, in which `size` further hosts go down for a day at each of the
// days.
OutageLog log_with_bursts(const std::vector<int>& at_days, int size) {
  OutageLog log = poisson_log(4, 1, 730);
  for (const int day : at_days) {
    for (int host = 0; host < size; ++host) log.outages.push_back({host, 0, days{day}, days{1}});
  }
  std::ranges::sort(log.outages, {}, &LoggedOutage::start);
  return log;
}

// On the day of a burst, the other hosts down peak at about 6, and at 8 on one such day in six.
TEST(Forecast, ItsSparesCoverABurstThatIsLikelierThanTheRisk) {
  std::vector<int> every_60_days;
  for (int day = 25; day < 730; day += 60) every_60_days.push_back(day);
  EXPECT_NEAR(forecast_log(log_with_bursts(every_60_days, 60), {{1000, 8}, days{7}}).spares, 66, 4);
  const Forecast after_old_ones = forecast_log(log_with_bursts({50, 170, 300}, 100), a_quarter);
  // The record comes again with a chance of 12.3%, and three bursts of one size give it a tail
  // index of 0.5 / 3. So it grows by (12.3 / 5)^(1 / 6) to 116, and some 8 others are down.
  EXPECT_NEAR(after_old_ones.spares, 124, 4);
  const Result model = run_yaml(fleet_text(a_quarter.fleet, days{90}) + after_old_ones.file,
                                {"replications=200", "warmup=null"}, {.outlook = true});
  EXPECT_NEAR(model.figure("outlook.hosts_down_max").p95, after_old_ones.spares, 6);
  // One in two years comes within a week with a chance of 1%.
  EXPECT_LT(forecast_log(log_with_bursts({50}, 100), {{1000, 8}, days{7}}).spares, 20);
}

// The burst comes again with a chance of 12.3%, and then exceeds 157 hosts in (100 / 157)^2 of
// cases.
TEST(Forecast, ItsModelAndItsWarningHaveTheBurstThatItsSparesAllowFor) {
  const OutageLog log = log_with_bursts({50}, 100);
  const Forecast forecast = forecast_log(log, a_quarter);
  EXPECT_NEAR(forecast.spares, 157 + 6, 12);
  EXPECT_THAT(forecast.warnings, ::testing::Contains(::testing::ContainsRegex(
                                     "had 10. outages, on day 50\\..* about 1[56].\\.")));
  const Result model = run_yaml(fleet_text(a_quarter.fleet, days{90}) + forecast.file,
                                {"replications=200", "warmup=null"}, {.outlook = true});
  EXPECT_NEAR(model.figure("outlook.hosts_down_max").p95, forecast.spares, 0.1 * forecast.spares);
  EXPECT_EQ(Futures(log, 1000, days{90}).burst_to_plan_for(1e-6).size(), 1000);
}

// After a year, the next quarter has the largest burst so far one time in five.
TEST(Forecast, ItsSparesAllowForABurstBeyondTheRecord) {
  std::vector<BackTest> tests;
  for (int seed = 0; seed < 200; ++seed) {
    OutageLog log = poisson_log(0.5, seed, 450);
    for (std::uint64_t burst = 0; burst < 10; ++burst) {
      const Uniforms uniforms = Random(seed, 1).draw({burst});
      const double size = 25 * std::exp(0.6 * normal_quantile(uniforms[0]));
      for (int host = 0; host < size; ++host)
        log.outages.push_back({999 - host, 0, scaled(log.span, uniforms[1]), days{1}});
    }
    log.hosts.resize(1000);
    std::ranges::sort(log.outages, {}, &LoggedOutage::start);
    tests.push_back(back_test(log, days{360}, a_quarter));
  }
  // 190 are expected, with a deviation of 3.
  EXPECT_NEAR(sum_up(tests).spares_held, 190, 8);
}

TEST(Forecast, WarnsIfItsSparesFellShortTooOftenInTheLog) {
  const auto warns = ::testing::Contains(::testing::HasSubstr("missed this log's own past"));
  OutageLog log = log_with_bursts({}, 0);
  EXPECT_THAT(forecast_log(log, a_quarter).warnings, ::testing::Not(warns));
  // Short outages leave the mean of hosts down within its band.
  for (const auto& [day, size] : {std::pair(300, 18), {480, 50}, {660, 130}}) {
    for (int host = 0; host < size; ++host)
      log.outages.push_back({host, 0, days{day}, std::chrono::minutes{10}});
  }
  std::ranges::sort(log.outages, {}, &LoggedOutage::start);
  EXPECT_THAT(forecast_log(log, a_quarter).warnings, warns);
}

TEST(Forecast, TakesNoBurstForAChangeOfRate) {
  EXPECT_NEAR(back_test(log_with_bursts({715}, 300), days{730}, a_quarter).predicted.outages.p50,
              360, 30);
}

TEST(Forecast, TakesNoDayOfALogOfBareDatesForABurst) {
  OutageLog log = poisson_log(30, 1, 200);
  for (LoggedOutage& outage : log.outages) outage.start -= outage.start % days{1};
  EXPECT_THAT(split_off_bursts(log).bursts, ::testing::IsEmpty());
}

TEST(Forecast, NamesATimeInWhichTheLogIsSilent) {
  OutageLog log = poisson_log(2, 1, 400);
  const auto names_it =
      ::testing::Contains(::testing::HasSubstr("no fault from day 100 to day 130"));
  EXPECT_THAT(forecast_log(log, a_quarter).warnings,
              ::testing::Each(::testing::Not(::testing::HasSubstr("no fault from"))));
  std::erase_if(log.outages, [](const LoggedOutage& outage) {
    return outage.start > days{100} && outage.start < days{130};
  });
  const auto later = std::ranges::upper_bound(log.outages, days{100}, {}, &LoggedOutage::start);
  later[-1].start = days{100};
  later->start = days{130};
  EXPECT_THAT(forecast_log(log, a_quarter).warnings, names_it);
  log.span += days{100};
  const Forecast silent = forecast_log(log, a_quarter);
  EXPECT_THAT(silent.warnings, ::testing::Contains(::testing::HasSubstr(" to day 500")));
  // Its model has to follow the forecast also where that is far from the log's mean.
  const Result model = run_yaml(fleet_text(a_quarter.fleet, days{90}) + silent.file,
                                {"replications=100", "warmup=null"});
  EXPECT_LT(mean(model, "hosts_down_mean"), 0.3);
}

TEST(Forecast, SeesNothingAfterTheOriginOfABackTest) {
  const OutageLog log = poisson_log(2, 1, 400);
  OutageLog worse = log;
  for (LoggedOutage& outage : worse.outages) {
    if (outage.start + outage.length > days{300}) outage.length += days{50};
  }
  const BackTest usual = back_test(log, days{300}, a_quarter);
  const BackTest changed = back_test(worse, days{300}, a_quarter);
  EXPECT_EQ(changed.predicted.hosts_down_mean.p50, usual.predicted.hosts_down_mean.p50);
  EXPECT_GT(changed.seen.hosts_down_mean, 10 * usual.seen.hosts_down_mean);
}

TEST(Forecast, StartsFromTheOutagesThatAreOpen) {
  OutageLog log = poisson_log(0.5, 1, 400);
  for (int host = 0; host < 30; ++host)
    log.outages.push_back({host, 0, log.span - one_tick, one_tick, true});
  const Forecast forecast = forecast_log(log, a_quarter);
  EXPECT_GE(forecast.figures.hosts_down_max.p5, 30);
  EXPECT_THAT(forecast.file, ::testing::HasSubstr(
                                 fmt::format("today: {{hosts_down: {},", forecast.hosts_down_now)));
}

TEST(Forecast, ItsModelGivesItAgainAsAnOutlook) {
  OutageLog log = poisson_log(6, 2, 720);
  std::erase_if(log.outages, [](const LoggedOutage& outage) {
    return outage.start / days{60} % 2 == 0 && outage.host % 2 == 0;
  });
  const Forecast forecast = forecast_log(log, a_quarter);
  const Result result = run_yaml(fleet_text(a_quarter.fleet, days{90}) + forecast.file,
                                 {"replications=400", "warmup=null"}, {.outlook = true});
  const Estimate drawn = result.figure("outlook.hosts_down_mean");
  const Band& band = forecast.figures.hosts_down_mean;
  EXPECT_NEAR(drawn.p5, band.p5, 0.1 * band.p5);
  EXPECT_NEAR(drawn.p95, band.p95, 0.1 * band.p95);
  EXPECT_NEAR(result.figure("outlook.hosts_down_max").p95, forecast.spares, 0.15 * forecast.spares);
}

TEST(Forecast, ItsModelKeepsTheWorstCasesOfABurstyLog) {
  const char* const trace = std::getenv("RACKSIM_INFINITEHBD_TRACE");
  if (trace == nullptr) GTEST_SKIP() << "set RACKSIM_INFINITEHBD_TRACE";
  const ForecastOptions options{{400, 8}, days{90}};
  const Forecast forecast = forecast_log(read_outage_log({trace}, {}), options);
  const Result result = run_yaml(fleet_text(options.fleet, days{90}) + forecast.file,
                                 {"replications=1000", "warmup=null"}, {.outlook = true});
  EXPECT_NEAR(result.figure("outlook.hosts_down_max").p95, forecast.spares, 0.1 * forecast.spares);
}

}  // namespace
}  // namespace racksim::testing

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
#include "traces/poisson_log.hpp"

namespace racksim::testing {
namespace {

void add_burst(OutageLog& log, Duration start, int size, Duration length) {
  for (int host = 0; host < size; ++host) log.outages.push_back({host, 0, start, length});
  std::ranges::sort(log.outages, {}, &LoggedOutage::start);
}

// Two years of 4 outages a day, in which `size` further hosts go down for a day at each of the
// days.
OutageLog log_with_bursts(const std::vector<int>& at_days, int size) {
  OutageLog log = poisson_log(4, 1, 730);
  for (const int day : at_days) add_burst(log, days{day}, size, days{1});
  return log;
}

// On the day of a burst, the other hosts down peak at about 6, and at 8 on one such day in six.
TEST(Forecast, ItsSparesCoverABurstThatIsLikelierThanTheRisk) {
  std::vector<int> every_60_days;
  for (int day = 25; day < 730; day += 60) every_60_days.push_back(day);
  EXPECT_NEAR(forecast_log(log_with_bursts(every_60_days, 60), {{1000, 8}, days{7}}).spares, 66, 4);
  const Forecast after_old_ones = forecast_log(log_with_bursts({50, 170, 300}, 100), a_quarter);
  // The record comes again with a chance of 11.8%, and three bursts of one size give it a tail
  // index of 0.5 / 3. So it grows by (11.8 / 5)^(1 / 6) to 115, and some 8 others are down.
  EXPECT_NEAR(after_old_ones.spares, 123, 4);
  const Result model = run_yaml(fleet_text(a_quarter.fleet, days{90}) + after_old_ones.file,
                                {"replications=200", "warmup=null"}, {.outlook = true});
  EXPECT_NEAR(model.figure("outlook.hosts_down_max").p95, after_old_ones.spares, 6);
  // One in two years comes within a week with a chance of 1%.
  EXPECT_LT(forecast_log(log_with_bursts({50}, 100), {{1000, 8}, days{7}}).spares, 20);
}

// The burst comes again with a chance of 11.8%, and then exceeds 154 hosts in (100 / 154)^2 of
// cases.
TEST(Forecast, ItsModelAndItsWarningHaveTheBurstThatItsSparesAllowFor) {
  const OutageLog log = log_with_bursts({50}, 100);
  const Forecast forecast = forecast_log(log, a_quarter);
  EXPECT_NEAR(forecast.spares, 154 + 6, 12);
  EXPECT_THAT(forecast.warnings, ::testing::Contains(::testing::ContainsRegex(
                                     "had 100 outages, on day 50\\..* about 154 at")));
  const Result model = run_yaml(fleet_text(a_quarter.fleet, days{90}) + forecast.file,
                                {"replications=200", "warmup=null"}, {.outlook = true});
  EXPECT_NEAR(model.figure("outlook.hosts_down_max").p95, forecast.spares, 0.1 * forecast.spares);
  EXPECT_EQ(Futures(log, 1000, days{90}).bursts().grown_record(1e-6).size(), 1000);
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
  for (const auto& [day, size] : {std::pair(300, 18), {480, 50}, {660, 130}})
    add_burst(log, days{day}, size, std::chrono::minutes{10});
  EXPECT_THAT(forecast_log(log, a_quarter).warnings, warns);
}

TEST(Forecast, LetsNoRegularBurstsCoincide) {
  OutageLog log = poisson_log(2, 1, 364);
  for (int day = 3; day < 364; day += 7) add_burst(log, days{day}, 40, std::chrono::hours{2});
  // At random times, two of a quarter's 13 would overlap with a chance of 13%.
  EXPECT_LT(forecast_log(log, a_quarter).spares, 60);
}

// The hosts down are a Poisson count, and its peak in a quarter has a P95 of about 245 or 142.
TEST(Forecast, ItsPeakIsNoArtefactOfOpenOutagesOrOfBareDates) {
  OutageLog slow = poisson_log(20, 1, 365);
  for (LoggedOutage& outage : slow.outages) {
    outage.open = outage.start + 10 * outage.length > slow.span;
    outage.length = std::min(10 * outage.length, slow.span - outage.start);
  }
  EXPECT_NEAR(back_test(slow, slow.span, a_quarter).spares, 245, 25);
  OutageLog dates = poisson_log(100, 1, 365);
  for (LoggedOutage& outage : dates.outages) {
    const Duration end = std::chrono::floor<days>(outage.start + outage.length - one_tick);
    outage.start = std::chrono::floor<days>(outage.start);
    outage.length = std::max(end - outage.start, no_time);
  }
  EXPECT_NEAR(forecast_log(dates, a_quarter).spares, 142, 14);
}

// 30 outages a day of 2.4 hours keep 3 hosts down, and about 13 at the worst in a quarter.
TEST(Forecast, ItsPeakInALogOfBareDatesIsNotAtMidnight) {
  OutageLog log = poisson_log(30, 1, 300);
  log.given_repair = from_hours(2.4);
  log.span = days{299};
  for (LoggedOutage& outage : log.outages) {
    outage.start = std::chrono::floor<days>(outage.start);
    outage.open = outage.start == log.span;
    outage.length = outage.open ? no_time : from_hours(2.4);
  }
  const Forecast forecast = forecast_log(log, a_quarter);
  EXPECT_LT(forecast.hosts_down_now, 9);
  EXPECT_NEAR(forecast.spares, 14, 2);
  EXPECT_LE(forecast.back_tests.back().seen.hosts_down_max, 16);
  // With dates for the ends, one outage in ten passes a midnight.
  log.given_repair.reset();
  for (LoggedOutage& outage : log.outages) {
    outage.open = outage.open && outage.host % 10 == 0;
    outage.length = !outage.open && outage.host % 10 == 0 ? days{1} : days{0};
  }
  EXPECT_NEAR(forecast_log(log, a_quarter).spares, 14, 2);
}

// A quarter has 180 outages, and each finds a Poisson count of mean 1/3 down. So one finds 5 or
// more with a chance of 180 * 2.6e-5 = 0.5%, and 4 or more in 7%.
TEST(Forecast, ItsSparesForASmallRiskGoBeyondTheLogsOwnPeak) {
  for (int seed = 0; seed < 5; ++seed) {
    OutageLog log = poisson_log(2, seed, 365);
    for (LoggedOutage& outage : log.outages) outage.length /= 6;
    ForecastOptions careful = a_quarter;
    careful.risk = 0.002;
    EXPECT_GE(forecast_log(log, careful).spares, 6) << seed;
  }
}

// Two of a year's 12 bursts of a day overlap with a chance of 30%, although none in the log did.
TEST(Forecast, LetsIrregularBurstsCoincide) {
  const OutageLog log =
      log_with_bursts({5,   20,  29,  110, 116, 150, 215, 222, 240, 330, 338, 350,
                       420, 431, 436, 500, 560, 567, 580, 660, 668, 690, 696, 720},
                      60);
  EXPECT_NEAR(forecast_log(log, {{1000, 8}, days{365}}).spares, 130, 15);
}

// As among other outages, it comes again with a chance of 12%, and seldom more than once.
TEST(Forecast, TakesALogOfOneBurstForThat) {
  OutageLog log{.hosts = std::vector<std::string>(100), .causes = {"outage"}, .span = days{730}};
  add_burst(log, days{300}, 100, days{1});
  for (const int horizon : {30, 90}) {
    const Forecast forecast = forecast_log(log, {{4000, 8}, days{horizon}});
    EXPECT_EQ(forecast.figures.outages.p50, 0);
    EXPECT_LT(forecast.figures.outages.p95, 500);
    EXPECT_LT(forecast.spares, 300);
  }
}

TEST(Forecast, CountsNoUsualOutageAmongASuddenBurst) {
  OutageLog log = log_with_bursts({50}, 100);
  add_burst(log, days{50} + std::chrono::minutes{30}, 1, days{1});
  EXPECT_THAT(split_off_bursts(log).bursts, ::testing::ElementsAre(::testing::SizeIs(100)));
}

TEST(Forecast, ItsModelKeepsHostsDownThatAreNeverRepaired) {
  OutageLog log = poisson_log(2, 1, 730);
  for (LoggedOutage& outage : log.outages) {
    outage.open = outage.open || outage.host % 6 == 0;
    if (outage.open) outage.length = log.span - outage.start;
  }
  const Forecast forecast = forecast_log(log, {{2000, 8}, days{365}});
  // A year adds half as many as these two did, and none comes back.
  EXPECT_NEAR(forecast.figures.hosts_down_max.p50, 1.5 * forecast.hosts_down_now,
              0.04 * 1.5 * forecast.hosts_down_now);
  const Result model = run_yaml(fleet_text({2000, 8}, days{365}) + forecast.file,
                                {"replications=100", "warmup=null"}, {.outlook = true});
  const double expected = forecast.figures.hosts_down_mean.p50;
  EXPECT_NEAR(model.figure("outlook.hosts_down_mean").p50, expected, 0.05 * expected);
}

TEST(Forecast, TakesOutagesThatOutlastAllRepairsToBeHalfOver) {
  OutageLog log = poisson_log(2, 1, 365);
  for (int host = 0; host < 100; ++host) {
    const Duration age = days{65} - std::chrono::seconds{host};
    log.outages.push_back({host, 0, log.span - age, age, true});
  }
  std::ranges::sort(log.outages, {}, &LoggedOutage::start);
  // The share 65 / (65 + t) of them is left after t days, beside two usual ones.
  EXPECT_NEAR(forecast_log(log, a_quarter).figures.hosts_down_mean.p50,
              100 * 65 * std::log(155.0 / 65) / 90 + 2, 5);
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

// A fifth of the fleet is down, so as many outages would meet a host that is down already.
TEST(Forecast, ItsModelLosesNoOutageInAFleetThatIsOftenDown) {
  const ForecastOptions options{{1000, 8}, days{90}};
  OutageLog log = poisson_log(20, 1, 365);
  for (LoggedOutage& outage : log.outages) {
    outage.open = outage.start + days{10} > log.span;
    outage.length = std::min<Duration>(days{10}, log.span - outage.start);
  }
  const Result model =
      run_yaml(fleet_text(options.fleet, days{90}) + forecast_log(log, options).file,
               {"replications=10", "warmup=null"});
  EXPECT_NEAR(mean(model, "hosts_down_mean"), 200, 10);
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

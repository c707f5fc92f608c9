// Forecasts from logs whose rate or repair times have changed.
#include <gmock/gmock.h>

#include <cmath>

#include "traces/forecasting/futures.hpp"
#include "traces/poisson_log.hpp"

namespace racksim::testing {
namespace {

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

TEST(Forecast, FollowsARiseOfTheLastDaysInItsUpperBand) {
  OutageLog log = poisson_log(20, 1, 365);
  std::erase_if(log.outages, [](const LoggedOutage& outage) {
    return outage.start < days{355} && outage.host % 10 != 0;
  });
  const Band band = forecast_log(log, a_quarter).figures.outages;
  EXPECT_TRUE(band.holds(2 * 90));
  // Nine days tell the new rate within 7.5%.
  EXPECT_NEAR(band.p95, 20 * 90, 0.25 * 20 * 90);
}

// One jump says little of the next, so the band is soon narrow again.
TEST(Forecast, TakesAJumpForNoSignOfAWildRate) {
  OutageLog log = poisson_log(20, 1, 730);
  std::erase_if(log.outages, [](const LoggedOutage& outage) {
    return outage.start > days{550} && outage.host % 10 != 0;
  });
  const Futures futures(log, 1000, days{90});
  int near_the_new_rate = 0;
  for (int number = 0; number < 1000; ++number)
    near_the_new_rate += std::abs(futures.draw(number).outages - 2 * 90) < 45 ? 1 : 0;
  // A further jump comes in 15% of quarters.
  EXPECT_NEAR(near_the_new_rate, 850, 100);
}

// Two years of 10 outages a day, with three days of 100.
OutageLog log_with_storm(int days_since_its_end) {
  OutageLog log = poisson_log(100, 1, 730);
  const Duration end = log.span - days{days_since_its_end};
  std::erase_if(log.outages, [&](const LoggedOutage& outage) {
    return (outage.start < end - days{3} || outage.start > end) && outage.host % 10 != 0;
  });
  return log;
}

TEST(Forecast, TellsAStormThatIsOverFromOneThatGoesOn) {
  for (const int days_since : {3, 7, 12}) {
    const Band over = back_test(log_with_storm(days_since), days{730}, a_quarter).predicted.outages;
    EXPECT_NEAR(over.p50, 900, 135) << days_since;
    EXPECT_LT(over.p95, 2 * 900) << days_since;
  }
  const BackTest going_on = back_test(log_with_storm(0), days{730}, a_quarter);
  EXPECT_TRUE(going_on.predicted.outages.holds(900));
  EXPECT_NEAR(going_on.predicted.outages.p95, 9000, 0.15 * 9000);
  // If it lasts, the hosts down are a Poisson count of mean 100, which peaks at about 135.
  EXPECT_NEAR(going_on.spares, 135, 20);
}

// A week has 5 * 20 + 2 * 2 outages, whenever it begins.
TEST(Forecast, TakesNoWeekendForAFallOfTheRate) {
  OutageLog log = poisson_log(20, 1, 371);
  std::erase_if(log.outages, [](const LoggedOutage& outage) {
    return outage.start / days{1} % 7 >= 5 && outage.host % 10 != 0;
  });
  for (int weekday = 0; weekday < 7; ++weekday) {
    const Duration origin = days{357 + weekday};
    const Band week = back_test(log, origin, {{1000, 8}, days{7}}).predicted.outages;
    EXPECT_NEAR(week.p50, 104, 15) << weekday;
    EXPECT_LT(week.p95, 2 * week.p5) << weekday;
    const Band day = back_test(log, origin, {{1000, 8}, days{1}}).predicted.outages;
    EXPECT_NEAR(day.p50, weekday < 5 ? 20 : 2, 4) << weekday;
  }
}

// Two years of 10 outages a day. Those for which `is_slow` holds take ten days, and not one.
OutageLog log_with_slow_repairs(bool (*is_slow)(Duration start)) {
  OutageLog log = poisson_log(10, 1, 800);
  log.span = days{730};
  std::erase_if(log.outages, [&](const LoggedOutage& outage) { return outage.start > log.span; });
  for (LoggedOutage& outage : log.outages) {
    if (is_slow(outage.start)) outage.length *= 10;
    outage.open = outage.start + outage.length > log.span;
    outage.length = std::min(outage.length, log.span - outage.start);
  }
  return log;
}

// If they stay slow, 100 hosts are down on average and about 130 at the most.
TEST(Forecast, SeesSlowRepairsInOutagesThatAreStillOpen) {
  const Forecast forecast = forecast_log(
      log_with_slow_repairs([](Duration start) { return start > days{720}; }), a_quarter);
  EXPECT_NEAR(forecast.figures.hosts_down_mean.p95, 100, 20);
  EXPECT_NEAR(forecast.spares, 130, 26);
}

TEST(Forecast, EndsOpenOutagesByTheRepairTimesOfToday) {
  const OutageLog log = log_with_slow_repairs([](Duration start) { return start < days{330}; });
  EXPECT_NEAR(back_test(log, log.span, {{1000, 8}, days{14}}).predicted.hosts_down_mean.p50, 10,
              1.5);
}

}  // namespace
}  // namespace racksim::testing

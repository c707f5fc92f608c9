#include "traces/forecasting/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/gauge.hpp"
#include "base/quantity.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "traces/fitting/fit.hpp"
#include "traces/forecasting/bare_dates.hpp"
#include "traces/forecasting/forecast_model.hpp"
#include "traces/forecasting/forecast_warnings.hpp"

namespace racksim {
namespace {

constexpr int parts_of_horizon = 60;

struct Drawn {
  WindowFigures<std::vector<double>> figures;
  std::vector<std::vector<double>> hosts_down{parts_of_horizon};
  FutureFactors factors;
};

Band band_of(std::vector<double> values) {
  std::ranges::sort(values);
  return {percentile(values, 0.05), percentile(values, 0.5), percentile(values, 0.95)};
}

// A band of counts is rounded outwards.
Band band_of_counts(std::vector<double> values) {
  const Band band = band_of(std::move(values));
  return {std::floor(band.p5), std::round(band.p50), std::ceil(band.p95)};
}

WindowFigures<Band> bands_of(const WindowFigures<std::vector<double>>& figures) {
  return {band_of_counts(figures.outages), band_of(figures.hosts_down_mean),
          band_of_counts(figures.hosts_down_p99), band_of_counts(figures.hosts_down_max)};
}

int spares_for(std::vector<double> most_down, double risk) {
  std::ranges::sort(most_down);
  return static_cast<int>(std::ceil(percentile(most_down, 1 - risk)));
}

WindowFigures<double> figures_of(double outages, const std::vector<DownSpell>& spells, int hosts) {
  Gauge gauge;
  for (const DownSpell& spell : spells) gauge.add(std::min(spell.hosts, hosts), spell.length);
  const LevelTimes times = gauge.times();
  return {outages, gauge.mean(), static_cast<double>(times.percentile(99)),
          static_cast<double>(times.highest())};
}

// A large log needs fewer, and could not afford many.
int futures_for(const Futures& futures, double most, double outages_in_all) {
  return static_cast<int>(
      std::clamp(outages_in_all / (futures.usual_outages() + futures.open_outages()), 200.0, most));
}

// Blocks only repeat the coincidences that the log had, so a future's peak is also taken with its
// usual outages at random times.
double peak_when_scattered(OutageLog future, int usual_outages, const Random& random,
                           const ForecastOptions& options) {
  for (std::uint64_t number = 0;
       LoggedOutage & outage : std::span(future.outages).first(usual_outages))
    outage.start = scaled(options.horizon, random.draw({stream_named("scatter"), number++})[0]);
  return figures_of(0, down_spells(future, no_time, options.horizon), options.fleet.hosts)
      .hosts_down_max;
}

Drawn draw_futures(const Futures& futures, int count, const ForecastOptions& options) {
  Drawn drawn;
  std::vector<double> scattered_peaks;
  for (int number = 0; number < count; ++number) {
    Future future = futures.draw(number);
    OutageLog log{.hosts = std::vector<std::string>(future.down.size()),
                  .outages = std::move(future.down)};
    for (int host = 0; LoggedOutage & outage : log.outages) outage.host = host++;
    const std::vector<DownSpell> spells = down_spells(log, no_time, options.horizon);
    const WindowFigures<double> own = figures_of(future.outages, spells, options.fleet.hosts);
    drawn.figures.outages.push_back(own.outages);
    drawn.figures.hosts_down_mean.push_back(own.hosts_down_mean);
    drawn.figures.hosts_down_p99.push_back(own.hosts_down_p99);
    drawn.figures.hosts_down_max.push_back(own.hosts_down_max);
    for (int part = 0; part < parts_of_horizon; ++part) {
      const Duration at = options.horizon * (2 * part + 1) / (2 * parts_of_horizon);
      const auto spell = std::ranges::lower_bound(spells, at, {}, &DownSpell::from) - 1;
      drawn.hosts_down[part].push_back(std::min(spell->hosts, options.fleet.hosts));
    }
    drawn.factors.rate.push_back(future.rate_factor);
    drawn.factors.repair.push_back(future.repair_factor);
    scattered_peaks.push_back(
        peak_when_scattered(std::move(log), future.outside_bursts, Random(1, number), options));
  }
  // Each percentile is the higher of the two.
  std::vector<double>& peaks = drawn.figures.hosts_down_max;
  std::ranges::sort(peaks);
  std::ranges::sort(scattered_peaks);
  std::ranges::transform(peaks, scattered_peaks, peaks.begin(), std::ranges::max);
  return drawn;
}

// As it would have been exported then.
OutageLog log_until(const OutageLog& log, Duration end) {
  OutageLog earlier{.causes = log.causes, .span = end};
  for (LoggedOutage outage : log.outages) {
    if (outage.start > end) break;
    outage.open = outage.open || outage.start + outage.length > end;
    outage.length = std::min(outage.length, end - outage.start);
    earlier.outages.push_back(outage);
  }
  return earlier;
}

// The latest windows that end with the log, and have the least past that a forecast needs.
std::vector<BackTest> back_tests_of(const OutageLog& log, const ForecastOptions& options) {
  constexpr std::size_t most_windows = 20;
  const Duration first_fault =
      std::ranges::find(log.outages, false, &LoggedOutage::began_earlier)->start;
  std::vector<BackTest> tests;
  for (Duration origin = log.span - options.horizon;
       2 * origin >= 3 * options.horizon && origin > first_fault && tests.size() < most_windows;
       origin -= options.horizon)
    tests.insert(tests.begin(), back_test(log, origin, options));
  return tests;
}

void refuse_if_too_short(const OutageLog& log, Duration horizon) {
  if (2 * log.span >= 3 * horizon) return;
  const auto spelled = [](Duration length) {
    return round_quantity(to_seconds(length), Dimension::time);
  };
  refuse(
      Origin::in("--horizon"), "",
      fmt::format("the log covers {}, which is too short to forecast {}: that takes one and a half "
                  "horizons. Give a horizon of at most {}, or a longer log",
                  spelled(log.span), spelled(horizon), spelled(scaled(log.span, 0.66))));
}

}  // namespace

double BackTest::score() const {
  const double low = std::log1p(predicted.outages.p5);
  const double high = std::log1p(predicted.outages.p95);
  const double truth = std::log1p(seen.outages);
  return high - low + 20 * std::max({0.0, low - truth, truth - high});
}

BackTest back_test(const OutageLog& log, Duration origin, const ForecastOptions& options) {
  const Futures futures(log_until(log, origin), options.fleet.hosts, options.horizon);
  const Duration end = origin + options.horizon;
  const auto outages = std::ranges::count_if(log.outages, [&](const LoggedOutage& outage) {
    return outage.start > origin && outage.start <= end;
  });
  const Drawn drawn = draw_futures(futures, futures_for(futures, 1000, 3e5), options);
  return {
      origin, bands_of(drawn.figures),
      figures_of(static_cast<double>(outages), down_spells(log, origin, end), options.fleet.hosts),
      spares_for(drawn.figures.hosts_down_max, options.risk)};
}

BackTestSummary sum_up(const std::vector<BackTest>& tests) {
  BackTestSummary summary{static_cast<int>(tests.size())};
  for (const BackTest& test : tests) {
    summary.outages_held += test.predicted.outages.holds(test.seen.outages) ? 1 : 0;
    summary.means_held += test.predicted.hosts_down_mean.holds(test.seen.hosts_down_mean) ? 1 : 0;
    summary.spares_held += test.spares_sufficed() ? 1 : 0;
    summary.score += test.score() / summary.windows;
  }
  return summary;
}

Forecast forecast_log(const OutageLog& log, const ForecastOptions& options) {
  refuse_unusable_log_or_fleet(log, options.fleet);
  refuse_if_too_short(log, options.horizon);
  const OutageLog timed = with_times_of_day(log);
  const Futures futures(timed, options.fleet.hosts, options.horizon);
  Forecast forecast{options, futures_for(futures, 5000, 1e7), futures.open_outages()};
  Drawn drawn = draw_futures(futures, forecast.futures, options);
  forecast.figures = bands_of(drawn.figures);
  forecast.spares = spares_for(drawn.figures.hosts_down_max, options.risk);
  for (const std::vector<double>& hosts : drawn.hosts_down)
    forecast.hosts_down.push_back(band_of_counts(hosts));
  forecast.back_tests = back_tests_of(timed, options);
  forecast.warnings = warnings_on_forecast(log, futures, forecast);
  forecast.file = forecast_model(futures, std::move(drawn.factors), options);
  return forecast;
}

}  // namespace racksim

#include "traces/forecasting/forecast_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/quantity.hpp"
#include "base/regression.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "scenario/scenario.hpp"

namespace racksim {
namespace {

constexpr int values_in_list = 100;

// So many copies of the log that the second has the record at the size that decides the spares, and
// the first at a larger one.
int copies_for(const Futures& futures, double deciding) {
  constexpr double most_copies = 16;
  constexpr double most_outages = 20'000;
  constexpr std::chrono::years longest{50};
  const OutageLog& recent = futures.recent();
  const double wanted = std::round(1.5 / deciding);
  const double seconds = wanted * to_seconds(futures.span());
  const bool fits =
      wanted <= most_copies && seconds <= to_seconds(longest) &&
      static_cast<double>(recent.outages.size()) * seconds / to_seconds(recent.span) <=
          most_outages;
  return deciding < 1 && fits ? static_cast<int>(wanted) : 1;
}

// The recent log, repeated for as long as the whole one lasted, with the bursts in their places.
// Where the record may grow, there are several copies of that, each with other delays of the bursts
// and another size of the record.
OutageLog log_to_play(const Futures& futures, double risk) {
  const OutageLog& recent = futures.recent();
  const Bursts& bursts = futures.bursts();
  const Duration span = futures.span();
  if (bursts.logged().empty()) return recent;
  const double deciding = futures.share_of_records_at(risk);
  const int copies = copies_for(futures, deciding);
  OutageLog log{.causes = recent.causes, .span = span * copies};
  for (int copy = 0; copy < copies; ++copy) {
    const auto add = [&](const std::vector<LoggedOutage>& outages, Duration shift) {
      for (LoggedOutage outage : outages) {
        outage.start += shift;
        if (outage.start < no_time || outage.start > span) continue;
        log.outages.emplace_back(outage).start += span * copy;
      }
    };
    // In each copy, the bursts meet other usual outages.
    for (Duration turn = -recent.span * copy / copies; turn < span; turn += recent.span)
      add(recent.outages, turn);
    const double share = deciding * (copies > 1 ? (copy + 0.5) / 1.5 : 1);
    for (std::uint64_t rank = 0; const BurstOfOutages& burst : bursts.logged()) {
      const Duration start = burst.front().start;
      const Duration delay = copy == 0 ? no_time : bursts.delay(Random(0, copy).draw({rank})[0]);
      add(rank++ == 0 ? bursts.grown_record(std::min(share, 1.0)) : burst,
          (start + delay) % (span + one_tick) - start);
    }
  }
  std::ranges::stable_sort(log.outages, {}, &LoggedOutage::start);
  return log;
}

// How much the logarithm of a horizon's rate varies only because its blocks differ, beyond the
// variance of a Poisson count.
double variance_from_blocks(const Futures& futures, Duration horizon) {
  const OutageLog& recent = futures.recent();
  Column counts(std::max<std::int64_t>(recent.span / futures.block(), 1));
  for (const LoggedOutage& outage : recent.outages) {
    const auto block = static_cast<std::size_t>(outage.start / futures.block());
    if (block < counts.size()) ++counts[block];
  }
  const double mean = mean_of(counts);
  if (mean == 0) return 0;
  const double blocks = to_seconds(horizon) / to_seconds(futures.block());
  return std::log1p(std::max(0.0, variance_of(counts) - mean) / (mean * mean * blocks));
}

struct Factor {
  std::string median;
  std::string range;
};

// Equally likely values, which keep the shape of the draws. Those below the median are raised by
// the variance that the scenario's runs add themselves. Those above it stay, since it is the bursts
// that decide the spares, and a lower scale would thin them out.
Factor factor_of(std::vector<double> drawn, double variance_of_runs) {
  for (double& factor : drawn) factor = std::clamp(factor, 0.002, 500.0);
  std::ranges::sort(drawn);
  const double median = percentile(drawn, 0.5);
  const double variance =
      std::pow(std::log(median / percentile(drawn, 0.05)) / normal_quantile(0.95), 2);
  const double kept = variance > 0 ? std::sqrt(std::max(1 - variance_of_runs / variance, 0.25)) : 1;
  std::vector<std::string> values;
  values.reserve(values_in_list);
  for (int index = 0; index < values_in_list; ++index) {
    const double factor = percentile(drawn, (index + 0.5) / values_in_list);
    values.push_back(spell_value(
        factor < median ? median * std::pow(factor / median, kept) : factor, Dimension::number, 3));
  }
  return {spell_value(median, Dimension::number, 3),
          fmt::format("{{values: [{}]}}", join(values, ", "))};
}

// Its first line is the last of the sources.
std::string today_text(const Futures& futures) {
  const std::vector<double> left = futures.seconds_left_of_open();
  std::vector<std::string> values;
  for (int index = 0; index < values_in_list && !left.empty(); ++index)
    values.push_back(
        spell_value(percentile(left, (index + 0.5) / values_in_list), Dimension::time, 3));
  return fmt::format(
      "  today: \"The outages that were open at the log's end.\"\n"
      "# `today` counts hosts of the logged fleet. Scale it for a fleet of another size.\n"
      "today: {{hosts_down: {}, domains_down: 0{}}}\n",
      futures.open_outages(),
      left.empty()
          ? ""
          : ", time_left: {distribution: empirical, values: [" + join(values, ", ") + "]}");
}

}  // namespace

std::string forecast_model(const Futures& futures, FutureFactors factors,
                           const ForecastOptions& options) {
  const OutageLog& recent = futures.recent();
  const OutageLog played = log_to_play(futures, options.risk);
  const Factor rate =
      factor_of(std::move(factors.rate), variance_from_blocks(futures, options.horizon));
  const Factor repair = factor_of(std::move(factors.repair), 0);
  const std::string length = round_quantity(to_seconds(options.horizon), Dimension::time);
  const std::string basis =
      fmt::format("From `racksim forecast` for {}, on the last {} in {:.1f} days on {}.", length,
                  counted(std::ssize(recent.outages), "outage"), to_hours(recent.span) / 24,
                  counted(options.fleet.hosts, "host"));
  return fmt::format(
      "# {}\n"
      "# Name this file after a scenario, as in `extends: [prometheus-32k, THIS-FILE]`. The "
      "outlook is about the forecast.\n"
      "version: {}\n"
      "{}"
      "  uncertain: \"Predicted from how the log's rate and repair times have wandered.\"\n"
      "{}"
      "uncertain:\n  faults.trace.scale: {}\n  faults.trace.repair_scale: {}\n{}",
      basis, scenario_version, trace_sources(basis),
      options.model_starts_today ? today_text(futures) : "", rate.range, repair.range,
      trace_text(played, options.fleet, outages_to_play(played, {}),
                 std::max<Duration>(futures.block(), std::chrono::minutes{1}),
                 {rate.median, repair.median}));
}

}  // namespace racksim

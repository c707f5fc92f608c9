#include "traces/forecasting/futures.hpp"

#include <algorithm>
#include <cmath>

#include "base/regression.hpp"
#include "base/statistics.hpp"
#include "traces/fitting/parameters.hpp"

namespace racksim {
namespace {

constexpr int blocks_in_horizon = 3;
constexpr int periods_in_horizon = 9;
// Outages come in small clusters, so their count varies by this much more than a Poisson count.
// Measured: the median over 36 public logs, for the days within ten.
constexpr double dispersion = 1.5;
// The tails of the prediction have no end, and a future's cost grows with its outages.
constexpr double most_growth = 20;
// Older ones no longer bear on the level, and say little more of how it moves.
constexpr std::int64_t most_periods = 360;

// A repair that outlasts all that have ended is as likely as not half over.
double hours_beyond(double longest_hours, double share_longer, Duration horizon) {
  return std::min(longest_hours / share_longer, longest_hours + to_hours(horizon));
}

// Kaplan-Meier's estimate ends the repairs of unknown length with the longest one seen.
RepairTimes repair_times_of(const OutageLog& log, Duration horizon) {
  RepairTimes repair = fit_repair_times(faults_in(log));
  const double unseen = std::round(repair.unseen_share * static_cast<double>(repair.hours.size()));
  for (int index = 0; index < unseen; ++index)
    repair.hours.rbegin()[index] =
        hours_beyond(repair.longest_hours, (index + 0.5) / unseen, horizon);
  return repair;
}

// The last four horizons, or the time of the last 200 outages if that is longer.
OutageLog recent_part(const OutageLog& log, Duration horizon) {
  constexpr std::ptrdiff_t fewest_outages = 200;
  const std::vector<LoggedOutage>& faults = log.outages;
  const Duration from =
      std::ssize(faults) <= fewest_outages
          ? no_time
          : std::clamp(log.span - 4 * horizon, no_time, faults.end()[-fewest_outages].start);
  OutageLog recent{.causes = log.causes, .span = log.span - from};
  for (LoggedOutage outage : faults) {
    if (outage.start < from) continue;
    outage.start -= from;
    recent.outages.push_back(outage);
  }
  return recent;
}

// The whole periods up to the log's end, each with `value` of the outages that begin in it.
template <class Value>
std::vector<Column> by_period(const OutageLog& log, Duration period, Value value) {
  std::vector<Column> periods(std::min(log.span / period, most_periods));
  for (const LoggedOutage& outage : log.outages) {
    const auto ago = static_cast<std::size_t>((log.span - outage.start) / period);
    if (ago < periods.size()) periods[periods.size() - 1 - ago].push_back(value(outage));
  }
  return periods;
}

std::vector<double> counts_by_period(const OutageLog& log, Duration period) {
  std::vector<double> counts;
  for (const Column& outages : by_period(log, period, [](const LoggedOutage&) { return 1.0; }))
    counts.push_back(static_cast<double>(outages.size()));
  return counts;
}

// The mean logarithm of each period's lengths, against that of the recent ones. Lengths far below
// the mean keep next to no host down, and so all count alike.
std::vector<Normal> repairs_by_period(const OutageLog& log, const OutageLog& recent,
                                      const RepairTimes& repair, Duration period) {
  const double least_hours = mean_of(repair.hours) / 10 + 1e-6;
  const auto size_of = [&](const LoggedOutage& outage) {
    return std::log(least_hours + to_hours(outage.length));
  };
  Column sizes(recent.outages.size());
  std::ranges::transform(recent.outages, sizes.begin(), size_of);
  const double usual = mean_of(sizes);
  // The variance of an exponential's logarithm counts as that of one more outage.
  const double variance = variance_of(sizes) + 1.6 / static_cast<double>(sizes.size());
  std::vector<Normal> readings;
  for (const Column& own : by_period(log, period, size_of)) {
    readings.push_back(
        own.empty() ? Normal{0, HUGE_VAL}
                    : Normal{mean_of(own) - usual, variance / static_cast<double>(own.size())});
  }
  return readings;
}

// The log as it would have been with one rate and one level of repair times throughout. A future
// has levels of its own, on top of which a busy spell of the past would count twice.
OutageLog at_steady_levels(OutageLog recent, std::span<const double> rates,
                           std::span<const double> repairs, Duration period) {
  // The outages that were to be expected in each period and those after it.
  std::vector<double> to_come(rates.size() + 1);
  for (std::size_t index = rates.size(); index-- > 0;)
    to_come[index] = to_come[index + 1] + std::exp(rates[index]);
  const auto period_at = [&](Duration time) {
    const auto ago = static_cast<std::size_t>((recent.span - time) / period);
    return rates.size() - 1 - std::min(ago, rates.size() - 1);
  };
  const auto to_come_at = [&](Duration time) {
    const std::size_t index = period_at(time);
    const double periods_left = to_seconds(recent.span - time) / to_seconds(period) -
                                static_cast<double>(rates.size() - 1 - index);
    return to_come[index + 1] + periods_left * std::exp(rates[index]);
  };
  const double all = to_come_at(no_time);
  for (LoggedOutage& outage : recent.outages) {
    outage.length = scaled(outage.length, std::exp(-repairs[period_at(outage.start)]));
    outage.start = scaled(recent.span, 1 - to_come_at(outage.start) / all);
  }
  return recent;
}

}  // namespace

Futures::Futures(const OutageLog& log, int hosts, Duration horizon)
    : Futures(split_and_completed(log, horizon), hosts, horizon) {
  for (const LoggedOutage& outage : log.outages) {
    if (outage.open) ages_of_open_.push_back(outage.length);
  }
}

Futures::Futures(Past past, int hosts, Duration horizon)
    : span_(past.log.usual.span),
      horizon_(horizon),
      block_(horizon / blocks_in_horizon),
      period_(horizon / periods_in_horizon),
      repair_(std::move(past.repair)),
      recent_(recent_part(past.log.usual, horizon)),
      bursts_(std::move(past.log.bursts), hosts, span_),
      counts_(counts_by_period(past.log.usual, period_)),
      rate_(WanderingLevel::of_counts(counts_, dispersion, period_)),
      repair_level_(WanderingLevel::of_readings(
          repairs_by_period(past.log.usual, recent_, repair_, period_), period_)) {
  recent_ = at_steady_levels(std::move(recent_), rate_.past(), repair_level_.past(), period_);
}

Futures::Past Futures::split_and_completed(const OutageLog& whole, Duration horizon) {
  Past past{split_off_bursts(whole), repair_times_of(whole, horizon)};
  past.log.usual.outages = past.repair.completed(std::move(past.log.usual.outages));
  for (BurstOfOutages& burst : past.log.bursts) burst = past.repair.completed(std::move(burst));
  return past;
}

double Futures::share_of_records_at(double risk) const {
  const double comes_again =
      1 - std::pow(1 - to_seconds(block_) / to_seconds(span_), blocks_in_horizon);
  return std::min(risk / comes_again, 1.0);
}

double Futures::usual_outages() const {
  return static_cast<double>(recent_.outages.size()) * to_seconds(horizon_) /
         to_seconds(recent_.span);
}

// A Poisson count with a gamma for its mean has the dispersion.
double Futures::draw_expected_outages(const Random& random) const {
  const double mean = periods_in_horizon *
                      std::min(rate_.draw_next(periods_in_horizon, random, stream_named("rate")),
                               most_growth * (1 + std::ranges::max(counts_)));
  return (dispersion - 1) * random.draw_gamma({stream_named("clusters")}, mean / (dispersion - 1));
}

Future Futures::draw(std::uint64_t number) const {
  const Random random(1, number);
  const double expected = draw_expected_outages(random);
  Future future{
      expected / usual_outages(),
      std::min(repair_level_.draw_next(periods_in_horizon, random, stream_named("repair")),
               most_growth),
      poisson_quantile(random.draw({stream_named("count")})[0], expected)};
  add_outages(future, random);
  future.outside_bursts = future.outages;
  add_bursts(future, random);
  for (std::size_t index = 0; index < ages_of_open_.size(); ++index) {
    future.down.push_back({.length = rest_of_open(ages_of_open_[index],
                                                  random.draw({stream_named("open"), index})[0])});
  }
  return future;
}

std::vector<double> Futures::seconds_left_of_open() const {
  constexpr int for_each = 20;
  std::vector<double> seconds;
  for (const Duration age : ages_of_open_) {
    for (int index = 0; index < for_each; ++index)
      seconds.push_back(to_seconds(rest_of_open(age, (index + 0.5) / for_each)));
  }
  std::ranges::sort(seconds);
  return seconds;
}

// It ends as any repair did that lasted so long. One more repair stands for those beyond.
Duration Futures::rest_of_open(Duration age, double uniform) const {
  const std::span longer(std::ranges::upper_bound(repair_.hours, to_hours(age)),
                         repair_.hours.end());
  const double place = uniform * (static_cast<double>(longer.size()) + 1);
  if (const auto index = static_cast<std::size_t>(place); index < longer.size())
    return from_hours(longer[index]) - age;
  const double hours = longer.empty() ? to_hours(age) : longer.back();
  return from_hours(hours_beyond(hours, std::floor(place) + 1 - place, horizon_)) - age;
}

// Blocks from random points of the recent log, joined into a ring, keep its clusters. They are laid
// end to end until they hold the outages, and then stretched to the horizon.
void Futures::add_outages(Future& future, const Random& random) const {
  const std::vector<LoggedOutage>& outages = recent_.outages;
  const auto wanted = static_cast<std::size_t>(future.outages) + 1;
  std::vector<LoggedOutage>& laid = future.down;
  // Where outages are rare, longer blocks spare the many that would be empty.
  const Duration length = std::max(block_, recent_.span / std::ssize(outages));
  for (std::uint64_t block = 0; laid.size() < wanted; ++block) {
    Duration from = scaled(recent_.span, random.draw({stream_named("block"), block})[0]);
    auto next = std::ranges::lower_bound(outages, from, {}, &LoggedOutage::start);
    for (; laid.size() < wanted; ++next) {
      if (next == outages.end()) {
        next = outages.begin();
        from -= recent_.span;
      }
      if (next->start - from >= length) break;
      laid.push_back({.start = length * static_cast<std::int64_t>(block) + next->start - from,
                      .length = scaled(next->length, future.repair_factor)});
    }
  }
  const double stretch = to_seconds(horizon_) / to_seconds(laid.back().start + one_tick);
  laid.pop_back();
  for (LoggedOutage& outage : laid) outage.start = scaled(outage.start, stretch);
}

// They come as often as in random blocks of the whole log, of which a higher rate squeezes more
// into the horizon.
void Futures::add_bursts(Future& future, const Random& random) const {
  const std::vector<BurstOfOutages>& logged = bursts_.logged();
  if (logged.empty()) return;
  const double squeeze = std::clamp(future.rate_factor, 1e-3, most_growth);
  for (int block = 0; block < squeeze * blocks_in_horizon; ++block) {
    const auto number = static_cast<std::uint64_t>(block);
    const Duration turn = scaled(span_, random.draw({stream_named("bursts"), number})[0]);
    for (std::size_t rank = 0; rank < logged.size(); ++rank) {
      const BurstOfOutages& burst = logged[rank];
      const Duration within = (burst.front().start + turn) % span_;
      const Duration at = scaled(block_ * block + within, 1 / squeeze);
      if (within >= block_ || at >= horizon_) continue;
      const Uniforms uniforms = random.draw({stream_named("burst"), number * logged.size() + rank});
      const Duration shift = (at + bursts_.delay(uniforms[0])) % horizon_ - burst.front().start;
      for (const LoggedOutage& outage : rank == 0 ? bursts_.grown_record(uniforms[1]) : burst) {
        if (outage.start + shift >= horizon_) continue;
        future.down.push_back(
            {.start = outage.start + shift, .length = scaled(outage.length, future.repair_factor)});
        ++future.outages;
      }
    }
  }
}

}  // namespace racksim

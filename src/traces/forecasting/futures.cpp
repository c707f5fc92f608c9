#include "traces/forecasting/futures.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace racksim {
namespace {

constexpr int blocks_in_horizon = 3;
constexpr int periods_in_horizon = 9;
// Outages come in small clusters, so their count varies by this much more than a Poisson count.
// Measured: the median over 36 public logs, for the days within ten.
constexpr double dispersion = 1.5;
// The tails of the prediction have no end, and a future's cost grows with its outages.
constexpr double most_growth = 20;

// The last four horizons, or the time of the last 200 outages if that is longer.
Duration begin_of_recent(const OutageLog& log, Duration horizon) {
  constexpr std::ptrdiff_t fewest_outages = 200;
  return std::ssize(log.outages) <= fewest_outages
             ? no_time
             : std::clamp(log.span - 4 * horizon, no_time,
                          log.outages.end()[-fewest_outages].start);
}

std::vector<WanderingLevel::Count> counts_of(const OutageLog& log, const Periods& periods,
                                             const WeeklyRhythm& rhythm) {
  const std::vector<std::span<const LoggedOutage>> outages = periods.split(log.outages);
  std::vector<WanderingLevel::Count> counts(periods.size());
  for (std::size_t index = 0; index < counts.size(); ++index) {
    counts[index] = {
        static_cast<double>(outages[index].size()),
        periods.share_of(index) * rhythm.busyness(periods.begin_of(index), periods.end_of(index))};
  }
  return counts;
}

double highest_of(const std::vector<WanderingLevel::Count>& counts) {
  double highest = 0;
  for (const auto& [seen, exposure] : counts) highest = std::max(highest, seen / exposure);
  return 1 + highest;
}

// The log since `from`, as it would have been with one rate and one level of repair times
// throughout. A future has levels of its own, on top of which a busy spell would count twice.
OutageLog at_steady_levels(const OutageLog& log, Duration from, const Periods& periods,
                           const WanderingLevel& rate, const Repairs& repairs) {
  const auto in_rest_of_period = [&](std::size_t index, Duration time) {
    const Duration end = periods.end_of(index);
    return periods.count_in(end - time) * std::exp(rate.past_at(end));
  };
  // The outages that were to be expected in each period and those after it.
  std::vector<double> to_come(periods.size() + 1);
  for (std::size_t index = periods.size(); index-- > 0;)
    to_come[index] = to_come[index + 1] + in_rest_of_period(index, periods.begin_of(index));
  const auto to_come_at = [&](Duration time) {
    const std::size_t index = periods.at(time);
    return to_come[index + 1] + in_rest_of_period(index, time);
  };
  OutageLog recent{.causes = log.causes, .span = log.span - from};
  recent.outages = repairs.steady(
      {std::ranges::lower_bound(log.outages, from, {}, &LoggedOutage::start), log.outages.end()});
  const double all = to_come_at(from);
  for (LoggedOutage& outage : recent.outages)
    outage.start = scaled(recent.span, 1 - to_come_at(outage.start) / all);
  return recent;
}

std::vector<BurstOfOutages> completed(std::vector<BurstOfOutages> bursts, const Repairs& repairs) {
  for (BurstOfOutages& burst : bursts) burst = repairs.completed(std::move(burst));
  return bursts;
}

}  // namespace

Futures::Futures(const OutageLog& log, int hosts, Duration horizon)
    : Futures(log, split_off_bursts(log), hosts, horizon) {}

Futures::Futures(const OutageLog& whole, SplitLog split, int hosts, Duration horizon)
    : span_(whole.span),
      horizon_(horizon),
      recent_from_(begin_of_recent(split.usual, horizon)),
      block_(horizon / blocks_in_horizon),
      periods_(Periods(span_, horizon / periods_in_horizon).with_finer_end()),
      rhythm_(split.usual),
      counts_(counts_of(split.usual, periods_, rhythm_)),
      most_in_period_(most_growth * highest_of(counts_)),
      rate_(WanderingLevel::of_counts(counts_, dispersion, periods_)),
      repairs_(whole, split.usual, recent_from_, Periods(span_, periods_.length()), horizon),
      recent_(at_steady_levels(split.usual, recent_from_, periods_, rate_, repairs_)),
      bursts_(completed(std::move(split.bursts), repairs_), hosts, span_) {}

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
  const double mean =
      periods_in_horizon * rhythm_.busyness(span_, span_ + horizon_) *
      std::min(rate_.draw_next(periods_in_horizon, random, stream_named("rate")), most_in_period_);
  return (dispersion - 1) * random.draw_gamma({stream_named("clusters")}, mean / (dispersion - 1));
}

Future Futures::draw(std::uint64_t number) const {
  const Random random(1, number);
  const double expected = draw_expected_outages(random);
  Future future{
      expected / usual_outages(),
      std::min(repairs_.level().draw_next(periods_in_horizon, random, stream_named("repair")),
               most_growth),
      poisson_quantile(random.draw({stream_named("count")})[0], expected)};
  add_outages(future, random);
  future.outside_bursts = future.outages;
  add_bursts(future, random);
  for (std::uint64_t index = 0; const LoggedOutage& open : repairs_.open()) {
    future.down.push_back(
        {.length = repairs_.rest_of(open, random.draw({stream_named("open"), index++})[0])});
  }
  return future;
}

std::vector<double> Futures::seconds_left_of_open() const {
  constexpr int for_each = 20;
  std::vector<double> seconds;
  for (const LoggedOutage& open : repairs_.open()) {
    for (int index = 0; index < for_each; ++index)
      seconds.push_back(to_seconds(repairs_.rest_of(open, (index + 0.5) / for_each)));
  }
  std::ranges::sort(seconds);
  return seconds;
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

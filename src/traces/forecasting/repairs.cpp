#include "traces/forecasting/repairs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/regression.hpp"
#include "base/statistics.hpp"
#include "traces/fitting/parameters.hpp"

namespace racksim {
namespace {

// The repairs that outlast all that have ended have a Pareto tail, and this is the inverse of its
// index. At 1, such a repair is as likely as not half over. Each that goes on and on adds to it,
// except for those of a burst, which may well end together.
double length_of_tail(const OutageLog& whole, const OutageLog& usual) {
  Duration longest = std::chrono::hours{1};
  for (const LoggedOutage& outage : whole.outages) {
    if (!outage.open) longest = std::max(longest, outage.length);
  }
  double length = 1;
  for (const LoggedOutage& outage : usual.outages) {
    if (outage.length > longest) length += std::log(to_hours(outage.length) / to_hours(longest));
  }
  return length;
}

// The logarithms of the recent repair times. Those far below the mean keep next to no host down,
// and so all count alike.
class Sizes {
 public:
  explicit Sizes(const std::vector<LoggedOutage>& completed) {
    for (const LoggedOutage& outage : completed) sizes_.push_back(to_hours(outage.length));
    least_hours_ = mean_of(sizes_) / 10 + 1e-6;
    for (double& size : sizes_) size = std::log(least_hours_ + size);
    std::ranges::sort(sizes_, std::greater{});
    std::partial_sum(sizes_.begin(), sizes_.end(), std::back_inserter(sums_));
    usual_ = mean_of(sizes_);
    // The variance of an exponential's logarithm counts as that of one more outage.
    variance_ = variance_of(sizes_) + 1.6 / static_cast<double>(sizes_.size());
  }

  // The logarithm of the factor by which a period's repairs would have to be shorter to be of the
  // usual size. One usual outage more keeps it finite where all are open.
  Normal reading_of(std::span<const LoggedOutage> outages) const {
    constexpr double widest_shift = 7;
    constexpr Normal no_reading{0, HUGE_VAL};
    if (outages.empty()) return no_reading;
    const double shift = argument_of_minimum(
        [&](double tried) { return std::abs(excess_of(outages, tried).size - tried); },
        -widest_shift, widest_shift);
    const double seen = excess_of(outages, shift).outages_seen;
    return seen == 0 ? no_reading : Normal{shift, variance_ / seen};
  }

 private:
  struct Excess {
    double size = 0;
    double outages_seen = 0;
  };

  // An open outage has the mean size of those that lasted so long, and is partly seen.
  Excess excess_of(std::span<const LoggedOutage> outages, double shift) const {
    const double factor = std::exp(-shift);
    Excess sum;
    for (const LoggedOutage& outage : outages) {
      const double size = std::log(least_hours_ + factor * to_hours(outage.length));
      const auto larger =
          outage.open ? std::ranges::lower_bound(sizes_, size, std::greater{}) - sizes_.begin() : 0;
      sum.size += (larger == 0 ? size : sums_[larger - 1] / static_cast<double>(larger)) - usual_;
      sum.outages_seen += 1 - static_cast<double>(larger) / static_cast<double>(sizes_.size());
    }
    return sum;
  }

  Column sizes_;  // The largest comes first.
  Column sums_;
  double least_hours_;
  double usual_;
  double variance_;
};

WanderingLevel level_of(const OutageLog& usual, const RepairTimes& times, Duration recent_from,
                        const Periods& periods) {
  const Sizes sizes(times.completed(
      {std::ranges::lower_bound(usual.outages, recent_from, {}, &LoggedOutage::start),
       usual.outages.end()}));
  std::vector<Normal> readings(periods.size());
  std::ranges::transform(periods.split(usual.outages), readings.begin(),
                         [&](const auto& outages) { return sizes.reading_of(outages); });
  return WanderingLevel::of_readings(readings, periods);
}

}  // namespace

Repairs::Repairs(const OutageLog& whole, const OutageLog& usual, Duration recent_from,
                 const Periods& periods, Duration horizon)
    : horizon_(horizon),
      length_of_tail_(length_of_tail(whole, usual)),
      level_(level_of(usual, times_of(faults_in(whole)), recent_from, periods)),
      steady_times_(times_of(with_level(faults_in(whole), -1))) {
  std::ranges::copy_if(whole.outages, std::back_inserter(open_), &LoggedOutage::open);
}

std::vector<LoggedOutage> Repairs::completed(std::vector<LoggedOutage> outages) const {
  return with_level(steady(std::move(outages)), 1);
}

std::vector<LoggedOutage> Repairs::steady(std::vector<LoggedOutage> outages) const {
  return steady_times_.completed(with_level(std::move(outages), -1));
}

// It ends as any repair did that lasted so long. One more repair stands for those beyond.
Duration Repairs::rest_of(const LoggedOutage& open, double uniform) const {
  const double factor = std::exp(level_.past_at(open.start));
  const double age = to_hours(open.length) / factor;
  const std::span longer(std::ranges::upper_bound(steady_times_.hours, age),
                         steady_times_.hours.end());
  const double place = uniform * (static_cast<double>(longer.size()) + 1);
  const auto index = static_cast<std::size_t>(place);
  const double hours = index < longer.size() ? longer[index]
                                             : hours_beyond(longer.empty() ? age : longer.back(),
                                                            std::floor(place) + 1 - place);
  return from_hours(factor * (hours - age));
}

// Kaplan-Meier's estimate ends the repairs of unknown length with the longest one seen.
RepairTimes Repairs::times_of(const std::vector<LoggedOutage>& faults) const {
  RepairTimes times = observed_repair_times(faults);
  const double unseen = std::round(times.unseen_share * static_cast<double>(times.hours.size()));
  for (int index = 0; index < unseen; ++index)
    times.hours.rbegin()[index] = hours_beyond(times.longest_hours, (index + 0.5) / unseen);
  return times;
}

// What lies well beyond the horizon is all the same.
double Repairs::hours_beyond(double longest_hours, double share_longer) const {
  return longest_hours + std::min(2 * to_hours(horizon_),
                                  longest_hours * (std::pow(share_longer, -length_of_tail_) - 1));
}

std::vector<LoggedOutage> Repairs::with_level(std::vector<LoggedOutage> outages,
                                              double power) const {
  for (LoggedOutage& outage : outages)
    outage.length = scaled(outage.length, std::exp(power * level_.past_at(outage.start)));
  return outages;
}

}  // namespace racksim

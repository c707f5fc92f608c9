#include "plan/demand_curve.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

constexpr Duration one_day = std::chrono::days{1};

// Of a straight line that begins and ends so far above the level.
Excess excess_of_line(double first, double last, double seconds) {
  const auto [low, high] = std::minmax(first, last);
  if (high <= 0) return {};
  if (low >= 0) return {(low + high) / 2 * seconds, seconds};
  const double time_above = seconds * high / (high - low);
  return {high / 2 * time_above, time_above};
}

}  // namespace

DemandCurve::DemandCurve(const AdDemand& demand) : peak_(demand.peak) {
  for (const double share : demand.daily) points_.push_back(share * peak_);
  if (points_.empty()) points_.push_back(peak_);
}

double DemandCurve::highest(Instant from, Instant to) const {
  const auto count = static_cast<int>(points_.size());
  // Positions count the points from midnight.
  const double first = to_seconds((from - time_zero) % one_day) * count / to_seconds(one_day);
  const double last = first + to_seconds(to - from) * count / to_seconds(one_day);
  const auto at = [&](double position) {
    const auto index = static_cast<int>(position);
    return std::lerp(points_[index % count], points_[(index + 1) % count], position - index);
  };
  double highest = std::max(at(first), at(last));
  for (int index = static_cast<int>(first) + 1; index < last; ++index)
    highest = std::max(highest, points_[index % count]);
  return highest;
}

Excess DemandCurve::above(double level, Instant from, Instant to) const {
  // Rounding must not make a shortfall of a capacity that is just enough.
  level *= 1 + 1e-12;
  if (level >= peak_ || to == from) return {};
  const Duration begins = (from - time_zero) % one_day;
  const Duration ends = begins + (to - from) % one_day;
  Excess sum;
  const auto add = [&](Duration first, Duration last, std::int64_t times) {
    if (last <= first || times == 0) return;
    const Excess part = within_day(level, to_seconds(first), to_seconds(last));
    sum.ads += part.ads * static_cast<double>(times);
    sum.seconds += part.seconds * static_cast<double>(times);
  };
  add(no_time, one_day, (to - from) / one_day);
  add(begins, std::min(ends, one_day), 1);
  add(no_time, ends - one_day, 1);
  return sum;
}

// Times are seconds since the day began.
Excess DemandCurve::within_day(double level, double from, double to) const {
  const auto count = static_cast<int>(points_.size());
  const double length = to_seconds(one_day) / count;
  Excess sum;
  for (auto index = static_cast<int>(from / length); index < count && index * length < to;
       ++index) {
    const double first = std::max(from, index * length);
    const double last = std::min(to, (index + 1) * length);
    const double slope = (points_[(index + 1) % count] - points_[index]) / length;
    const auto over = [&](double time) {
      return points_[index] + slope * (time - index * length) - level;
    };
    const Excess part = excess_of_line(over(first), over(last), last - first);
    sum.ads += part.ads;
    sum.seconds += part.seconds;
  }
  return sum;
}

}  // namespace racksim

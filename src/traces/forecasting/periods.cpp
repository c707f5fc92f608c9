#include "traces/forecasting/periods.hpp"

#include <algorithm>

namespace racksim {

Periods::Periods(Duration span, Duration length) : length_(length) {
  // Older ones no longer bear on a level, and say little more of how it moves.
  constexpr std::int64_t most_periods = 360;
  for (std::int64_t ago = std::min(span / length, most_periods); ago > 0; --ago)
    edges_.push_back(span - ago * length);
  edges_.push_back(span);
}

Periods Periods::with_finer_end() const {
  Periods finer = *this;
  for (Duration rest = length_ / 2; rest >= std::chrono::days{1}; rest /= 2)
    finer.edges_.insert(finer.edges_.end() - 1, span() - rest);
  return finer;
}

std::vector<std::span<const LoggedOutage>> Periods::split(
    std::span<const LoggedOutage> outages) const {
  const auto first_after = [&](Duration time) {
    return std::ranges::upper_bound(outages, time, {}, &LoggedOutage::start);
  };
  std::vector<std::span<const LoggedOutage>> parts;
  parts.reserve(size());
  for (std::size_t period = 0; period < size(); ++period)
    parts.emplace_back(first_after(begin_of(period)), first_after(end_of(period)));
  return parts;
}

std::size_t Periods::at(Duration time) const {
  const auto ends = edges_.begin() + 1;
  return std::lower_bound(ends, edges_.end() - 1, time) - ends;
}

}  // namespace racksim

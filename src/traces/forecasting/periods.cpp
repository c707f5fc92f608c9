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

std::size_t Periods::at(Duration time) const {
  const auto ends = edges_.begin() + 1;
  return std::lower_bound(ends, edges_.end() - 1, time) - ends;
}

}  // namespace racksim

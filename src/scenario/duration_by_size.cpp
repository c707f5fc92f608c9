#include "scenario/duration_by_size.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace racksim {

// Through the two sizes on either side, or else the two nearest.
Duration DurationBySize::by_power_law(int gpus) const {
  auto above = by_gpus_.upper_bound(gpus);
  if (above == by_gpus_.begin()) ++above;
  if (above == by_gpus_.end()) --above;
  const auto& [low_gpus, low] = *std::prev(above);
  const auto& [high_gpus, high] = *above;
  const double exponent = std::log(to_seconds(high) / to_seconds(low)) /
                          std::log(static_cast<double>(high_gpus) / low_gpus);
  return scaled(low, std::pow(static_cast<double>(std::max(gpus, 1)) / low_gpus, exponent));
}

}  // namespace racksim

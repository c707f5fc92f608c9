// A figure's mean or one of its percentiles, as `expect` and `optimize` name them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace racksim {

inline constexpr std::array kept_percentiles{1, 5, 10, 50, 90, 95, 99};

// "goodput" is its mean, and "goodput.p5" its 5th percentile over the replications.
struct Statistic {
  std::string figure;
  std::optional<std::size_t> percentile;  // A position in kept_percentiles.

  std::string name() const;
  // The share of the replications that lie below the percentile. A mean has none.
  std::optional<double> share() const;
};

// Splits a name such as "goodput.p5", without checking that the figure exists.
Statistic split_statistic(std::string_view text);

// Ends a message about an unknown figure.
std::string how_to_name_a_percentile();

}  // namespace racksim

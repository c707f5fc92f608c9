#include "scenario/statistic.hpp"

#include <fmt/format.h>

#include <vector>

#include "base/text.hpp"

namespace racksim {
namespace {

std::string ending_of(int percent) {
  return fmt::format(".p{}", percent);
}

}  // namespace

std::string Statistic::name() const {
  return percentile ? figure + ending_of(kept_percentiles.at(*percentile)) : figure;
}

std::optional<double> Statistic::share() const {
  return percentile ? std::optional(kept_percentiles.at(*percentile) / 100.0) : std::nullopt;
}

Statistic split_statistic(std::string_view text) {
  const std::string name(trim(text));
  const std::string stem = name.substr(0, name.rfind('.'));
  const std::string ending = lower_case(name.substr(stem.size()));
  for (std::size_t index = 0; index < kept_percentiles.size(); ++index) {
    if (ending == ending_of(kept_percentiles.at(index))) return {stem, index};
  }
  return {ending == ".mean" ? stem : name, {}};
}

std::string how_to_name_a_percentile() {
  std::vector<std::string> endings;
  endings.reserve(kept_percentiles.size());
  for (const int percent : kept_percentiles) endings.push_back(ending_of(percent));
  return " For a percentile, add " + one_of(endings);
}

}  // namespace racksim

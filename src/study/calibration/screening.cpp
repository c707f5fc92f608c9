#include "study/calibration/screening.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace racksim {
namespace {

// A quadratic in the inputs, with as many kinds of term as the runs can tell.
class Terms {
 public:
  Terms(const std::vector<Column>& inputs, std::size_t runs) : inputs_(inputs) {
    constexpr std::size_t runs_for_each = 4;
    const std::size_t count = inputs.size();
    for (std::size_t first = 0; first < count && runs >= runs_for_each * 2 * count; ++first) {
      const std::size_t past = runs >= runs_for_each * count * (count + 3) / 2 ? count : first + 1;
      for (std::size_t second = first; second < past; ++second)
        products_.emplace_back(first, second);
    }
  }

  std::size_t size() const { return 1 + inputs_.size() + products_.size(); }

  double at(std::size_t term, std::size_t draw) const {
    if (term == 0) return 1;
    if (term <= inputs_.size()) return inputs_[term - 1][draw];
    const auto [first, second] = products_[term - 1 - inputs_.size()];
    return inputs_[first][draw] * inputs_[second][draw];
  }

 private:
  const std::vector<Column>& inputs_;
  std::vector<std::pair<std::size_t, std::size_t>> products_;
};

// How far each draw's predicted score is from the observed one, in standard errors of a prediction.
Column misses_of(const Terms& terms, std::size_t draws, const Column& scores, double observed) {
  std::vector<Column> columns(terms.size(), Column(scores.size()));
  for (std::size_t term = 0; term < terms.size(); ++term) {
    for (std::size_t run = 0; run < scores.size(); ++run) columns[term][run] = terms.at(term, run);
  }
  const std::vector<double> weights = least_squares(columns, scores);
  Column predicted(draws);
  for (std::size_t term = 0; term < terms.size(); ++term) {
    for (std::size_t draw = 0; draw < draws; ++draw)
      predicted[draw] += weights[term] * terms.at(term, draw);
  }
  double squares = 0;
  for (std::size_t run = 0; run < scores.size(); ++run)
    squares += std::pow(scores[run] - predicted[run], 2);
  const double freedom = static_cast<double>(scores.size()) - static_cast<double>(terms.size());
  const double error = freedom > 0 ? std::sqrt(squares / freedom) + 1e-9 : HUGE_VAL;
  for (double& score : predicted) score = std::abs(score - observed) / error;
  return predicted;
}

}  // namespace

Places promising_draws(const std::vector<Column>& inputs, const FigureCloud& cloud,
                       std::size_t fewest) {
  constexpr double fair_miss = 3;
  const std::size_t draws = inputs.front().size();
  const std::size_t first = cloud.runs();
  const Terms terms(inputs, first);
  Column worst(draws, fair_miss);
  for (std::size_t figure = 0; figure < cloud.figures().size(); ++figure) {
    const Column misses =
        misses_of(terms, draws, cloud.figures()[figure], cloud.observed()[figure]);
    for (std::size_t draw = 0; draw < draws; ++draw)
      worst[draw] = std::max(worst[draw], misses[draw]);
  }
  Places others(draws - first);
  std::iota(others.begin(), others.end(), first);
  std::ranges::stable_sort(others, {}, [&](std::size_t draw) { return worst[draw]; });
  const std::size_t fair =
      std::ranges::count_if(others, [&](std::size_t draw) { return worst[draw] == fair_miss; });
  others.resize(std::max(fair, fewest));
  // Run N meets the faults of replication N, which must not go with its promise.
  std::ranges::sort(others);
  return others;
}

}  // namespace racksim

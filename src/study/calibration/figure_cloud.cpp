#include "study/calibration/figure_cloud.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace racksim {

FigureCloud::FigureCloud(const Outlook& outlook, const std::vector<ObservedFigure>& observed)
    : runs_beyond_(outlook.runs.size()) {
  for (const ObservedFigure& each : observed) {
    const std::vector<Term> terms = outlook.terms(each.figure);
    if (std::ranges::all_of(terms, [](const Term& term) { return term.weight == 0; }))
      refuse(Origin::in("--observed"), each.figure,
             "this scenario gives it no value. Name another figure");
    Column values;
    values.reserve(terms.size() + 1);
    for (const Term& term : terms) {
      const double rounding = Random(0, values.size()).draw({stream_named(each.figure)})[0] - 0.5;
      values.push_back(term.value + rounding * each.last_digit);
    }
    const std::size_t above =
        std::ranges::count_if(values, [&](double value) { return value >= each.value; });
    const std::size_t below =
        std::ranges::count_if(values, [&](double value) { return value <= each.value; });
    runs_beyond_ = std::min({runs_beyond_, above, below});
    values.push_back(each.value);
    Column& scores = figures_.emplace_back(normal_scores(values));
    observed_.push_back(scores.back());
    scores.pop_back();
  }
}

double FigureCloud::distance(const Column& point, std::size_t run) const {
  double squares = 0;
  for (std::size_t figure = 0; figure < point.size(); ++figure)
    squares += std::pow(figures_[figure][run] - point[figure], 2);
  return squares;
}

Places FigureCloud::nearest_to(const Column& point, std::size_t count) const {
  std::vector<std::pair<double, std::size_t>> runs(figures_.front().size());
  for (std::size_t run = 0; run < runs.size(); ++run) runs[run] = {distance(point, run), run};
  std::ranges::partial_sort(runs, runs.begin() + static_cast<std::ptrdiff_t>(count));
  Places places(count);
  for (std::size_t index = 0; index < count; ++index) places[index] = runs[index].second;
  return places;
}

Column FigureCloud::misses_of_batches(std::size_t size) const {
  Column misses(runs() / size);
  for (std::size_t figure = 0; figure < figures_.size(); ++figure) {
    const auto batch = [&](std::size_t number) {
      return std::span(figures_[figure]).subspan(number * size, size);
    };
    double chance = 1e-9;  // The variance from run to run.
    for (std::size_t number = 0; number < misses.size(); ++number)
      chance += variance_of(batch(number)) / static_cast<double>(misses.size());
    for (std::size_t number = 0; number < misses.size(); ++number) {
      const double miss = mean_of(batch(number)) - observed_[figure];
      misses[number] += miss * miss / chance;
    }
  }
  return misses;
}

Places FigureCloud::contradicting_figures() const {
  for (std::size_t first = 0; first < figures_.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      // Between normal scores, the slope is the correlation.
      const double slope = least_squares({figures_[first]}, figures_[second]).front();
      if (std::abs(slope) > 0.97 && std::abs(observed_[second] - slope * observed_[first]) > 1)
        return {second, first};
    }
  }
  return {};
}

// Figures that are each common can still be unheard of together. They then lie further from their
// neighbours than all but the loneliest runs do from theirs.
bool FigureCloud::holds_observed() const {
  if (runs_beyond_ == 0) return false;
  constexpr std::size_t neighbours = 3;
  const double own = distance(observed_, nearest_runs(neighbours).back());
  const std::size_t tried = std::min<std::size_t>(runs(), 2000);
  std::size_t lonelier = 0;
  Column point(figures_.size());
  for (std::size_t run = 0; run < tried && lonelier <= tried / 500; ++run) {
    std::ranges::transform(figures_, point.begin(),
                           [&](const Column& scores) { return scores[run]; });
    lonelier += distance(point, nearest_to(point, neighbours + 1).back()) >= own ? 1 : 0;
  }
  return lonelier > tried / 500;
}

}  // namespace racksim

#include "study/calibration/figure_cloud.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {

FigureCloud::FigureCloud(const Outlook& outlook, const std::vector<ObservedFigure>& observed) {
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
    const auto [least, most] = std::ranges::minmax(values);
    is_beyond_all_ = is_beyond_all_ || each.value < least || each.value > most;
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

// Figures that are each common can still be unheard of together. They then lie further from their
// neighbours than all but the loneliest runs do from theirs.
bool FigureCloud::holds_observed() const {
  if (is_beyond_all_) return false;
  constexpr std::size_t neighbours = 3;
  const double own = distance(observed_, nearest_runs(neighbours).back());
  const std::size_t tried = std::min<std::size_t>(figures_.front().size(), 2000);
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

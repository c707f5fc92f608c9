#include "study/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "results/figures.hpp"

namespace racksim {

Ranking rank_by(const std::string& figure, const std::vector<Contender>& contenders) {
  Ranking ranking{figure, {}};
  for (const Contender& each : contenders) {
    ranking.standings.push_back(
        {&each, each.result.has_figure(figure) ? each.result.figure(figure) : unknown_estimate});
  }
  const double sign = figure_named(figure).better == Better::lower ? 1 : -1;
  // A run that is cut short looks cheap and quick, and one without a fault has no time between
  // them.
  const auto order = [&](const Standing& standing) {
    const Result& result = standing.contender->result;
    if (result.has_figure(figure) && !std::isnan(result.lower_bound(figure)))
      return std::pair(sign, sign * result.lower_bound(figure));
    const double mean = standing.estimate.mean;
    return std::isnan(mean) ? std::pair(2.0, 0.0) : std::pair(0.0, sign * mean);
  };
  std::ranges::stable_sort(ranking.standings, {}, order);
  if (order(ranking.standings.front()).first > 1)
    refuse(Origin::in("--figure"), figure, "no scenario gives it a value. Name another figure");
  const Result& best = ranking.standings.front().contender->result;
  for (Standing& standing : ranking.standings)
    standing.against_best = difference(best, standing.contender->result, figure);
  return ranking;
}

}  // namespace racksim

#include "study/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "results/figures.hpp"

namespace racksim {
namespace {

Estimate estimate_of(const Result& result, const Statistic& statistic) {
  if (!result.has_figure(statistic.figure)) return unknown_estimate;
  Estimate estimate = result.figure(statistic.figure);
  if (!statistic.percentile) return estimate;
  const Range range = result.range(statistic);
  const bool is_bounded = std::isfinite(range.high - range.low);
  estimate.mean = result.value(statistic);
  estimate.ci95_low = is_bounded ? range.low : unknown;
  estimate.ci95_high = is_bounded ? range.high : unknown;
  return estimate;
}

// Percentiles are not paired, so their difference is as unsure as both of them.
Difference against(const Standing& best, const Standing& other, const Statistic& statistic) {
  if (!statistic.percentile)
    return difference(best.contender->result, other.contender->result, statistic.figure);
  return {{other.estimate.mean - best.estimate.mean,
           other.estimate.ci95_low - best.estimate.ci95_high,
           other.estimate.ci95_high - best.estimate.ci95_low, unknown, unknown, unknown}};
}

// `sign` makes lower better. Those that are equal in a draw share it.
void count_wins(Ranking& ranking, double sign) {
  const std::string figure = in_outlook(ranking.statistic.figure);
  std::vector<std::pair<Standing*, std::vector<double>>> rivals;
  for (Standing& standing : ranking.standings) {
    const Result& result = standing.contender->result;
    standing.wins = 0;
    if (result.has_figure(figure) &&
        (!std::isnan(result.figure(figure).mean) || !std::isnan(result.lower_bound(figure))))
      rivals.emplace_back(&standing, result.values(figure));
  }
  const std::size_t draws = rivals.empty() ? 0 : rivals.front().second.size();
  for (std::size_t draw = 0; draw < draws; ++draw) {
    double best = HUGE_VAL;
    for (const auto& [standing, values] : rivals) best = std::min(best, sign * values[draw]);
    const auto is_best = [&](const auto& rival) { return sign * rival.second[draw] == best; };
    const auto winners = static_cast<double>(std::ranges::count_if(rivals, is_best));
    for (const auto& rival : rivals) rival.first->wins += is_best(rival) ? 1 / winners : 0;
  }
  for (const auto& rival : rivals) rival.first->wins /= static_cast<double>(draws);
}

}  // namespace

Ranking rank_by(const Statistic& statistic, const std::vector<Contender>& contenders) {
  const std::string& figure = statistic.figure;
  Ranking ranking{statistic, {}};
  for (const Contender& each : contenders)
    ranking.standings.push_back({&each, estimate_of(each.result, statistic)});
  const double sign = figure_named(figure).better == Better::lower ? 1 : -1;
  // A run that is cut short looks cheap and quick, and one without a fault has no time between
  // them.
  const auto order = [&](const Standing& standing) {
    const Result& result = standing.contender->result;
    const double least =
        result.has_figure(figure) ? result.lower_bound(figure, statistic.share()) : unknown;
    if (!std::isnan(least) && !is_share(figure)) return std::pair(sign, sign * least);
    const double mean = standing.estimate.mean;
    return std::isnan(mean) ? std::pair(2.0, 0.0) : std::pair(0.0, sign * mean);
  };
  std::ranges::stable_sort(ranking.standings, {}, order);
  if (order(ranking.standings.front()).first > 1)
    refuse(Origin::in("--figure"), figure, "no scenario gives it a value. Name another figure");
  for (Standing& standing : ranking.standings)
    standing.against_best = against(ranking.standings.front(), standing, statistic);
  if (std::ranges::any_of(contenders,
                          [](const Contender& each) { return each.result.has_draws(); }))
    count_wins(ranking, sign);
  return ranking;
}

}  // namespace racksim

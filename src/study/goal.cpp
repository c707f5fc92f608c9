#include "study/goal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

// `hint` ends the message about an unknown figure.
Statistic read_statistic(const std::string& text, const Origin& origin, const std::string& hint) {
  Statistic statistic = split_statistic(text);
  // Whether its job is there shows once the scenario has run.
  const std::string doubt =
      figure_name_error(statistic.figure, {split_figure(statistic.figure).job});
  if (!doubt.empty()) refuse(origin, "", fmt::format("{} is an {}{}", quote(text), doubt, hint));
  return statistic;
}

double room_at(const Requirement& requirement, double value) {
  const double rounding = 1e-14 * std::abs(requirement.bound);
  return (value - requirement.bound) * (requirement.at_least ? 1 : -1) + rounding;
}

}  // namespace

double value_for_judging(const Statistic& statistic, const Summary& summary, bool more_is_better) {
  const std::optional<double> least = summary.lower_bound(statistic);
  if (!least) return summary.value(statistic);
  return more_is_better ? *least : unknown;
}

double Requirement::room(const Summary& summary) const {
  return room_at(*this, value_for_judging(statistic, summary, at_least));
}

double Requirement::most_room(const Summary& summary) const {
  if (std::isnan(room(summary))) return unknown;
  const Range range = summary.range(statistic);
  return room_at(*this, at_least ? range.high : range.low);
}

double Requirement::least_room(const Summary& summary) const {
  const Range range = summary.range(statistic);
  const double least = room_at(*this, at_least ? range.low : range.high);
  return std::isfinite(least) ? least : room(summary);
}

Showing Requirement::shown_by(const Range& range) const {
  const double at_low = room_at(*this, range.low);
  const double at_high = room_at(*this, range.high);
  if (at_low >= 0 && at_high >= 0) return Showing::met;
  return at_low >= 0 || at_high >= 0 ? Showing::open : Showing::missed;
}

Showing Requirement::shown_by(const Result& result) const {
  return result.has_figure(statistic.figure) ? shown_by(result.range(statistic)) : Showing::missed;
}

Range Goal::scores(int point, const Summary& summary) const {
  if (!statistic) return {score(point, summary), score(point, summary)};
  const Range range = summary.range(*statistic);
  const auto [low, high] = std::minmax({score_of(range.low, point), score_of(range.high, point)});
  return {low, high};
}

bool Goal::may_be_met_by(const Summary& summary) const {
  return summary.valid() && std::ranges::all_of(requirements, [&](const Requirement& requirement) {
           return requirement.most_room(summary) >= 0;
         });
}

bool Goal::needs_outlook() const {
  return (statistic && is_of_outlook(statistic->figure)) ||
         std::ranges::any_of(requirements, [](const Requirement& requirement) {
           return is_of_outlook(requirement.statistic.figure);
         });
}

std::string parse_figure(const std::string& text, const Origin& origin) {
  const Statistic statistic = read_statistic(text, origin, "");
  if (statistic.percentile)
    refuse(origin, "", "it takes a mean, and no percentile. Name the figure alone");
  return statistic.figure;
}

Statistic parse_statistic(const std::string& text, const Origin& origin) {
  return read_statistic(text, origin, how_to_name_a_percentile());
}

Requirement parse_requirement(const std::string& text, const Origin& origin) {
  // A strict bound is refused, as reading 'power.drops<1' as <= would let a drop pass.
  const auto sign = std::min(text.find(">="), text.find("<="));
  const std::string example = fmt::format(
      "found {}; expected FIGURE>=VALUE or FIGURE<=VALUE, in quotes, as in 'goodput.p5>=90%'",
      quote(text));
  if (sign == std::string::npos) refuse(origin, "", example);
  Requirement requirement{parse_statistic(text.substr(0, sign), origin), text[sign] == '>'};
  try {
    requirement.bound = parse_quantity(text.substr(sign + 2), Dimension::share);
  } catch (const BadQuantity&) {
    refuse(origin, "", example);
  }
  if (is_share(requirement.statistic.figure) && requirement.bound > 1) {
    refuse(origin, "",
           fmt::format("{} is a share of 1. Write {}%", requirement.statistic.figure,
                       requirement.bound));
  }
  return requirement;
}

Goal parse_objective(const std::string& text, bool maximize, const Grid& grid,
                     const Origin& origin) {
  Goal goal{maximize, text};
  const auto& axes = grid.axes();
  const auto axis = std::find_if(axes.begin(), axes.end(),
                                 [&](const Axis& candidate) { return candidate.key == text; });
  if (axis == axes.end()) {
    goal.statistic = parse_statistic(text, origin);
    return goal;
  }
  const auto dimension = common_dimension(axis->values);
  if (!dimension)
    refuse(origin, text,
           "its values are not all of one kind of quantity, so they have no order. Name a figure "
           "instead");
  for (int point = 0; point < grid.size(); ++point) {
    goal.key_values.push_back(parse_quantity(grid.values(point)[axis - axes.begin()], *dimension));
  }
  return goal;
}

}  // namespace racksim

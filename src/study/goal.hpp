// What `optimize` looks for: an objective, and requirements on means or percentiles.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/sweep/grid.hpp"
#include "study/sweep/summary.hpp"

namespace racksim {

// To be held against others: a lower bound if more is better, and unknown if less is.
double value_for_judging(const Statistic& statistic, const Summary& summary, bool more_is_better);

// From the best to the worst.
enum class Showing { met, open, missed };

struct Requirement {
  Statistic statistic;
  bool at_least = true;
  double bound = 0;

  // By how much it is met. Unknown or negative if it is not.
  double room(const Summary& summary) const;
  // The same, at the better end of its interval.
  double most_room(const Summary& summary) const;
  // And at the worse end, if the runs are enough to give one.
  double least_room(const Summary& summary) const;
  // It is met or missed only where the whole range is on one side of the bound.
  Showing shown_by(const Range& range) const;
  Showing shown_by(const Result& result) const;
};

struct Goal {
  bool maximize = true;
  std::string objective;
  std::optional<Statistic> statistic;  // If the objective is no varied key;
  std::vector<double> key_values;      // else that key's value at each point.
  std::vector<Requirement> requirements;
  // A factor on a point's objective, which breaks the ties that a figure would leave.
  std::function<double(int point)> weight = [](int) { return 1.0; };

  bool needs_outlook() const;
  // Higher is better in both.
  double score_of(double value, int point) const {
    return value * weight(point) * (maximize ? 1 : -1);
  }
  double score(int point, const Summary& summary) const {
    return score_of(
        statistic ? value_for_judging(*statistic, summary, maximize) : key_values[point], point);
  }
  // Where the score may lie.
  Range scores(int point, const Summary& summary) const;
  // Whether it misses no requirement by more than the noise.
  bool may_be_met_by(const Summary& summary) const;
};

// All of these throw InputError. The first is for a flag that takes no percentile.
std::string parse_figure(const std::string& text, const Origin& origin);
Statistic parse_statistic(const std::string& text, const Origin& origin);
Requirement parse_requirement(const std::string& text, const Origin& origin);
Goal parse_objective(const std::string& text, bool maximize, const Grid& grid,
                     const Origin& origin);

}  // namespace racksim

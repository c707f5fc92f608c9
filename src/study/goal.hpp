// What `optimize` looks for: an objective, and requirements on means or percentiles.
#pragma once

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

  bool needs_outlook() const;
  double value(int point, const Summary& summary) const {
    return statistic ? value_for_judging(*statistic, summary, maximize) : key_values[point];
  }
};

// All of these throw InputError. The first is for a flag that takes no percentile.
std::string parse_figure(const std::string& text, const Origin& origin);
Statistic parse_statistic(const std::string& text, const Origin& origin);
Requirement parse_requirement(const std::string& text, const Origin& origin);
Goal parse_objective(const std::string& text, bool maximize, const Grid& grid,
                     const Origin& origin);

}  // namespace racksim

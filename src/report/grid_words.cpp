#include "report/grid_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "report/figure_choice.hpp"
#include "report/labels.hpp"

namespace racksim {
namespace {

bool has_values(const std::string& figure, const std::vector<Point>& points) {
  return std::ranges::any_of(
      points, [&](const Point& point) { return !std::isnan(point.summary[figure].estimate.mean); });
}

Row of_any(const std::string& figure, const std::vector<Point>& points) {
  return of_fleet_or_jobs(figure, job_names(points),
                          [&](const std::string& name) { return has_values(name, points); });
}

// An interval that allows for rare events is longer on one side.
std::string margin_text(const Statistic& statistic, const Summary& summary) {
  const Range range = summary.range(statistic);
  const double below = summary.value(statistic) - range.low;
  const double above = range.high - summary.value(statistic);
  if (!std::isfinite(below + above) || below + above <= 0) return "";
  const auto show = [&](double margin) {
    if (figure_named(statistic.figure).is_money() && margin < 1) return fixed(margin, 4);
    return is_share(statistic.figure) ? fixed(margin * 100, 2) : readable(margin);
  };
  if (std::max(below, above) < 2 * std::min(below, above) || show(below) == show(above))
    return " ± " + show(std::max(below, above));
  return fmt::format(" -{} +{}", show(below), show(above));
}

std::string describe_requirements(const Goal& goal) {
  std::vector<std::string> conditions;
  conditions.reserve(goal.requirements.size());
  for (const Requirement& requirement : goal.requirements) {
    conditions.push_back(fmt::format("{} at {} {}", in_sentence(label_of(requirement.statistic)),
                                     requirement.at_least ? "least" : "most",
                                     show_figure(requirement.bound, requirement.statistic.figure)));
  }
  return join(conditions, " and ");
}

// "19 spare racks", or "1 spare rack".
std::string so_many(const Grid& grid, int point, std::size_t axis) {
  const std::string value = grid.values(point)[axis];
  const std::string& key = grid.axes()[axis].key;
  std::string things = in_sentence(label_of_key(key)) + " ";
  const bool counts_things = key == "cluster.spares.domains" || key.ends_with(".gpus_per_domain") ||
                             key.ends_with(".stock") || key.ends_with(".crews");
  if (!counts_things) return things + "= " + value;
  if (const auto plural = things.find("s "); value == "1" && plural != std::string::npos)
    things.erase(plural, 1);
  return value + " " + std::string(trim(things));
}

std::string objective_of(const Goal& goal) {
  return in_sentence(goal.statistic ? label_of(*goal.statistic) : label_of_key(goal.objective));
}

std::string describe(const Goal& goal) {
  return fmt::format("{} {}{}{}", goal.maximize ? "highest" : "lowest", objective_of(goal),
                     goal.requirements.empty() ? "" : " with ", describe_requirements(goal));
}

// Those that miss their worst requirement by least.
std::vector<Point> nearest_misses(const Goal& goal, std::vector<Point> points) {
  const auto room = [&](const Point& point) {
    double least = HUGE_VAL;
    for (const Requirement& requirement : goal.requirements) {
      const double share =
          requirement.room(point.summary) / std::max(std::abs(requirement.bound), 1e-12);
      least = std::isnan(share) ? -HUGE_VAL : std::min(least, share);
    }
    return least;
  };
  std::erase_if(points, [](const Point& point) { return !point.summary.valid(); });
  std::stable_sort(points.begin(), points.end(),
                   [&](const Point& left, const Point& right) { return room(left) > room(right); });
  points.resize(std::min<std::size_t>(points.size(), 3));
  return points;
}

}  // namespace

std::string show_statistic(const Statistic& statistic, const Summary& summary) {
  if (!summary.valid()) return "invalid";
  const std::optional<double> least = summary.lower_bound(statistic);
  const double value = least.value_or(summary.value(statistic));
  // Designs differ in the cost of an hour by less than a cent.
  const bool is_small_sum = figure_named(statistic.figure).is_money() && value < 100;
  return (least ? "≥ " : "") +
         (is_small_sum ? fixed(value, 4) : show_figure(value, statistic.figure));
}

std::string currency_of(const std::vector<Point>& points) {
  for (const Point& point : points) {
    if (!point.summary.currency.empty()) return point.summary.currency;
  }
  return "";
}

Rows point_rows(const Grid& grid, const std::vector<Point>& points,
                const std::vector<Statistic>& statistics) {
  Rows rows(1);
  for (const Axis& axis : grid.axes()) rows[0].push_back(label_of_key(axis.key));
  for (const Statistic& statistic : statistics)
    rows[0].push_back(heading_of(statistic, currency_of(points)));
  for (const Point& point : points) {
    Row& row = rows.emplace_back(grid.values(point.number));
    for (const Statistic& statistic : statistics) {
      row.push_back(show_statistic(statistic, point.summary));
      if (!point.summary.valid()) break;
      // Only the first has room for its interval.
      if (&statistic == &statistics.front()) row.back() += margin_text(statistic, point.summary);
    }
  }
  return rows;
}

std::vector<std::string> invalid_points(const Grid& grid, const std::vector<Point>& points) {
  constexpr int most_shown = 5;
  std::vector<std::string> reasons;
  int invalid = 0;
  for (const Point& point : points) {
    if (point.summary.valid() || ++invalid > most_shown) continue;
    reasons.push_back(fmt::format("Invalid at {}: {}", grid.describe(point.number),
                                  join(split(point.summary.error, '\n'), "; ")));
  }
  if (invalid > most_shown)
    reasons.push_back(
        fmt::format("And {} more. --format csv has each reason.", invalid - most_shown));
  return reasons;
}

std::vector<std::string> usual_figures(const std::vector<Point>& points) {
  const Row served = of_any("serving.served", points);
  if (job_names(points).size() < 2 && !served.empty())
    return {"serving.within_latency", "serving.served", "serving.box_rate"};
  Row of_kinds = of_any("rl.steps_per_hour", points);
  add_new(of_kinds, served);
  Row figures{"goodput", "fleet_goodput", "effective_gpus"};
  add_new(figures, of_kinds.empty() ? Row{"mtbi_gpu_hours"} : of_kinds);
  add_new(figures, of_any("finish.on_time", points));
  return figures;
}

// Whole replicas, `fill` and the size of a building all stand between a key and the hardware.
std::vector<Statistic> with_hardware(std::vector<Statistic> statistics, const Grid& grid,
                                     const std::vector<Point>& points) {
  const auto varies = [&](const std::string& figure) {
    std::set<double> values;
    for (const Point& point : points) {
      if (point.summary.valid()) values.insert(point.summary[figure].estimate.mean);
    }
    return values.size() > 1;
  };
  bool needs_spares = varies("cluster.spare_domains");
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
    if (grid.axes()[axis].key != "cluster.spares.domains") continue;
    needs_spares = std::any_of(points.begin(), points.end(), [&](const Point& point) {
      return point.summary.valid() &&
             grid.values(point.number)[axis] !=
                 fmt::format("{}", point.summary["cluster.spare_domains"].estimate.mean);
    });
  }
  const auto add = [&](const std::string& figure) {
    const auto same = [&](const Statistic& other) { return other.name() == figure; };
    if (std::none_of(statistics.begin(), statistics.end(), same))
      statistics.push_back({figure, {}});
  };
  if (needs_spares) add("cluster.spare_domains");
  if (varies("cluster.buildings")) add("cluster.buildings");
  return statistics;
}

// Goodput alone would reward any number of spares, and overlook speed.
std::string leading_figure(const std::vector<Point>& points) {
  const auto varies = [&](auto value_of) {
    double low = HUGE_VAL;
    double high = 0;
    for (const Point& point : points) {
      low = std::fmin(low, value_of(point.summary));
      high = std::fmax(high, value_of(point.summary));
    }
    return high > low * (1 + 1e-6);
  };
  std::string usual = usual_figures(points).front();
  if (usual != "goodput") return usual;
  const auto mean_of = [](const Summary& summary, const char* figure) {
    return summary[figure].estimate.mean;
  };
  if (varies([&](const Summary& each) {
        return mean_of(each, "cost.total") / mean_of(each, "elapsed_hours");
      })) {
    const auto speed = [&](const Summary& each) {
      return mean_of(each, cost_of_productive_hour) / mean_of(each, cost_of_effective_hour);
    };
    return varies(speed) ? cost_of_effective_hour : cost_of_productive_hour;
  }
  if (varies([](const Summary& summary) { return summary["cluster.gpus"].estimate.mean; }))
    return "fleet_goodput";
  const auto full_rate = [](const Summary& summary) {
    return summary["effective_gpus"].estimate.mean / summary["goodput"].estimate.mean;
  };
  return varies(full_rate) ? "effective_gpus" : usual;
}

std::vector<const Point*> serving_most(const std::vector<Point>& points) {
  const Row figures = job_names(points).size() < 2 ? Row{} : of_any("serving.served", points);
  const auto dropped = [&](const Point& point) {
    double sum = 0;
    for (const std::string& name : figures)
      sum += std::fmax(0, 1 - point.summary[name].estimate.mean);
    return sum;
  };
  std::vector<const Point*> valid;
  double least = HUGE_VAL;
  for (const Point& point : points) {
    if (point.summary.valid()) least = std::min(least, dropped(*valid.emplace_back(&point)));
  }
  std::erase_if(
      valid, [&](const Point* point) { return dropped(*point) > least + telling_share_of_demand; });
  return valid;
}

std::vector<Statistic> led_by(const Statistic& leading, const std::vector<Point>& points) {
  std::vector<Statistic> statistics{leading};
  for (const std::string& figure : usual_figures(points)) {
    if (figure != leading.name()) statistics.push_back({figure, {}});
  }
  return statistics;
}

std::vector<Statistic> with_cost_and_shortage(std::vector<Statistic> statistics,
                                              const std::vector<Point>& points) {
  auto place = statistics.begin();
  for (const std::string figure : {cost_of_productive_hour, "hardware_short_share"}) {
    std::set<std::string> shown;
    for (const Point& point : points) {
      if (point.summary.valid()) shown.insert(show_statistic({figure, {}}, point.summary));
    }
    const bool has_it =
        figure == cost_of_productive_hour ? has_values(figure, points) : shown.size() > 1;
    if (has_it && std::ranges::count(statistics, figure, &Statistic::name) == 0)
      place = statistics.insert(place + 1, {figure, {}});
  }
  return statistics;
}

std::vector<Statistic> statistics_of(const Goal& goal, const std::vector<Point>& points) {
  std::vector<Statistic> statistics;
  const auto add = [&](const Statistic& statistic) {
    const auto same = [&](const Statistic& other) { return other.name() == statistic.name(); };
    if (std::none_of(statistics.begin(), statistics.end(), same)) statistics.push_back(statistic);
  };
  if (goal.statistic) add(*goal.statistic);
  for (const Requirement& requirement : goal.requirements) add(requirement.statistic);
  add({usual_figures(points).front(), {}});
  if (has_values(cost_of_productive_hour, points)) add({cost_of_productive_hour, {}});
  return statistics;
}

std::string answer_of(const Grid& grid, const Goal& goal, const Optimization& found) {
  if (found.winner && !goal.statistic && grid.axes().size() == 1)
    return fmt::format("The {} is {}", describe(goal), grid.values(found.winner->number).front());
  if (found.winner)
    return fmt::format("The {} is at {}", describe(goal),
                       describe_design(grid, found.winner->number));
  return fmt::format("None of {} has {}",
                     counted(std::ssize(found.points), "design") +
                         (std::ssize(found.points) < grid.size() ? " that were tried" : ""),
                     goal.requirements.empty() ? "a value for " + objective_of(goal)
                                               : describe_requirements(goal));
}

const Point& point_to_show(const Optimization& found) {
  if (found.winner) return *found.winner;
  return *std::ranges::find_if(found.points,
                               [](const Point& point) { return point.summary.valid(); });
}

std::vector<std::pair<std::string, std::vector<Point>>> findings_of(const Goal& goal,
                                                                    const Optimization& found) {
  return {{found.winner ? "Confirmed on fresh seeds" : "The nearest",
           found.winner ? std::vector{*found.winner} : nearest_misses(goal, found.points)},
          {"Cannot be told from it", found.ties},
          {"Runners-up", found.runners_up},
          {"Looked better, but missed on fresh seeds", found.unconfirmed},
          {"Too close to a requirement; more or longer runs would tell", found.borderline}};
}

std::string answer_of(const Provision& provision) {
  const Grid& grid = provision.sweep.grid;
  if (!provision.found.winner) return answer_of(grid, provision.goal, provision.found);
  std::vector<std::string> parts;
  const Point& winner = *provision.found.winner;
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
    parts.push_back(so_many(grid, winner.number, axis));
    // With given buildings, the key counts those of each pool.
    const std::string in_all = readable(winner.summary["cluster.spare_domains"].estimate.mean);
    if (grid.axes()[axis].key == "cluster.spares.domains" &&
        in_all != grid.values(winner.number)[axis])
      parts.back() += fmt::format(" ({} in all)", in_all);
  }
  return "Keep " + all_of(parts);
}

std::string reason_of(const Provision& provision) {
  return fmt::format("That has the {}, of {} that were tried.", describe(provision.goal),
                     counted(std::ssize(provision.found.points), "design"));
}

std::vector<Statistic> statistics_of(const Provision& provision) {
  std::vector<Statistic> statistics = statistics_of(provision.goal, provision.found.points);
  if (provision.goal.objective == cost_of_effective_hour)
    std::erase_if(statistics,
                  [](const Statistic& each) { return each.figure == cost_of_productive_hour; });
  if (std::ranges::count(statistics, "hardware_short_chance", &Statistic::name) == 0)
    statistics.push_back({"hardware_short_chance", {}});
  return statistics;
}

Rows step_rows(const Provision& provision) {
  const Grid& grid = provision.sweep.grid;
  const std::vector<Statistic> statistics = statistics_of(provision);
  Rows rows{{""}};
  for (const Statistic& statistic : statistics)
    rows[0].push_back(heading_of(statistic, currency_of(provision.found.points)));
  for (const Step& step : provision.steps) {
    Row& row = rows.emplace_back(
        1, step.direction == 0 ? "As recommended" : so_many(grid, step.point.number, step.axis));
    for (const Statistic& statistic : statistics)
      row.push_back(show_statistic(statistic, step.point.summary));
  }
  return rows;
}

std::string verdict_on(const Point& point, const Goal& goal, const Optimization& found) {
  const auto among = [&](const std::vector<Point>& points) {
    return std::any_of(points.begin(), points.end(),
                       [&](const Point& other) { return other.number == point.number; });
  };
  if (found.winner && found.winner->number == point.number) return "winner";
  if (among(found.ties)) return "tie";
  if (among(found.unconfirmed)) return "unconfirmed";
  if (among(found.borderline)) return "borderline";
  if (!point.summary.valid()) return "invalid";
  if (point.summary.is_skipped()) return "skipped";
  return is_feasible(goal, point.summary) ? "feasible" : "infeasible";
}

}  // namespace racksim

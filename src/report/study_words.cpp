#include "report/study_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "report/kinds/job_kind.hpp"

namespace racksim {
namespace {

using Row = std::vector<std::string>;

std::string interval_of(const Difference& difference, const std::string& figure) {
  const Estimate& change = difference.change;
  if (!(change.ci95_high > change.ci95_low)) return "";
  return show_change(change.ci95_low, figure) + " to " + show_change(change.ci95_high, figure);
}

std::string remark_on(const Difference& difference) {
  if (difference.is_clear() || std::isnan(difference.change.mean)) return "";
  if (std::isnan(difference.change.ci95_low)) return "unsure from one replication";
  return difference.change.ci95_low == difference.change.ci95_high ? "the same"
                                                                   : "too small to tell";
}

bool is_cut_short(const Result& result, const std::string& figure) {
  return result.has_figure(figure) && !std::isnan(result.lower_bound(figure));
}

std::string show_mean(const Result& result, const std::string& figure) {
  return is_cut_short(result, figure) ? "≥ " + show_figure(result.lower_bound(figure), figure)
                                      : show_figure(mean_if_any(result, figure), figure);
}

std::string show_standing(const Standing& standing, const Statistic& statistic) {
  const Result& result = standing.contender->result;
  const std::string& figure = statistic.figure;
  const double least =
      result.has_figure(figure) ? result.lower_bound(figure, statistic.share()) : unknown;
  return std::isnan(least) ? show_figure(standing.estimate.mean, figure)
                           : "≥ " + show_figure(least, figure);
}

// The bucket of the ledger, or nothing.
std::string largest_loss(const Result& result) {
  const auto share_in = [&](const Figure& bucket) {
    return result.figure("ledger." + bucket.name).mean;
  };
  const Figure& largest = *std::ranges::max_element(ledger_figures().subspan(1), {}, share_in);
  return share_in(largest) > 0 ? largest.name : "";
}

// More demand served or dropped than this outweighs what the other jobs' goodput does.
constexpr double telling_share_of_demand = 0.01;

// The fleet's figure, which it has with one job of a kind, or else that of each such job.
template <class Has>
Row of_fleet_or_jobs(const std::string& figure, const Row& jobs, Has has) {
  if (has(figure)) return {figure};
  Row figures;
  for (const std::string& job : jobs) {
    if (const std::string name = fmt::format("jobs.{}.{}", job, figure); has(name))
      figures.push_back(name);
  }
  return figures;
}

Row of_either(const std::string& figure, const Result& base, const Result& other) {
  Row jobs = base.scenario().job_names();
  add_new(jobs, other.scenario().job_names());
  return of_fleet_or_jobs(figure, jobs, [&](const std::string& name) {
    return !std::isnan(mean_if_any(base, name)) || !std::isnan(mean_if_any(other, name));
  });
}

Row of_any(const std::string& figure, const std::vector<Point>& points) {
  return of_fleet_or_jobs(figure, job_names(points), [&](const std::string& name) {
    return std::any_of(points.begin(), points.end(), [&](const Point& point) {
      return !std::isnan(point.summary[name].estimate.mean);
    });
  });
}

bool are_alike(const Plan& first, const Plan& second) {
  bool alike = first.jobs.size() == second.jobs.size();
  for (const JobId id : alike ? first.jobs.ids() : IdRange<JobId>{}) {
    alike = alike && first.layout.gpus_of(id) == second.layout.gpus_of(id) &&
            first.jobs[id].training.speed == second.jobs[id].training.speed;
  }
  return alike;
}

std::string answer_to(const Result& base, const Result& other) {
  const std::string figure = deciding_figure(base, other);
  const Difference found = difference(base, other, figure);
  if (remark_on(found) == "the same") return figure + " is the same";
  if (!found.is_clear()) return "the change in " + figure + " is " + remark_on(found);
  const double size = std::abs(found.change.mean);
  return fmt::format("{} is {} {}", figure,
                     is_share(figure) ? fixed(size * 100, 3) + " points" : readable(size),
                     found.change.mean > 0 ? "higher" : "lower");
}

// What a run that finishes its work gains or loses, or nothing.
std::string time_and_money(const Result& base, const Result& other) {
  const auto clear_change = [&](const std::string& figure) {
    if (!base.plan->has_an_end() || !other.plan->has_an_end() || is_cut_short(base, figure) ||
        is_cut_short(other, figure))
      return 0.0;
    const Difference found = difference(base, other, figure);
    return found.is_clear() ? found.change.mean : 0;
  };
  std::vector<std::string> parts;
  if (const double hours = clear_change("elapsed_hours"); hours != 0) {
    parts.push_back(fmt::format("ends {} {}",
                                round_quantity(std::abs(hours) * 3600, Dimension::time),
                                hours < 0 ? "sooner" : "later"));
  }
  if (const double money = clear_change("cost.total"); money != 0) {
    parts.push_back(fmt::format("costs {} {}",
                                percent(std::abs(money) / base.figure("cost.total").mean, 1),
                                money < 0 ? "less" : "more"));
  }
  return parts.empty() ? "" : "; it " + join(parts, " and ");
}

// An interval that allows for rare events is longer on one side.
std::string margin_text(const Statistic& statistic, const Summary& summary) {
  const Range range = summary.range(statistic);
  const double below = summary.value(statistic) - range.low;
  const double above = range.high - summary.value(statistic);
  if (!std::isfinite(below + above) || below + above <= 0) return "";
  const auto show = [&](double margin) {
    return is_share(statistic.figure) ? fixed(margin * 100, 2) : readable(margin);
  };
  if (std::max(below, above) < 2 * std::min(below, above) || show(below) == show(above))
    return " ± " + show(std::max(below, above));
  return fmt::format(" -{} +{}", show(below), show(above));
}

std::string heading_of(const Statistic& statistic) {
  constexpr std::string_view prefix = "cluster.";
  const bool is_hardware =
      statistic.figure == "cluster.spare_domains" || statistic.figure == "cluster.buildings";
  return is_hardware ? "has " + statistic.figure.substr(prefix.size()) : statistic.name();
}

// A key's last part is enough where no other key shares it.
Row key_headings(const Grid& grid) {
  Row short_names;
  for (const Axis& axis : grid.axes()) short_names.push_back(split(axis.key, '.').back());
  Row headings;
  for (const std::string& name : short_names) {
    headings.push_back(std::count(short_names.begin(), short_names.end(), name) > 1
                           ? grid.axes()[headings.size()].key
                           : name);
  }
  return headings;
}

std::string describe_requirements(const Goal& goal) {
  std::vector<std::string> conditions;
  conditions.reserve(goal.requirements.size());
  for (const Requirement& requirement : goal.requirements) {
    conditions.push_back(fmt::format("{} at {} {}", requirement.statistic.name(),
                                     requirement.at_least ? "least" : "most",
                                     show_figure(requirement.bound, requirement.statistic.figure)));
  }
  return join(conditions, " and ");
}

std::string describe(const Goal& goal) {
  return fmt::format("{} {}{}{}", goal.maximize ? "highest" : "lowest", goal.objective,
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

// Goodput is a share of the job, and misleads where that differs in size or speed.
std::string deciding_figure(const Result& base, const Result& other) {
  if (const JobKind& kind = leading_kind(base.scenario());
      &kind == &leading_kind(other.scenario())) {
    if (const auto own = kind.deciding_figure(base, other)) return *own;
  }
  for (const std::string& served : of_either("serving.served", base, other)) {
    if (std::abs(mean_if_any(other, served) - mean_if_any(base, served)) > telling_share_of_demand)
      return served;
  }
  return are_alike(*base.plan, *other.plan) ? "goodput" : "effective_gpus";
}

std::string answer_of(const Contender& base, const Contender& other) {
  return fmt::format("{} against {}: {}{}", other.name, base.name,
                     answer_to(base.result, other.result),
                     time_and_money(base.result, other.result));
}

Rows comparison_rows(const Result& base, const Result& other) {
  std::vector<std::string> figures{"goodput", "fleet_goodput", "effective_gpus", "mtbi_gpu_hours"};
  if (base.plan->has_an_end() || other.plan->has_an_end()) figures.emplace_back("elapsed_hours");
  add_new(figures, of_either("finish.on_time", base, other));
  for (const char* figure :
       {"rl.steps_per_hour", "serving.box_rate", "serving.served", "serving.within_latency"})
    add_new(figures, of_either(figure, base, other));
  for (const std::string& name : figures_of_either(base, other)) {
    const FigureName parts = split_figure(name);
    if (!parts.job.empty() && parts.figure == "goodput" && !is_of_outlook(name))
      figures.push_back(name);
  }
  for (const std::string name :
       {"cluster.gpus", "cluster.spare_domains", "cluster.buildings", "cost.total",
        "power.peak_watts", "power.largest_ramp_watts", "power.drops", "energy.total"}) {
    if (difference(base, other, name).is_clear()) figures.push_back(name);
  }
  for (const Figure& bucket : ledger_figures().subspan(1)) {
    const std::string name = "ledger." + std::string(bucket.name);
    if (base.figure(name).mean + other.figure(name).mean > 0) figures.push_back(name);
  }
  Rows rows{{"", "from", "to", "change", "95% interval"}};
  for (const std::string& name : figures) {
    if (is_cut_short(base, name) || is_cut_short(other, name)) {
      rows.push_back({name, show_mean(base, name), show_mean(other, name), "",
                      is_estimated_as(name, Estimation::total_of_a_run) ? "work is undone" : ""});
      continue;
    }
    const Difference change = difference(base, other, name);
    rows.push_back({name, show_mean(base, name), show_mean(other, name),
                    show_change(change.change.mean, name),
                    change.is_clear() ? interval_of(change, name) : remark_on(change)});
  }
  return rows;
}

std::string figure_for_all(const std::vector<Contender>& contenders) {
  std::set<std::string> figures;
  for (auto other = contenders.begin() + 1; other != contenders.end(); ++other)
    figures.insert(deciding_figure(contenders.front().result, other->result));
  return figures.contains("effective_gpus") ? "effective_gpus" : *figures.begin();
}

std::string answer_of(const Ranking& ranking) {
  const Standing& best = ranking.standings.front();
  const std::string& figure = ranking.statistic.figure;
  const bool is_tied =
      !ranking.statistic.percentile && !remark_on(ranking.standings[1].against_best).empty();
  return fmt::format(
      "Of {}, {} has the {} {}: {}{}", ranking.standings.size(), best.contender->label,
      figure_named(figure).better == Better::lower ? "lowest" : "highest", ranking.statistic.name(),
      show_standing(best, ranking.statistic), is_tied ? ", with no clear lead" : "");
}

Rows ranking_rows(const Ranking& ranking) {
  const std::string& figure = ranking.statistic.figure;
  Rows rows{{"", "", ranking.statistic.name(), "95% interval", "against 1", "largest loss"}};
  for (const Standing& standing : ranking.standings) {
    const auto& [contender, estimate, against_best, wins] = standing;
    const Result& result = contender->result;
    const bool is_known = !is_cut_short(result, figure);
    // Percentiles are not paired, so their difference stands without a verdict.
    const std::string remark = ranking.statistic.percentile ? "" : remark_on(against_best);
    const std::string against = rows.size() == 1 || !is_known ? ""
                                : remark.empty() ? show_change(against_best.change.mean, figure)
                                                 : remark;
    rows.push_back({std::to_string(rows.size()), contender->label,
                    show_standing(standing, ranking.statistic),
                    is_known ? mean_and_interval(estimate, is_share(figure)).second : "", against,
                    largest_loss(result)});
  }
  return rows;
}

std::string pairing_of(const Result& any) {
  return fmt::format("From {} on the same faults. Changes of shares are in points.",
                     counted(any.replications(), "paired replication"));
}

std::string unclear_inputs(const Sensitivity& sensitivity) {
  std::vector<std::string> keys;
  for (const Influence& influence : sensitivity.influences) {
    if (influence.error.empty() && !influence.is_clear()) keys.push_back(influence.key);
  }
  if (keys.empty()) return "";
  return (std::isnan(sensitivity.base.ci95_low) ? "Unsure from one replication: "
                                                : "Too small to tell: ") +
         join(keys, ", ");
}

std::string show_statistic(const Statistic& statistic, const Summary& summary) {
  if (!summary.valid()) return "invalid";
  const std::optional<double> least = summary.lower_bound(statistic);
  return (least ? "≥ " : "") +
         show_figure(least.value_or(summary.value(statistic)), statistic.figure);
}

Rows point_rows(const Grid& grid, const std::vector<Point>& points,
                const std::vector<Statistic>& statistics) {
  Rows rows{key_headings(grid)};
  for (const Statistic& statistic : statistics) rows[0].push_back(heading_of(statistic));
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

std::vector<Statistic> statistics_of(const Goal& goal, const std::vector<Point>& points) {
  std::vector<Statistic> statistics;
  const auto add = [&](const Statistic& statistic) {
    const auto same = [&](const Statistic& other) { return other.name() == statistic.name(); };
    if (std::none_of(statistics.begin(), statistics.end(), same)) statistics.push_back(statistic);
  };
  if (goal.statistic) add(*goal.statistic);
  for (const Requirement& requirement : goal.requirements) add(requirement.statistic);
  add({usual_figures(points).front(), {}});
  return statistics;
}

std::string answer_of(const Grid& grid, const Goal& goal, const Optimization& found) {
  if (found.winner)
    return fmt::format("The {} is at {}", describe(goal), grid.describe(found.winner->number));
  return fmt::format(
      "None of {} has {}", counted(grid.size(), "design"),
      goal.requirements.empty() ? "a value for " + goal.objective : describe_requirements(goal));
}

std::vector<std::pair<std::string, std::vector<Point>>> findings_of(const Goal& goal,
                                                                    const Optimization& found) {
  return {{found.winner ? "Confirmed on fresh seeds" : "The nearest",
           found.winner ? std::vector{*found.winner} : nearest_misses(goal, found.points)},
          {"Cannot be told from it", found.ties},
          {"Looked better, but missed on fresh seeds", found.unconfirmed},
          {"Too close to a requirement; more or longer runs would tell", found.borderline}};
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
  return is_feasible(goal, point.summary) ? "feasible" : "infeasible";
}

}  // namespace racksim

#include "study/optimization.hpp"

#include <algorithm>
#include <cmath>

#include "study/comparison.hpp"

namespace racksim {
namespace {

struct Trial {
  Point point;
  Result paired;  // On as many replications as the other trials.
};

class Search {
 public:
  Search(const Sweep& sweep, const Goal& goal)
      : sweep_(sweep), goal_(goal), options_(sweep.options) {
    options_.execution.on_progress = {};
    options_.precision.reset();
  }

  Optimization run() {
    // Any other seed would do. This one is far from those that users pick.
    found_.fresh_seed = sweep_.draft.seed() ^ 0x5eed'0000'0000;
    found_.points = run_sweep(sweep_);
    refuse_unknown_jobs();

    std::vector<const Point*> ranked;
    for (const Point& point : found_.points) {
      if (may_be_feasible(point) && !std::isnan(score(point))) ranked.push_back(&point);
    }
    std::stable_sort(ranked.begin(), ranked.end(), [&](const Point* left, const Point* right) {
      return score(*left) > score(*right);
    });
    crown(confirm(ranked));
    return std::move(found_);
  }

 private:
  void refuse_unknown_jobs() const {
    const auto is_valid = [](const Point& point) { return point.summary.valid(); };
    if (std::none_of(found_.points.begin(), found_.points.end(), is_valid)) return;
    const auto check = [jobs = job_names(found_.points)](const Statistic& statistic) {
      const std::string doubt = figure_name_error(statistic.figure, jobs);
      if (!doubt.empty()) refuse({}, statistic.figure, doubt);
    };
    if (goal_.statistic) check(*goal_.statistic);
    for (const Requirement& requirement : goal_.requirements) check(requirement.statistic);
  }

  // Higher is better in all of these.
  double score(const Point& point) const {
    return goal_.value(point.number, point.summary) * (goal_.maximize ? 1 : -1);
  }

  Range scores_within(const Range& range) const {
    return goal_.maximize ? range : Range{-range.high, -range.low};
  }

  Range scores_of(const Point& point) const {
    return goal_.statistic ? scores_within(point.summary.range(*goal_.statistic))
                           : Range{score(point), score(point)};
  }

  // A design must not win by a mishap that happened not to come.
  double cautious_score(const Trial& trial) const {
    if (!has_plain_mean(trial)) return score(trial.point);
    return trial.paired.sample(goal_.statistic->figure).cautious_mean() * (goal_.maximize ? 1 : -1);
  }

  bool has_plain_mean(const Trial& trial) const {
    return goal_.statistic && !goal_.statistic->percentile &&
           !trial.point.summary.lower_bound(*goal_.statistic);
  }

  Result run_afresh(const Point& point, int replications) const {
    if (const auto share = goal_.statistic ? goal_.statistic->share() : std::nullopt)
      replications = std::max(replications, runs_to_bound(*share));
    return run_plan(sweep_.plan(point.number, {{"seed=" + std::to_string(found_.fresh_seed)},
                                               {"replications=" + std::to_string(replications)}}),
                    options_);
  }

  // Doubles the replications while the noise leaves a requirement open.
  Showing show_requirements(Result& result) const {
    constexpr int most_growth = 16;
    int fewest = result.replications();
    for (const Requirement& requirement : goal_.requirements) {
      if (const auto share = requirement.statistic.share())
        fewest = std::max(fewest, runs_to_bound(*share));
    }
    const int most = std::min(std::max({most_growth * result.replications(), 4 * fewest, 100}),
                              most_replications(*result.plan, options_));
    for (;;) {
      Showing showing = Showing::met;
      for (const Requirement& requirement : goal_.requirements)
        showing = std::max(showing, requirement.shown_by(result));
      if (showing != Showing::open || result.replications() >= most) return showing;
      const int more = std::min(most, std::max(fewest, 2 * result.replications()));
      result = with_more_replications(std::move(result), more, options_);
    }
  }

  // The first that is shown to meet the requirements, and each whose interval touches its own.
  std::vector<Trial> confirm(const std::vector<const Point*>& ranked) {
    std::vector<Trial> trials;
    const Point* leader = nullptr;
    for (const Point* point : ranked) {
      if (leader != nullptr && scores_of(*point).high < scores_of(*leader).low) continue;
      Result paired =
          run_afresh(*point, (leader != nullptr ? leader : point)->summary.replications);
      Result extended = paired;
      const Showing showing = show_requirements(extended);
      Point fresh{point->number, summarize(extended)};
      if (showing == Showing::met && !std::isnan(score(fresh))) {
        trials.push_back({std::move(fresh), std::move(paired)});
        if (leader == nullptr) leader = point;
      } else if (leader == nullptr && showing == Showing::open) {
        found_.borderline.push_back(std::move(fresh));
      } else if (leader == nullptr && is_feasible(goal_, point->summary)) {
        found_.unconfirmed.push_back(std::move(fresh));
      }
    }
    return trials;
  }

  bool is_clearly_better(const Trial& one, const Trial& other) const {
    if (!goal_.statistic) return score(one.point) > score(other.point);
    if (!has_plain_mean(one) || !has_plain_mean(other)) {
      return scores_within(one.paired.range(*goal_.statistic)).low >
             scores_within(other.paired.range(*goal_.statistic)).high;
    }
    const Estimate change = difference(other.paired, one.paired, goal_.statistic->figure).change;
    return scores_within({change.ci95_low, change.ci95_high}).low > 0;
  }

  void crown(const std::vector<Trial>& trials) {
    if (trials.empty()) return;
    const Trial& winner =
        *std::max_element(trials.begin(), trials.end(), [&](const Trial& left, const Trial& right) {
          return cautious_score(left) < cautious_score(right);
        });
    found_.winner = winner.point;
    for (const Trial& trial : trials) {
      if (&trial != &winner && !is_clearly_better(winner, trial))
        found_.ties.push_back(trial.point);
    }
  }

  // One that misses a requirement by less than the noise still gets its trial.
  bool may_be_feasible(const Point& point) const {
    if (!point.summary.valid()) return false;
    return std::all_of(goal_.requirements.begin(), goal_.requirements.end(),
                       [&](const Requirement& requirement) {
                         return !std::isnan(requirement.room(point.summary)) &&
                                requirement.shown_by(point.summary.range(requirement.statistic)) !=
                                    Showing::missed;
                       });
  }

  const Sweep& sweep_;
  const Goal& goal_;
  RunOptions options_;
  Optimization found_;
};

}  // namespace

bool is_feasible(const Goal& goal, const Summary& summary) {
  return summary.valid() && std::all_of(goal.requirements.begin(), goal.requirements.end(),
                                        [&](const Requirement& requirement) {
                                          return requirement.room(summary) >= 0;
                                        });
}

Optimization optimize(const Sweep& sweep, const Goal& goal) {
  Sweep asked = sweep;
  asked.options.outlook = asked.options.outlook || goal.needs_outlook();
  return Search(asked, goal).run();
}

}  // namespace racksim

#include "study/search/optimization.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "study/comparison.hpp"
#include "study/search/shortlist.hpp"

namespace racksim {
namespace {

struct Trial {
  Point point;
  Result paired;    // On as many replications as the other trials.
  Result extended;  // On as many as its requirements took.
};

// Zero where the runs are too few already, or differ from point to point.
int replications_of_a_first_look(const Sweep& sweep) {
  constexpr int fewest = 5;  // Four cannot show that a median misses its bound.
  const int all = sweep.draft.replications();
  const int brief = std::max(fewest, all / 8);
  const bool varies = std::ranges::count(sweep.grid.axes(), "replications", &Axis::key) > 0;
  return varies || 2 * brief > all ? 0 : brief;
}

class Search {
 public:
  Search(const Sweep& sweep, const Goal& goal, Thoroughness thoroughness)
      : sweep_(sweep),
        goal_(goal),
        options_(sweep.options),
        on_progress_(std::exchange(sweep_.options.execution.on_progress, {})),
        tries_all_(thoroughness == Thoroughness::whole_grid),
        brief_(tries_all_ ? 0 : replications_of_a_first_look(sweep)),
        shortlist_(
            sweep_.grid, goal, [this](const std::vector<int>& numbers) { return look_at(numbers); },
            tries_all_) {
    options_.execution.on_progress = {};
    options_.precision.reset();
    // Any other seed would do. This one is far from those that users pick.
    found_.fresh_seed = sweep_.draft.seed() ^ 0x5eed'0000'0000;
  }

  Optimization run() {
    while (trials_.empty()) {
      const std::optional<int> best = shortlist_.best();
      if (!best) break;
      confirm(*best);
    }
    if (!trials_.empty()) {
      recall_those_put_aside();
      challenge_leader();
      crown();
      find_runners_up();
    }
    for (const auto& [number, summary] : shortlist_.tried())
      found_.points.push_back({number, best_known(number)});
    return std::move(found_);
  }

 private:
  std::vector<Point> look_at(const std::vector<int>& numbers) {
    Sweep brief = sweep_;
    if (on_progress_) {
      brief.options.execution.on_progress = [&](int done, int all) {
        on_progress_(looked_at_ + done, looked_at_ + all);
      };
    }
    std::vector<Setting> further;
    if (brief_ > 0) {
      brief.options.precision.reset();
      further.push_back({"replications=" + std::to_string(brief_)});
    }
    std::vector<Point> points = run_points(brief, numbers, further);
    if (looked_at_ == 0) refuse_unknown_jobs(points);
    looked_at_ += static_cast<int>(points.size());
    return points;
  }

  // As far as it has been run on the scenario's own seed.
  const Summary& best_known(int number) const {
    return in_full_.contains(number) ? in_full_.at(number) : shortlist_.tried().at(number);
  }

  // Whether it may still win after all of its replications on that seed.
  bool survives_in_full(int number) {
    if (brief_ > 0) in_full_[number] = run_points(sweep_, {number}).front().summary;
    const Summary& summary = best_known(number);
    if (!summary.valid() || std::isnan(goal_.score(number, summary))) return false;
    if (goal_.may_be_met_by(summary)) return true;
    shortlist_.learn_from_failure(number, summary);
    return false;
  }

  void refuse_unknown_jobs(const std::vector<Point>& points) const {
    if (std::ranges::none_of(points, [](const Point& point) { return point.summary.valid(); }))
      return;
    const auto check = [jobs = job_names(points)](const Statistic& statistic) {
      const std::string doubt = figure_name_error(statistic.figure, jobs);
      if (!doubt.empty()) refuse({}, statistic.figure, doubt);
    };
    if (goal_.statistic) check(*goal_.statistic);
    for (const Requirement& requirement : goal_.requirements) check(requirement.statistic);
  }

  double score(const Point& point) const { return goal_.score(point.number, point.summary); }

  Range scores_within(const Range& range) const {
    return goal_.maximize ? range : Range{-range.high, -range.low};
  }

  bool may_match(int one, int other) const {
    return goal_.scores(one, shortlist_.tried().at(one)).high >=
           goal_.scores(other, shortlist_.tried().at(other)).low;
  }

  // A design must not win by a mishap that happened not to come.
  double cautious_score(const Trial& trial) const {
    if (!has_plain_mean(trial)) return score(trial.point);
    return goal_.score_of(trial.paired.sample(goal_.statistic->figure).cautious_mean(),
                          trial.point.number);
  }

  bool has_plain_mean(const Trial& trial) const {
    return goal_.statistic && !goal_.statistic->percentile &&
           !trial.point.summary.lower_bound(*goal_.statistic);
  }

  Result run_afresh(int number, int replications) const {
    if (const auto share = goal_.statistic ? goal_.statistic->share() : std::nullopt)
      replications = std::max(replications, runs_to_bound(*share));
    return run_plan(sweep_.plan(number, {{"seed=" + std::to_string(found_.fresh_seed)},
                                         {"replications=" + std::to_string(replications)}}),
                    options_);
  }

  // If it `insists`, it doubles the replications while the noise leaves a requirement open.
  Showing show_requirements(Result& result, bool insists) const {
    constexpr int most_growth = 16;
    int fewest = result.replications();
    for (const Requirement& requirement : goal_.requirements) {
      if (const auto share = requirement.statistic.share())
        fewest = std::max(fewest, runs_to_bound(*share));
    }
    const int wanted =
        insists ? std::max({most_growth * result.replications(), 4 * fewest, 100}) : fewest;
    const int most = std::min(wanted, most_replications(*result.plan, options_));
    for (;;) {
      Showing showing = Showing::met;
      for (const Requirement& requirement : goal_.requirements)
        showing = std::max(showing, requirement.shown_by(result));
      if (showing != Showing::open || result.replications() >= most) return showing;
      const int more = std::min(most, std::max(fewest, 2 * result.replications()));
      result = with_more_replications(std::move(result), more, options_);
    }
  }

  Trial run_beside_leader(int number) const {
    const int replications =
        trials_.empty() ? best_known(number).replications : trials_.front().paired.replications();
    const Result paired = run_afresh(number, replications);
    return {{number, summarize(paired)}, paired, paired};
  }

  // Adds a trial if it is shown to meet the requirements on the fresh seed. Only one that may
  // lead has to stand the full runs on the scenario's own seed too.
  void confirm(int number) {
    shortlist_.strike_off(number);
    const bool is_first = trials_.empty();
    const bool looks_better = is_first || first_score(number) > first_score(leader());
    if (looks_better && !survives_in_full(number)) return;
    Trial trial = run_beside_leader(number);
    if (!is_first && relegate(trial)) return;
    const bool would_lead = is_first || cautious_score(trial) > cautious_score(best_trial());
    if (!looks_better && would_lead && !survives_in_full(number)) return;

    const Showing showing = show_requirements(trial.extended, would_lead || tries_all_);
    trial.point.summary = summarize(trial.extended);
    if (would_lead && showing != Showing::met)
      shortlist_.learn_from_failure(number, trial.point.summary);
    if (showing == Showing::met && !std::isnan(score(trial.point))) {
      trials_.push_back(std::move(trial));
    } else if (looks_better && showing == Showing::open) {
      found_.borderline.push_back(std::move(trial.point));
    } else if (looks_better && is_feasible(goal_, best_known(number))) {
      found_.unconfirmed.push_back(std::move(trial.point));
    }
  }

  // Sets a design among the runners-up, or drops it, if it is clearly worse than the leader.
  bool relegate(const Trial& trial) {
    const Trial& ahead = best_trial();
    if (!is_clearly_better(ahead, trial) || cautious_score(trial) > cautious_score(ahead))
      return false;
    if (is_feasible(goal_, trial.point.summary)) found_.runners_up.push_back(trial.point);
    return true;
  }

  const Trial& best_trial() const {
    return *std::ranges::max_element(trials_, {},
                                     [&](const Trial& trial) { return cautious_score(trial); });
  }
  int leader() const { return best_trial().point.number; }

  double first_score(int number) const {
    return goal_.score(number, shortlist_.tried().at(number));
  }

  // Steps to the neighbour that looks best, for as long as one passes. A kind of step that has
  // failed is not tried again on the way, since each failure takes many runs.
  void climb() {
    std::set<int> failed_steps;
    for (;;) {
      const int from = leader();
      std::vector<int> near = shortlist_.neighbours_of(from);
      std::erase_if(near, [&](int to) {
        return failed_steps.contains(to - from) || !(first_score(to) > first_score(from));
      });
      if (near.empty()) return;
      const int to = std::ranges::max(near, {}, [&](int number) { return first_score(number); });
      confirm(to);
      if (leader() == from) failed_steps.insert(to - from);
    }
  }

  // A first look is too short to be sure that a design was rightly put aside. Each failure makes
  // the next try a more modest one. After five, only families without a failure get a try.
  void recall_those_put_aside() {
    constexpr int most_failures = 5;
    std::vector<int> failed;
    for (int in_a_row = 0;;) {
      const int from = leader();
      std::optional<int> next;
      if (in_a_row < most_failures) next = shortlist_.safest_beyond(from, 0.5 / (1 + in_a_row), {});
      if (!next) next = shortlist_.safest_beyond(from, 0, failed);
      if (!next) return;
      confirm(*next);
      if (leader() == from) failed.push_back(*next);
      in_a_row = leader() == from ? in_a_row + 1 : 0;
    }
  }

  // By the next best whose intervals touch its own, and then by its neighbours until none beats it.
  void challenge_leader() {
    constexpr std::size_t most_rivals = 6;
    std::vector<int> rivals = shortlist_.ranked();
    if (!tries_all_) rivals.resize(std::min(rivals.size(), most_rivals));
    const std::vector<int> aside = shortlist_.put_aside_near(leader());
    std::copy_n(aside.begin(), std::min(aside.size(), most_rivals), std::back_inserter(rivals));
    for (int defender = -1; defender != leader(); rivals.clear()) {
      climb();
      defender = leader();
      for (const int near : shortlist_.neighbours_of(defender)) {
        if (std::ranges::count(rivals, near) == 0) rivals.push_back(near);
      }
      std::erase_if(rivals, [&](int rival) {
        return shortlist_.is_struck_off(rival) || !may_match(rival, defender);
      });
      for (const int rival : rivals) confirm(rival);
    }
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

  void crown() {
    const Trial& winner = best_trial();
    found_.winner = winner.point;
    found_.result = winner.extended;
    for (const Trial& trial : trials_) {
      if (&trial != &winner)
        (is_clearly_better(winner, trial) ? found_.runners_up : found_.ties).push_back(trial.point);
    }
  }

  void find_runners_up() {
    constexpr std::size_t wanted = 3;
    std::vector<Point>& next_best = found_.runners_up;
    std::size_t tries = 0;
    for (const int number : shortlist_.ranked()) {
      if (next_best.size() >= wanted || tries == 2 * wanted) break;
      if (!is_feasible(goal_, best_known(number)) || first_score(number) == first_score(leader()))
        continue;
      ++tries;
      relegate(run_beside_leader(number));
    }
    const auto by_score = [&](const Point& point) { return score(point); };
    std::ranges::stable_sort(next_best, std::greater{}, by_score);
    next_best.resize(std::min(next_best.size(), wanted));
    // On fewer runs than the winner, one of them could show the better figure.
    const int replications = best_trial().extended.replications();
    for (Point& point : next_best) {
      if (point.summary.replications < replications && score(point) >= score(best_trial().point))
        point.summary = summarize(run_afresh(point.number, replications));
    }
    std::ranges::stable_sort(next_best, std::greater{}, by_score);
  }

  Sweep sweep_;
  const Goal& goal_;
  RunOptions options_;  // For the fresh seed.
  std::function<void(int done, int all)> on_progress_;
  bool tries_all_;
  int brief_;
  int looked_at_ = 0;
  Shortlist shortlist_;
  std::map<int, Summary> in_full_;
  std::vector<Trial> trials_;
  Optimization found_;
};

}  // namespace

bool is_feasible(const Goal& goal, const Summary& summary) {
  return summary.valid() && std::all_of(goal.requirements.begin(), goal.requirements.end(),
                                        [&](const Requirement& requirement) {
                                          return requirement.room(summary) >= 0;
                                        });
}

Optimization optimize(const Sweep& sweep, const Goal& goal, Thoroughness thoroughness) {
  Sweep asked = sweep;
  asked.options.outlook = asked.options.outlook || goal.needs_outlook();
  return Search(asked, goal, thoroughness).run();
}

std::vector<Point> all_points(const Grid& grid, const Optimization& found) {
  std::vector<Point> points(grid.size());
  for (int number = 0; number < grid.size(); ++number) points[number].number = number;
  for (const Point& point : found.points) points[point.number] = point;
  return points;
}

}  // namespace racksim

#include "run/interval_search.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace racksim {
namespace {

using JobIds = std::vector<JobId>;
using Losses = Table<JobId, double>;  // GPU-hours.

// A share of what the jobs that are moved lose. A smaller gain may be the pilot's luck.
constexpr double clear_gain = 0.01;

class IntervalSearch {
 public:
  IntervalSearch(Plan& pilot, const Batch& batch, const Execution& execution)
      : pilot_(pilot), batch_(batch), execution_(execution), best_(losses_of(pilot)) {}

  // The jobs that gain as all are moved at once, or all of them if it is others that gain.
  JobIds worth_moving(const JobIds& ids) const {
    JobIds found;
    for (const double factor : {1.4, 1 / 1.4}) {
      const Losses losses = losses_of(with_intervals(ids, factor));
      for (const JobId id : ids) {
        if (losses[id] < best_[id] * (1 - clear_gain)) found.push_back(id);
      }
      if (found.empty() && is_better(losses, ids)) return ids;
      if (!found.empty()) break;
    }
    return found;
  }

  bool move_if_better(const JobIds& ids, double factor) {
    const Plan tried = with_intervals(ids, factor);
    Losses losses = losses_of(tried);
    if (!is_better(losses, ids)) return false;
    best_ = std::move(losses);
    for (const JobId id : ids) pilot_.jobs[id].training.interval = tried.jobs[id].training.interval;
    return true;
  }

 private:
  Plan with_intervals(const JobIds& ids, double factor) const {
    Plan plan = pilot_;
    for (const JobId id : ids) {
      TrainingRules& rules = plan.jobs[id].training;
      rules.interval =
          rules.in_whole_steps(std::min(scaled(rules.interval, factor), plan.scenario->duration));
    }
    return plan;
  }

  // Each job is charged half a rollback more, or a pilot without any would never take a checkpoint.
  Losses losses_of(const Plan& plan) const {
    Losses losses;
    for (const JobPlan& job : plan.jobs)
      losses.add(0.5 * job.training.gpus * to_hours(job.training.interval) / 2);
    for (const Tally& tally : run_replications(plan, batch_, execution_)) {
      for (const JobId id : losses.ids()) {
        const Ledger& ledger = tally.jobs[id].ledger;
        losses[id] += to_gpu_hours(ledger.total() - ledger[Bucket::productive]);
      }
    }
    return losses;
  }

  bool is_better(const Losses& losses, const JobIds& moved) const {
    double needed = 0;
    for (const JobId id : moved) needed += clear_gain * best_[id];
    return std::accumulate(losses.begin(), losses.end(), needed) <
           std::accumulate(best_.begin(), best_.end(), 0.0);
  }

  Plan& pilot_;
  Batch batch_;
  const Execution& execution_;
  Losses best_;
};

}  // namespace

void search_intervals(Plan& pilot, const std::vector<JobId>& ids, const Batch& batch,
                      const Execution& execution) {
  IntervalSearch search(pilot, batch, execution);
  const JobIds movers = search.worth_moving(ids);
  if (movers.empty()) return;
  // Each trial simulates all jobs, so many of them move only together.
  constexpr std::size_t most_moved_alone = 4;
  std::vector<JobIds> groups{movers};
  if (movers.size() > 1 && movers.size() <= most_moved_alone) {
    for (const JobId id : movers) groups.push_back({id});
  }
  for (const double factor : {2.0, 1.4, 1.2}) {
    for (const JobIds& group : groups) {
      bool has_grown = false;
      while (search.move_if_better(group, factor)) has_grown = true;
      while (!has_grown && search.move_if_better(group, 1 / factor)) {
      }
    }
  }
}

}  // namespace racksim

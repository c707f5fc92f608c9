// What the replications of a scenario add up to.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/sample.hpp"
#include "model/books/tally.hpp"
#include "plan/plan.hpp"
#include "racksim/estimate.hpp"
#include "results/figures.hpp"
#include "results/inventory.hpp"
#include "results/outlook.hpp"
#include "results/rare_runs.hpp"
#include "scenario/statistic.hpp"

namespace racksim {

// Means of a replication.
struct CauseResult {
  std::string name;
  double faults = 0;
  double strikes = 0;
  double interruptions = 0;
  double lost_gpu_hours = 0;
};

struct Result {
  Result(std::shared_ptr<const Plan> planned, std::vector<Tally> counted, RareRuns further = {});

  // By a name from figure_names(), which may be in the outlook. Throws InputError for any other.
  Estimate figure(const std::string& name) const;
  std::vector<std::string> figure_names() const {
    return racksim::figure_names(scenario().job_names());
  }
  bool has_figure(const std::string& name) const;

  // Its deviations are in the order of for_each_run().
  Sample sample(const std::string& name) const;
  // These are of the single replications. A value that a run is too short to tell is infinite.
  std::vector<double> values(const std::string& name) const;
  std::vector<double> sorted_values(const std::string& name) const;
  // The lowest and the highest of any run, the forced ones included.
  Range extremes(const std::string& name) const;
  double value(const Statistic& statistic) const;
  // Where the runs show it to lie. A side that they cannot bound is infinite.
  Range range(const Statistic& statistic) const;
  bool is_random(const std::string& name) const;

  // What a figure is at least, where the run is too short to tell more: a total while `work` is
  // undone, or the time between faults that never came. Unknown otherwise. It is of the mean, or of
  // the percentile at `share`.
  double lower_bound(const std::string& name, std::optional<double> share = {}) const;

  // The hours within which this share of the replications did the `work` of a job, or of all.
  // Unknown if too few did.
  double hours_to_finish(double share, std::optional<JobId> job = {},
                         bool of_outlook = false) const;

  // That `duration` ends a run before the `work` of a job, or of all, is done.
  double chance_of_undone_work(std::optional<JobId> job) const;
  // Whether that chance is large enough to bear on a mean.
  bool leaves_work_undone(std::optional<JobId> job) const;

  // What a reader should know before trusting the figures.
  std::vector<std::string> warnings() const;
  // Whether the outlook was run, and has inputs to draw. Without any it is the replications.
  bool has_draws() const { return outlook && !outlook->runs.empty(); }
  bool has_chance() const { return scenario().involves.chance; }

  std::vector<CauseResult> causes(std::optional<JobId> job = {}) const;
  // Of the ledger, in a replication.
  double mean_gpu_hours() const;

  // Calls `visit` with the tally of each replication, and then of each forced run.
  template <class Visit>
  void for_each_run(Visit visit) const {
    for (const Tally& tally : tallies) visit(tally);
    for (const ForcedRun& run : rare.forced) visit(run.tally);
  }

  int replications() const { return static_cast<int>(tallies.size()); }
  const Scenario& scenario() const { return *plan->scenario; }

  std::shared_ptr<const Plan> plan;
  std::vector<Tally> tallies;  // Of the replications.
  RareRuns rare;
  std::shared_ptr<const Outlook> outlook;  // Null unless it was asked for.
  std::vector<double> shares;              // Of each run in a mean.
  Inventory cluster;
  std::string missed_precision;  // Why --precision was not reached.

 private:
  bool is_drawn(const std::string& name) const;
  std::vector<Term> terms(const std::string& name) const;
  bool needs_the_end(const std::string& name) const;
  std::vector<bool> undone_runs(std::optional<JobId> job, bool of_outlook) const;
  std::pair<std::vector<double>, std::vector<double>> sorted_bounds(const std::string& name) const;
};

// Whether its estimate is a count, which moves by whole steps.
bool is_whole_number(std::string_view figure_name);
// The 95% interval of that figure, or of a change in it.
Range interval_of(const Sample& sample, const std::string& figure_name);

}  // namespace racksim

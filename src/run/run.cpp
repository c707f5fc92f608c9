#include "run/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "results/expectations.hpp"
#include "run/auto_interval.hpp"
#include "run/drawn_runs.hpp"
#include "run/memory_budget.hpp"

namespace racksim {
namespace {

// So that the result's scenario runs again to the same figures.
std::shared_ptr<const Plan> with_replications(const Plan& plan, int replications) {
  auto scenario = std::make_shared<Scenario>(*plan.scenario);
  scenario->replications = replications;
  scenario->document.find("replications")->text = std::to_string(replications);
  auto changed = std::make_shared<Plan>(scenario);
  changed->shortcuts = plan.shortcuts;
  for (const JobId id : plan.jobs.ids())
    changed->jobs[id].training.interval = plan.jobs[id].training.interval;
  return changed;
}

Result with_further_runs(std::shared_ptr<const Plan> plan, std::vector<Tally> tallies,
                         const RunOptions& options) {
  RareRuns rare = run_rare_events(*plan, tallies, options.execution);
  Result result(std::move(plan), std::move(tallies), std::move(rare));
  if (options.outlook) add_outlook(result, options);
  return result;
}

// The spread's part of a margin shrinks with the root of the replications, and that of rare events
// with their number.
double growth_needed(const Sample& sample, double reached, double wanted) {
  const double of_spread = std::min(reached, 2 * std::sqrt(sample.variance()));
  const double root =
      (of_spread + std::sqrt(of_spread * of_spread + 4 * wanted * (reached - of_spread))) /
      (2 * wanted);
  return root * root;
}

Result sharpen(Result result, const RunOptions& options) {
  // An interval from fewer may be narrow by luck.
  constexpr int fewest = 10;
  const WantedPrecision& precision = options.precision.value();
  const double most = most_replications(*result.plan, options);

  while (result.is_random(precision.figure)) {
    const Estimate estimate = result.figure(precision.figure);
    // The interval of a count is rounded outwards, so it gets no closer than one.
    const double wanted =
        std::max(precision.half_width * (precision.relative ? std::abs(estimate.mean) : 1),
                 is_whole_number(precision.figure) ? 1.0 : 0.0);
    const double reached =
        std::max(estimate.ci95_high - estimate.mean, estimate.mean - estimate.ci95_low);
    const int done = result.replications();
    if (done >= fewest && wanted == 0) {
      result.missed_precision = fmt::format(
          "--precision was not reached, as {} was 0 in all {}. If it is only rare, raise "
          "`replications`.",
          precision.figure, counted(done, "replication"));
    }
    if (done >= fewest && (reached <= wanted || wanted == 0)) break;
    const double needed =
        done < fewest
            ? fewest
            : std::ceil(done * growth_needed(result.sample(precision.figure), reached, wanted));
    if (!(needed <= most)) {
      result.missed_precision =
          std::isnan(needed)
              ? fmt::format("--precision was not reached, as this run has no {}.", precision.figure)
              : fmt::format(
                    "--precision would take about {:.2g} replications, over the limit of {}. Ask "
                    "for less, or raise --max-events.",
                    needed, with_commas(static_cast<std::int64_t>(most)));
      break;
    }
    // An early estimate of the spread is rough, so it is not trusted for more than a fourfold step.
    const auto target = static_cast<int>(
        std::min({std::ceil(needed * 1.05), std::max<double>(4 * done, fewest), std::floor(most)}));
    result = with_more_replications(std::move(result), target, options);
  }
  return result;
}

}  // namespace

std::shared_ptr<Plan> make_plan(std::shared_ptr<const Scenario> scenario,
                                const RunOptions& options) {
  check_expectations(*scenario);
  auto plan = std::make_shared<Plan>(std::move(scenario));
  plan->shortcuts = options.shortcuts;
  refuse_if_over_budget(*plan, options.most_events);
  refuse_if_too_much_to_keep(*plan, options.outlook);
  if (options.outlook)
    check_draws(*plan, draw_inputs(*plan->scenario, plan->scenario->replications),
                options.most_events);
  return plan;
}

void add_outlook(Result& result, const RunOptions& options) {
  result.outlook = std::make_shared<const Outlook>(
      run_draws(*result.plan, draw_inputs(result.scenario(), result.replications()),
                options.most_events, options.execution));
}

Result run_plan(const std::shared_ptr<Plan>& plan, const RunOptions& options) {
  const Scenario& scenario = *plan->scenario;
  choose_intervals(*plan, options.execution.in_silence());
  const Batch batch{static_cast<std::uint64_t>(scenario.seed), 0, scenario.replications};
  // The outlook is drawn afresh for each number of replications, so it waits for the last.
  RunOptions first = options;
  first.outlook = options.precision && is_of_outlook(options.precision->figure);
  Result result = with_further_runs(plan, run_replications(*plan, batch, options.execution), first);
  if (options.precision) result = sharpen(std::move(result), first);
  if (options.outlook && !result.outlook) add_outlook(result, options);
  return result;
}

int most_replications(const Plan& plan, const RunOptions& options) {
  constexpr double most_of_the_key = 1e6;
  return static_cast<int>(
      std::min({most_of_the_key, options.most_events / expected_events(plan),
                static_cast<double>(most_replications_kept(plan, options.outlook))}));
}

Result with_more_replications(Result result, int replications, const RunOptions& options) {
  const Batch batch{static_cast<std::uint64_t>(result.scenario().seed),
                    static_cast<std::uint64_t>(result.replications()),
                    replications - result.replications()};
  for (Tally& tally : run_replications(*result.plan, batch, options.execution))
    result.tallies.push_back(std::move(tally));
  return with_further_runs(with_replications(*result.plan, replications), std::move(result.tallies),
                           options);
}

Result run_scenario(std::shared_ptr<const Scenario> scenario, const RunOptions& options) {
  return run_plan(make_plan(std::move(scenario), options), options);
}

}  // namespace racksim

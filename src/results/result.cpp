#include "results/result.hpp"

#include <algorithm>
#include <cmath>

#include "base/invariant.hpp"
#include "base/statistics.hpp"
#include "results/measure.hpp"
#include "results/pooling.hpp"

namespace racksim {
namespace {

std::optional<JobId> job_of(const Plan& plan, const FigureName& name) {
  for (const JobId id : plan.jobs.ids()) {
    if (!name.job.empty() && plan.jobs[id].given->name == name.job) return id;
  }
  return std::nullopt;
}

bool has_an_end(const Plan& plan, std::optional<JobId> job) {
  return job ? plan.jobs[*job].training.work.has_value() : plan.has_an_end();
}

bool is_among_jobs(std::uint64_t jobs, std::optional<JobId> job) {
  return job ? (jobs & bit_of(*job)) != 0 : jobs != 0;
}

// `name` has to be one of the result's figures.
auto measurer_of(const Result& result, const std::string& name) {
  const Figure& figure = figure_named(name);
  const Term fixed{figure.of_layout ? result.cluster[figure.name] : 0};
  return [&plan = *result.plan, &figure, fixed,
          job = job_of(*result.plan, split_figure(name))](const Tally& tally) {
    return figure.of_layout ? fixed : figure.measure({plan, tally, job});
  };
}

// It is the count of faults that varies, so the margins are those of a rate. Where that rate's
// interval nears 0, the upper margin only doubles.
Range by_the_rate(double mean, const Range& linear) {
  const double below = 1 - linear.low / mean;
  const double above = linear.high / mean - 1;
  return {mean / (1 + below), above < 0.5 ? mean / (1 - above) : mean * (1 + 2 * above)};
}

}  // namespace

Result::Result(std::shared_ptr<const Plan> planned, std::vector<Tally> counted, RareRuns further)
    : plan(std::move(planned)),
      tallies(std::move(counted)),
      rare(std::move(further)),
      shares(shares_of_runs(tallies, rare.forced)),
      cluster(plan->layout) {}

bool Result::has_figure(const std::string& name) const {
  return figure_name_error(name, scenario().job_names()).empty();
}

bool Result::is_drawn(const std::string& name) const {
  if (!is_of_outlook(name)) return false;
  invariant(outlook || scenario().uncertain.empty(), "the outlook is run where a figure needs it");
  return has_draws();
}

bool Result::is_random(const std::string& name) const {
  return is_drawn(name) || (figure_named(name).estimation != Estimation::fixed && has_chance());
}

std::vector<Term> Result::terms(const std::string& name) const {
  if (is_drawn(name)) return outlook->terms(name);
  std::vector<Term> all(tallies.size());
  std::ranges::transform(tallies, all.begin(), measurer_of(*this, name));
  return all;
}

Sample Result::sample(const std::string& name) const {
  if (const std::string doubt = figure_name_error(name, scenario().job_names()); !doubt.empty())
    refuse({}, name, doubt);
  if (is_whole_number(name))
    return is_drawn(name) ? pool_drawn_hosts_down(*this) : pool_hosts_down(*this);
  Sample pooled = pool_runs(*this, measurer_of(*this, name));
  if (is_drawn(name)) pooled = pool_draws(terms(name), terms(as_stated(name)), std::move(pooled));
  if (is_estimated_as(name, Estimation::chance) && is_random(name)) {
    const std::vector<double> outcomes = sorted_values(name);
    if (outcomes.front() == outcomes.back())
      pooled.unseen["the other outcome"] = (1 - 2 * outcomes.front()) / replications();
  }
  return pooled;
}

bool is_whole_number(std::string_view figure_name) {
  return figure_named(figure_name).estimation == Estimation::level_of_hosts_down;
}

Range interval_of(const Sample& sample, const std::string& figure_name) {
  const Range range = sample.interval();
  if (!is_whole_number(figure_name)) return range;
  return {std::floor(range.low + 1e-9), std::ceil(range.high - 1e-9)};
}

Estimate Result::figure(const std::string& name) const {
  const Sample found = sample(name);
  if (std::isnan(found.mean)) return unknown_estimate;
  Range range = is_random(name) ? interval_of(found, name) : Range{found.mean, found.mean};
  if (is_estimated_as(name, Estimation::time_between_faults))
    range = by_the_rate(found.mean, range);
  // The comparisons leave an unknown bound unknown.
  if (range.low < 0) range.low = 0;
  if (range.high > 1 && is_random(name) && is_share(name)) range.high = 1;
  const std::vector<double> sorted = sorted_values(name);
  return {found.mean,
          range.low,
          range.high,
          percentile(sorted, 0.05),
          percentile(sorted, 0.5),
          percentile(sorted, 0.95)};
}

std::vector<double> Result::values(const std::string& name) const {
  std::vector<double> all;
  const std::vector<bool> undone = undone_runs(job_of(*plan, split_figure(name)), is_drawn(name));
  const bool is_a_total = is_estimated_as(name, Estimation::total_of_a_run) && needs_the_end(name);
  for (const Term& term : terms(name))
    all.push_back(is_a_total && undone[all.size()] ? HUGE_VAL : term.value);
  return all;
}

std::vector<double> Result::sorted_values(const std::string& name) const {
  std::vector<double> sorted(tallies.size());
  std::ranges::transform(terms(name), sorted.begin(), &Term::value);
  std::ranges::sort(sorted);
  return sorted;
}

std::vector<bool> Result::undone_runs(std::optional<JobId> job, bool of_outlook) const {
  std::vector<bool> undone(tallies.size());
  for (std::size_t run = 0; run < tallies.size(); ++run) {
    undone[run] = is_among_jobs(
        of_outlook && has_draws() ? outlook->runs[run].undone : undone_jobs(*plan, tallies[run]),
        job);
  }
  return undone;
}

// Work that a run leaves undone may still meet a deadline that lies beyond the run.
bool Result::needs_the_end(const std::string& name) const {
  const FigureName parts = split_figure(name);
  const std::optional<JobId> job = job_of(*plan, parts);
  if (parts.figure != "finish.on_time")
    return has_an_end(*plan, job) && is_estimated_as(name, Estimation::total_of_a_run);
  return std::ranges::any_of(plan->jobs, [&](const JobPlan& each) {
    const auto& deadline = each.given->deadline;
    return (!job || &each == &plan->jobs[*job]) && deadline &&
           scenario().time_until(*deadline) > scenario().duration;
  });
}

double Result::value(const Statistic& statistic) const {
  const std::optional<double> share = statistic.share();
  return share ? percentile(sorted_values(statistic.figure), *share)
               : figure(statistic.figure).mean;
}

Range Result::range(const Statistic& statistic) const {
  const std::optional<double> share = statistic.share();
  const double least = lower_bound(statistic.figure, share);
  if (!share || !is_random(statistic.figure)) {
    if (!std::isnan(least)) return {least, HUGE_VAL};
    const Estimate estimate = figure(statistic.figure);
    if (share) return {estimate.p50, estimate.p50};
    if (std::isnan(estimate.ci95_low)) return {-HUGE_VAL, HUGE_VAL};
    return {estimate.ci95_low, estimate.ci95_high};
  }
  const auto [at_least, at_most] = sorted_bounds(statistic.figure);
  const auto [low, high] = ranks_around(*share, replications());
  return {low < 0 ? -HUGE_VAL : at_least[low], high == replications() ? HUGE_VAL : at_most[high]};
}

// A run that is too short to tell a figure gives what it is at least, and no upper bound.
std::pair<std::vector<double>, std::vector<double>> Result::sorted_bounds(
    const std::string& name) const {
  const bool needs_work_done = needs_the_end(name);
  const std::vector<bool> undone = undone_runs(job_of(*plan, split_figure(name)), is_drawn(name));
  std::vector<double> at_least;
  std::vector<double> at_most;
  for (const Term& term : terms(name)) {
    const bool is_open = term.weight == 0 || (needs_work_done && undone[at_least.size()]);
    at_least.push_back(term.numerator / (term.weight > 0 ? term.weight : 1));
    at_most.push_back(is_open ? HUGE_VAL : at_least.back());
  }
  std::sort(at_least.begin(), at_least.end());
  std::sort(at_most.begin(), at_most.end());
  return {at_least, at_most};
}

double Result::lower_bound(const std::string& name, std::optional<double> share) const {
  const bool is_between = is_estimated_as(name, Estimation::time_between_faults);
  const std::optional<JobId> job = job_of(*plan, split_figure(name));
  if (!is_between && !needs_the_end(name)) return unknown;
  // Nothing interrupts serving, so a bound on its MTBI would be met whatever fails.
  const auto serves = [](const JobPlan& each) { return !each.trains(); };
  if (name.ends_with("mtbi_gpu_hours") &&
      (job ? serves(plan->jobs[*job]) : std::all_of(plan->jobs.begin(), plan->jobs.end(), serves)))
    return unknown;
  if (!is_between && measurer_of(*this, name)(tallies.front()).weight == 0) return unknown;

  const auto [at_least, at_most] = sorted_bounds(name);
  const bool forced_are_cut = !is_between && !share && leaves_work_undone(job);
  if (at_most.back() < HUGE_VAL && !forced_are_cut) return unknown;
  if (share)
    return std::isnan(percentile(at_most, *share)) ? percentile(at_least, *share) : unknown;
  const double mean = sample(name).mean;
  if (!is_between) return mean;
  // With three faults to be expected, one run in twenty still meets none.
  constexpr double faults_expected = 3;
  return std::isnan(mean) ? mean_of(at_least) * replications() /
                                (has_chance() && plan->can_fail() ? faults_expected : 1)
                          : unknown;
}

double Result::chance_of_undone_work(std::optional<JobId> job) const {
  double chance = 0;
  auto share = shares.begin();
  for_each_run([&](const Tally& tally) {
    chance += is_among_jobs(undone_jobs(*plan, tally), job) ? *share : 0;
    ++share;
  });
  return chance;
}

// Forced runs reach so far into the tails that some would outlast any `duration`.
bool Result::leaves_work_undone(std::optional<JobId> job) const {
  constexpr double negligible_chance = 1e-4;
  return chance_of_undone_work(job) > negligible_chance;
}

Range Result::extremes(const std::string& name) const {
  const auto measure = measurer_of(*this, name);
  Range range{HUGE_VAL, -HUGE_VAL};
  for_each_run([&](const Tally& tally) {
    const double value = measure(tally).value;
    range = {std::min(range.low, value), std::max(range.high, value)};
  });
  return range;
}

double Result::hours_to_finish(double share, std::optional<JobId> job, bool of_outlook) const {
  const std::string name = job ? plan->jobs[*job].figure("elapsed_hours") : "elapsed_hours";
  std::vector<double> hours = values(of_outlook ? in_outlook(name) : name);
  std::sort(hours.begin(), hours.end());
  return percentile(hours, share);
}

double Result::mean_gpu_hours() const {
  return pool_runs(*this,
                   [](const Tally& tally) { return Term{to_gpu_hours(tally.work.ledger.total())}; })
      .mean;
}

std::vector<CauseResult> Result::causes(std::optional<JobId> job) const {
  std::vector<CauseResult> results;
  for (const CauseId id : plan->faults.causes.ids()) {
    const auto mean = [&](std::optional<JobId> whose, auto count) {
      std::vector<Term> terms;
      for_each_run([&](const Tally& tally) {
        terms.push_back({static_cast<double>(count(Subject{*plan, tally, whose}.causes()[id]))});
      });
      return pool_terms(terms, shares).mean;
    };
    results.push_back({plan->faults.causes[id], mean({}, std::mem_fn(&CauseTally::faults)),
                       mean(job, std::mem_fn(&CauseTally::strikes)),
                       mean(job, std::mem_fn(&CauseTally::interruptions)),
                       mean(job, [](const CauseTally& own) { return to_gpu_hours(own.lost); })});
  }
  return results;
}

}  // namespace racksim

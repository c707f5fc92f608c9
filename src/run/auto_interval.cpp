#include "run/auto_interval.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "run/event_budget.hpp"
#include "run/interval_search.hpp"
#include "run/replications.hpp"

namespace racksim {

namespace {

// Goodput is flat around the optimum: a rate that is off by 20% adds 0.5% to the overhead.
Batch pilot_batch(double events_in_each) {
  constexpr double pilot_events = 30'000;
  constexpr std::uint64_t first_pilot_replication = std::uint64_t{1} << 40;
  return {0, first_pilot_replication,
          static_cast<int>(std::clamp(pilot_events / events_in_each, 1.0, 200.0))};
}

// How often a job falls back to storage hardly depends on its interval. So where each upload is an
// event, the first pilot takes no more checkpoints than it has other events.
void thin_out_uploads(Plan& pilot, double other_events) {
  double uploads = 0;
  for (const JobPlan& job : pilot.jobs)
    uploads += has_auto_interval(job) ? uploads_as_events(pilot, job) : 0;
  if (uploads <= other_events) return;
  for (JobPlan& job : pilot.jobs) {
    if (!has_auto_interval(job) || uploads_as_events(pilot, job) == 0) continue;
    TrainingRules& rules = job.training;
    rules.interval = rules.in_whole_steps(
        std::min(scaled(rules.interval, uploads / other_events), pilot.scenario->duration));
  }
}

struct Pilot {
  double rollbacks_per_second = 0;  // For each second that the job runs.
  Running running;
  double starved_share = 0;  // The share of the time that the queue of rollouts is empty.
};

Pilot read_pilot(const std::vector<Tally>& tallies, JobId id, Duration step) {
  double rollbacks = 0.5;  // So that a pilot without any still gives a rate.
  double running_seconds = to_seconds(step);
  double squared_pace = running_seconds;
  double starved_seconds = 0;
  for (const Tally& tally : tallies) {
    const JobTally& job = tally.jobs[id];
    const Ledger& ledger = job.trainer;
    const GpuTime running = ledger.total() - ledger[Bucket::detect] - ledger[Bucket::waiting] -
                            ledger[Bucket::restart] - ledger[Bucket::maintenance];
    const double seconds =
        to_seconds(job.elapsed) * to_gpu_hours(running) / to_gpu_hours(ledger.total());
    rollbacks += static_cast<double>(job.storage_rollbacks);
    running_seconds += seconds;
    squared_pace += job.pace * job.pace * seconds;
    starved_seconds += to_seconds(job.rl.queue_empty);
  }
  return {rollbacks / running_seconds,
          {std::sqrt(squared_pace / running_seconds),
           running_seconds / static_cast<double>(tallies.size())},
          starved_seconds / running_seconds};
}

// The deltas that a restore reads, on average over a run of so many checkpoints.
double mean_deltas(double checkpoints, int full_every) {
  const double in_last_chain = std::fmod(checkpoints, full_every);
  const double in_whole_chains = checkpoints - in_last_chain;
  return (in_whole_chains * (full_every - 1) + in_last_chain * std::max(0.0, in_last_chain - 1)) /
         (2 * checkpoints);
}

// The formula takes each upload to last as long as on the finished site, and to slow nothing.
bool escapes_formula(const Plan& plan, const JobPlan& job) {
  const Holding& holding = plan.layout.holdings[job.holder];
  const bool changes_buildings =
      plan.layout.can_change_buildings(holding) ||
      std::any_of(holding.places.begin(), holding.places.end(), [&](const Place& place) {
        return plan.layout.buildings[place.home].in_service > time_zero;
      });
  return uploads_as_events(plan, job) > 0 ||
         (job.training.checkpoint_bytes > 0 && changes_buildings);
}

}  // namespace

bool has_auto_interval(const JobPlan& job) {
  return job.trains() && !job.syncer && !job.given->checkpoint.interval;
}

Duration best_interval(const TrainingRules& rules, const UploadTimes& uploads,
                       double rollbacks_per_second, Duration longest, const Running& running) {
  // A cycle of length c takes (exp(rate c) - 1) / rate on average until it gets through.
  const auto log_cost = [&](double interval) {
    const double steps = interval / running.pace;
    const double full = std::max(steps, to_seconds(uploads.full));
    const double delta = std::max(steps, to_seconds(uploads.delta));
    const double cycle =
        to_seconds(rules.stall) + (full + (rules.full_every - 1) * delta) / rules.full_every;
    const double exposure = rollbacks_per_second * cycle;
    // Each rollback also has to get through the restore, of which only the deltas vary.
    const double restore =
        rules.checkpoint_bytes > 0 && running.seconds > 0
            ? to_seconds(uploads.delta) * mean_deltas(running.seconds / cycle, rules.full_every)
            : 0;
    return exposure + std::log(-std::expm1(-exposure) / interval) + rollbacks_per_second * restore;
  };
  const double step = to_seconds(rules.step);
  const double most = to_seconds(rules.in_whole_steps(longest));
  const double best =
      std::exp(argument_of_minimum([&](double logarithm) { return log_cost(std::exp(logarithm)); },
                                   std::log(step), std::log(most)));
  const Duration above =
      std::min(rules.in_whole_steps(from_seconds(best)), rules.in_whole_steps(longest));
  const Duration below = std::max(above - rules.step, rules.step);
  return log_cost(to_seconds(below)) < log_cost(to_seconds(above)) ? below : above;
}

void choose_intervals(Plan& plan, const Execution& execution) {
  if (std::none_of(plan.jobs.begin(), plan.jobs.end(), has_auto_interval)) return;
  const Duration duration = plan.scenario->duration;
  Plan pilot = plan;
  pilot.shortcuts = true;
  std::vector<Tally> tallies;
  if (const double events = expected_events(pilot); events > 0) {
    thin_out_uploads(pilot, events);
    tallies = run_replications(pilot, pilot_batch(events), execution);
  }
  std::vector<JobId> doubtful;
  for (const JobId id : pilot.jobs.ids()) {
    if (!has_auto_interval(pilot.jobs[id])) continue;
    TrainingRules& rules = pilot.jobs[id].training;
    if (tallies.empty()) {
      rules.interval = rules.in_whole_steps(duration);
      continue;
    }
    const JobTally& first = tallies.front().jobs[id];
    const Pilot seen = read_pilot(tallies, id, rules.step);
    rules.interval = best_interval(rules, {first.full_upload, first.delta_upload},
                                   seen.rollbacks_per_second, duration, seen.running);
    // A trainer that waits for rollouts anyway loses nothing by a stall.
    constexpr double often = 0.05;
    if (seen.starved_share > often || escapes_formula(pilot, pilot.jobs[id]))
      doubtful.push_back(id);
  }
  if (!doubtful.empty()) {
    double events = expected_events(pilot);
    for (const JobPlan& job : pilot.jobs) events += uploads_as_events(pilot, job);
    search_intervals(pilot, doubtful, pilot_batch(events), execution);
  }
  for (const JobId id : plan.jobs.ids())
    plan.jobs[id].training.interval = pilot.jobs[id].training.interval;
}

}  // namespace racksim

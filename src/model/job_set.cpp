#include "model/job_set.hpp"

#include <algorithm>
#include <utility>

#include "model/jobs/rl/rl_job.hpp"
#include "model/jobs/serving/serving_job.hpp"

namespace racksim {
namespace {

std::unique_ptr<Workload> workload_for(const Surroundings& around) {
  if (around.job.serving) return std::make_unique<ServingJob>(around);
  if (around.job.rl) return std::make_unique<RlJob>(around);
  return std::make_unique<TrainingJob>(around);
}

}  // namespace

JobSet::JobSet(const Plan& plan, const Random& random, Fleet& fleet, Traffic& traffic,
               Facility* facility, Observer observer)
    : plan_(plan),
      fleet_(fleet),
      traffic_(traffic),
      facility_(facility),
      observer_(observer),
      causes_(plan.jobs.size(), CauseTallies(plan.faults.causes.size())),
      tallies_(plan.jobs.size()) {
  for (const JobId id : plan.jobs.ids()) {
    all_.add(workload_for({plan, plan.jobs[id], random, fleet, fleet.hidden(), traffic, facility,
                           causes_[id], observer}));
    if (plan.jobs[id].is_awaited()) ++awaited_;
  }
  for (const Holding& holding : plan.layout.holdings) {
    if (running_.empty() || running_.back().id != holding.job)
      running_.push_back({holding.job, all_[holding.job].get()});
  }
  for (Running& job : running_) {
    for (const HolderId holder : plan.layout.holdings.ids()) {
      if (plan.layout.holdings[holder].job == job.id) job.holders |= bit_of(holder);
    }
    // Under power limits, one job's pace also changes the others' caps.
    job.follows_all_traffic = facility != nullptr || !plan.jobs[job.id].uploads_meet_others;
  }
}

void JobSet::start() {
  for (const Running& job : running_) job.work->start();
  follow_each_other(time_zero);
}

void JobSet::finish(Instant now, Tally& tally) {
  settle(now);
  for (const Running& job : running_) close_books(job, now);
  for (const JobId id : all_.ids()) {
    tallies_[id].holding = fleet_.books_of(id);
    tallies_[id].done = all_[id]->finished();
    tally.work += tallies_[id];
    for (const CauseId cause : tally.causes.ids()) tally.causes[cause] += causes_[id][cause];
  }
  tally.jobs = tallies_;
  if (plan_.jobs.size() > 1) tally.causes_by_job = causes_;
}

void JobSet::close_books(const Running& job, Instant now) {
  tallies_[job.id] = job.work->finish(now);
  tallies_[job.id].elapsed = now - time_zero;
}

void JobSet::settle(Instant now) {
  for (const Running& job : running_) job.work->settle(now);
}

void JobSet::sample(Instant now) {
  settle(now);
  for (const Running& job : running_) {
    if (const auto sample = job.work->sample(now))
      observer_.about(plan_.jobs[job.id].holder).note(now, *sample);
  }
}

void JobSet::act(Instant now) {
  if (retire_finished(now)) return;
  const auto is_due = [&](const Running& job) { return job.work->due() == now; };
  std::find_if(running_.begin(), running_.end(), is_due)->work->act(now);
  follow_each_other(now);
}

void JobSet::follow_traffic(Instant now) {
  if (retire_finished(now)) return;
  const std::optional<Transfer> done = traffic_.advance(now);
  done ? all_[plan_.layout.holdings[done->tag.owner].job]->take_delivery(*done, now)
       : pass_on_traffic(now);
  follow_each_other(now);
}

void JobSet::review(Instant now) {
  traffic_seen_ = traffic_.changes();
  for (const Running& job : running_) job.work->review(now);
  follow_each_other(now);
}

// Uploads that meet others are transfers throughout, so their job notices the traffic only in the
// times of its exchange.
void JobSet::pass_on_traffic(Instant now) {
  traffic_seen_ = traffic_.changes();
  const ExchangeSet retimed = traffic_.take_retimed();
  for (const Running& job : running_) {
    if (job.follows_all_traffic || (job.holders & retimed) != 0) job.work->review(now);
  }
  follow_each_other(now);
}

// One job's transfers change the others' rates.
void JobSet::follow_each_other(Instant now) {
  if (all_.size() > 1 && traffic_seen_ != traffic_.changes()) pass_on_traffic(now);
}

// A job finishes only at a deadline of its own, which is therefore where this is asked.
bool JobSet::retire_finished(Instant now) {
  for (const Running& job : running_) {
    if (job.work->due() == now) job.work->settle(now);
  }
  const auto is_done = [](const Running& job) { return job.work->finished(); };
  if (std::none_of(running_.begin(), running_.end(), is_done)) return false;
  settle(now);
  std::vector<JobId> done;
  for (const Running& job : running_) {
    if (!is_done(job)) continue;
    done.push_back(job.id);
    close_books(job, now);
    observer_.about(plan_.jobs[job.id].holder).note(now, observed::JobDone{});
    --awaited_;
  }
  std::erase_if(running_, is_done);
  if (finished()) return true;
  for (const HolderId holder : plan_.layout.holdings.ids()) {
    if (facility_ != nullptr && all_[plan_.layout.holdings[holder].job]->finished())
      facility_->disconnect(holder, now);
  }
  for (const JobId id : done) react(fleet_.release(id, now), now);
  review(now);
  return true;
}

template <class Holds>
bool JobSet::any_impact(const FleetChange& change, JobId id, Holds holds) const {
  const JobPlan& job = plan_.jobs[id];
  return holds(change.impacts[job.holder]) || (job.workers && holds(change.impacts[*job.workers]));
}

bool JobSet::count_strikes(const FleetChange& change) {
  bool any = false;
  for (const Running& job : running_) {
    // A fault that reaches both the trainer and its workers counts once.
    const Fault* counted = nullptr;
    const auto count = [&](const Impact& impact) {
      if (!impact.struck()) return;
      CauseTally& tally = causes_[job.id][impact.fault->cause];
      tally.faults += impact.planned_evictions;  // These are no events of their own.
      if (std::exchange(counted, impact.fault) == impact.fault) return;
      ++tally.strikes;
      if (impact.fault->course == Course::evicted) ++tally.evictions;
      any = true;
    };
    const JobPlan& plan = plan_.jobs[job.id];
    count(change.impacts[plan.holder]);
    if (plan.workers) count(change.impacts[*plan.workers]);
  }
  return any;
}

void JobSet::react(const FleetChange& change, Instant now) {
  if (change.network.bag) {
    for (const Running& job : running_) job.work->expect_bag_change(now);
  }
  if (change.network.any()) traffic_.follow(change.network, now);
  for (const Running& job : running_) {
    if (any_impact(change, job.id, [](const Impact& impact) { return impact.any(); }))
      job.work->react(change.impacts, now);
  }
  follow_each_other(now);
}

}  // namespace racksim

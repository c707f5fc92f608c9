#include "model/job_set.hpp"

#include <algorithm>
#include <utility>

#include "model/jobs/learners/learner_job.hpp"
#include "model/jobs/rl/rl_job.hpp"
#include "model/jobs/serving/serving_job.hpp"

namespace racksim {
namespace {

std::unique_ptr<Trainer> trainer_for(const Surroundings& around) {
  if (around.job.syncer) return std::make_unique<LearnerJob>(around);
  return std::make_unique<TrainingJob>(around);
}

std::unique_ptr<Workload> workload_for(const Surroundings& around) {
  if (around.job.serving) return std::make_unique<ServingJob>(around);
  if (around.job.rl) return std::make_unique<RlJob>(around, trainer_for(around));
  return trainer_for(around);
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
      ledgers_(plan.layout.holdings.size()),
      tallies_(plan.jobs.size()) {
  for (const JobId id : plan.jobs.ids()) {
    all_.add(workload_for({plan, plan.jobs[id], random, fleet, fleet.hidden(), fleet.degraded(),
                           traffic, facility, causes_[id], ledgers_, observer}));
    has_several_senders_ = has_several_senders_ || number(id) > 0 || plan.jobs[id].syncer;
    if (plan.jobs[id].is_awaited()) ++awaited_;
  }
  for (const Holding& holding : plan.layout.holdings) {
    if (running_.empty() || running_.back().id != holding.job)
      running_.push_back({holding.job, all_[holding.job].get()});
  }
  for (Running& job : running_) {
    const JobPlan& own = plan.jobs[job.id];
    for (const HolderId holder : own.holders()) job.holders |= bit_of(holder);
    job.has_work = own.training.work.has_value();
    // Under power limits, one job's pace also changes the others' caps.
    job.follows_all_traffic = facility != nullptr || !own.uploads_meet_others;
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
  for (const HolderId holder : ledgers_.ids()) {
    const Holding& holding = plan_.layout.holdings[holder];
    tally.ledgers.add(holding.independent ? tallies_[holding.job].workers() : ledgers_[holder]);
  }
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
    if (job.follows_all_traffic || (job.holders & retimed) != 0)
      job.work->follow_traffic(retimed, now);
  }
  follow_each_other(now);
}

// One job's transfers change the others' rates.
void JobSet::follow_each_other(Instant now) {
  if (has_several_senders_ && traffic_seen_ != traffic_.changes()) pass_on_traffic(now);
}

// A job finishes only at a deadline of its own, which is therefore where this is asked.
bool JobSet::retire_finished(Instant now) {
  for (const Running& job : running_) {
    if (job.has_work && job.work->due() == now) job.work->settle(now);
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

bool JobSet::is_concerned(const Running& job, const FleetChange& change) {
  for (const HolderId holder : IdsIn<HolderId>{job.holders & change.impacts.concerned()}) {
    if (change.impacts[holder].any()) return true;
  }
  return false;
}

bool JobSet::count_strikes(const FleetChange& change) {
  bool any = false;
  for (const Running& job : running_) {
    // A fault that reaches several learners, or the workers too, counts once.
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
    for (const HolderId holder : IdsIn<HolderId>{job.holders & change.impacts.concerned()})
      count(change.impacts[holder]);
  }
  return any;
}

void JobSet::react(const FleetChange& change, Instant now) {
  if (change.network.bag) {
    for (const Running& job : running_) job.work->expect_bag_change(now);
  }
  if (change.network.any()) traffic_.follow(change.network, now);
  for (const Running& job : running_) {
    if (is_concerned(job, change)) job.work->react(change.impacts, now);
  }
  follow_each_other(now);
}

}  // namespace racksim

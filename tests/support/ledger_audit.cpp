#include "support/ledger_audit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/events/event_log.hpp"
#include "report/events/log_reader.hpp"
#include "results/figures.hpp"
#include "results/measure.hpp"

namespace racksim::testing {
namespace {

// One holder's part of a replication.
struct Share {
  const Holding& holding;
  const JobPlan& job;
  const TrainingRules& rules;
  const JobTally& tally;
  const Ledger& ledger;
  bool has_other_slowdown;                // Hidden faults or power caps may slow it.
  std::vector<Observation> observations;  // Its own, and one for its end.

  Share(const Plan& plan, const Replication& run, HolderId holder)
      : holding(plan.layout.holdings[holder]),
        job(plan.jobs[holding.job]),
        rules(plan.training_of(holder)),
        tally(run.tally.jobs[holding.job]),
        ledger(run.tally.ledgers[holder]),
        has_other_slowdown(plan.power || plan.faults.warm_up > no_time ||
                           !only<observed::Onset>(run.observations).empty()) {
    std::copy_if(run.observations.begin(), run.observations.end(), std::back_inserter(observations),
                 [&](const Observation& seen) { return seen.holder == holder; });
    observations.push_back({time_zero + tally.elapsed, observed::End{}});
  }

  // The sum of `weight` over the places that are open, and over the job's time.
  template <class Weight>
  GpuTime time_in_places(Weight weight) const {
    GpuTime sum = 0;
    for (const PlaceId id : holding.places.ids()) {
      const Duration open = time_zero + tally.elapsed - holding.places[id].opens;
      sum += gpu_time(weight(id), std::max(no_time, open));
    }
    return sum;
  }
};

void expect_no_negative_time(const Ledger& ledger) {
  for (std::size_t index = 0; index < bucket_count; ++index) {
    EXPECT_GE(ticks(ledger[static_cast<Bucket>(index)]), 0) << ledger_figures()[index].name;
  }
}

using ReadJobs = std::map<std::string, ReadJob>;

void expect_causes_add_up(const Subject& subject, const ReadJobs& read) {
  GpuTime lost = 0;
  std::int64_t interruptions = 0;
  for (const CauseId id : subject.causes().ids()) {
    const CauseTally& cause = subject.causes()[id];
    EXPECT_GE(ticks(cause.lost), 0);
    EXPECT_LE(cause.strikes, subject.tally.causes[id].faults * subject.jobs().size());
    EXPECT_LE(cause.interruptions, cause.strikes);
    lost += cause.lost;
    interruptions += cause.interruptions;
  }
  // Slowdown has no cause where transfers make it, nor has a stop by the calendar.
  const WorkTally& work = subject.work();
  const Ledger& ledger = work.ledger;
  const GpuTime at_most = ledger.total() - ledger[Bucket::productive] - ledger[Bucket::checkpoint];
  // Of the time for checkpoints, only the waits for uploads can have one.
  double waits = 0;
  for (const JobId id : subject.jobs()) {
    const ReadJob& job = read.at(subject.plan.jobs[id].given->name);
    if (job.upload_waits > 0) waits += 1e6 * (job.upload_waits + job.rounding);
  }
  EXPECT_LE(ticks(lost), ticks(at_most) + std::min(waits, ticks(ledger[Bucket::checkpoint])));
  EXPECT_GE(ticks(lost), ticks(at_most - ledger[Bucket::slowdown] - ledger[Bucket::maintenance]));
  EXPECT_EQ(interruptions, work.job_restarts + work.replica_recoveries);
}

void expect_trainer_adds_up(const Share& share) {
  expect_no_negative_time(share.ledger);
  EXPECT_EQ(ticks(share.ledger.total()),
            ticks(share.time_in_places([&](PlaceId id) { return share.rules.place_weights[id]; })));
}

// Of one job, with all of its learners.
void expect_training_adds_up(const Subject& subject) {
  const Plan& plan = subject.plan;
  const JobPlan& job = plan.jobs[subject.job.value()];
  const JobTally& tally = subject.tally.jobs[subject.job.value()];
  const TrainingRules& rules = job.training;
  GpuTime for_hardware = tally.trainer[Bucket::waiting];
  for (const CauseId cause : {plan.power ? plan.power->ramp_cause : no_id<CauseId>,
                              job.trainers().front().training.quorum_cause})
    for_hardware -= cause == no_id<CauseId> ? 0 : subject.causes()[cause].lost;
  EXPECT_LE(ticks(for_hardware), ticks(gpu_time(rules.gpus, tally.holding.short_of_hardware)));
  const auto keeps_usual_speed = [&](const JobPlan& trainer) {
    const TrainingRules& own = trainer.training;
    return own.later_eras.empty() && !crosses_bag(own.exchange) && own.step == rules.step;
  };
  if (std::ranges::all_of(job.trainers(), keeps_usual_speed)) {
    EXPECT_EQ(ticks(tally.output), ticks(tally.trainer[Bucket::productive]));
  }
  if (!tally.done) return;
  // The last microsecond may train more than was left, and learners may differ in speed.
  const GpuTime surplus = tally.output - rules.work.value();
  EXPECT_TRUE(surplus >= 0 && surplus < rules.gpus * (job.syncer ? 4 : 1))
      << "it ends with its work";
}

struct JobSize {
  int weight = 0;
  int replicas = 0;
};

JobSize size_at(const Share& share, Instant time) {
  int weight = 0;
  std::set<ReplicaId> replicas;
  for (const PlaceId id : share.holding.places.ids()) {
    const Place& place = share.holding.places[id];
    if (place.opens > time) continue;
    weight += share.rules.place_weights[id];
    for (const ReplicaId replica : share.holding.replicas_of(place.ranks)) replicas.insert(replica);
  }
  return {weight, static_cast<int>(replicas.size())};
}

// The reader of the log takes each `rate` on trust, as it does not know what a replica weighs.
void expect_rates_follow_replicas(const Share& share) {
  const TrainingRules& rules = share.rules;
  Instant now = time_zero;
  Activity activity = Activity::training;
  std::set<ReplicaId> out;
  int live_gpus = rules.gpus;
  for (const Observation& seen : share.observations) {
    if (activity == Activity::training && seen.at > now) {
      JobSize size = size_at(share, now);
      for (const ReplicaId replica : out) size.weight -= rules.replica_weights[replica];
      EXPECT_EQ(live_gpus, size.weight);
      EXPECT_GE(size.replicas - std::ssize(out),
                std::min(size.replicas, rules.least_replicas.of(size.replicas)));
    }
    now = seen.at;
    if (const auto* const event = seen.as<observed::Rate>()) live_gpus = event->live_gpus;
    if (const auto* const event = seen.as<observed::NewActivity>()) activity = event->activity;
    if (const auto* const event = seen.as<observed::ReplicaOut>()) out.insert(event->replica);
    if (const auto* const event = seen.as<observed::ReplicaBack>()) out.erase(event->replica);
  }
}

// What the overhead and the weakest domains of the live replicas leave of the pace.
double pace_with(const Share& share, const std::map<PlaceId, int>& degraded,
                 const std::set<ReplicaId>& out, int live_gpus) {
  const Recovery& recovery = share.job.given->recovery;
  std::map<ReplicaId, double> lacking;
  for (const auto& [id, gpus] : degraded) {
    const Span ranks = share.holding.places[id].ranks;
    double& most = lacking[ReplicaId{share.holding.replicas_of(ranks).first}];
    most = std::max(most, 1 - (1 + recovery.degrade.value().boost) * gpus / ranks.count);
  }
  double lost = 0;
  for (const auto& [replica, part] : lacking)
    lost += out.contains(replica) ? 0 : part * share.rules.replica_weights[replica];
  return (1 - recovery.overhead) * (1 - lost / live_gpus);
}

void expect_pace_follows_degraded_domains(const Share& share) {
  const bool is_all = !share.rules.exchange && !share.job.rl && !share.has_other_slowdown;
  Instant now = time_zero;
  Activity activity = Activity::training;
  observed::Rate rate{share.rules.gpus, share.rules.gpus};
  std::set<ReplicaId> out;
  std::map<PlaceId, int> degraded;
  for (const Observation& seen : share.observations) {
    if (activity == Activity::training && seen.at > now) {
      const double expected = pace_with(share, degraded, out, rate.live_gpus);
      ASSERT_LE(rate.pace, expected + 1e-9);
      ASSERT_TRUE(!is_all || rate.pace > expected - 1e-9) << rate.pace << " for " << expected;
    }
    now = seen.at;
    if (const auto* const event = seen.as<observed::Rate>()) rate = *event;
    if (const auto* const event = seen.as<observed::NewActivity>()) activity = event->activity;
    if (const auto* const event = seen.as<observed::ReplicaOut>()) out.insert(event->replica);
    if (const auto* const event = seen.as<observed::ReplicaBack>()) out.erase(event->replica);
    if (const auto* const event = seen.as<observed::DomainLeft>()) degraded.erase(event->place);
    if (const auto* const event = seen.as<observed::Degraded>())
      degraded[event->place] = event->gpus;
  }
}

// Learners train while a quorum of them is up, and wait for it only while it is not.
void expect_uptime_and_quorum(const Plan& plan, const Replication& run, JobId id) {
  const JobPlan& job = plan.jobs[id];
  const Instant end = time_zero + run.tally.jobs[id].elapsed;
  std::map<HolderId, Activity> activities;
  const auto count = [&](const std::set<Activity>& any) {
    return std::ranges::count_if(activities,
                                 [&](const auto& each) { return any.contains(each.second); });
  };
  Instant now = time_zero;
  Duration uptime{};
  for (const Observation& seen : run.observations) {
    if (seen.holder != no_id<HolderId> && plan.layout.holdings[seen.holder].job != id) continue;
    if (seen.is<observed::Repeat>()) return;
    if (const Instant until = std::min(seen.at, end); until > now) {
      const auto training = count({Activity::training});
      const auto waiting = count({Activity::quorum_wait});
      const bool has_quorum =
          training + waiting + count({Activity::maintenance, Activity::ramp, Activity::growth}) >=
          (job.syncer ? job.syncer->quorum : 1);
      ASSERT_EQ(has_quorum ? waiting : training, 0);
      uptime += training > 0 ? until - now : no_time;
      now = until;
    }
    if (const auto* const next = seen.as<observed::NewActivity>())
      activities[seen.holder] = next->activity;
  }
  EXPECT_EQ(uptime.count(), run.tally.jobs[id].uptime.count());
}

void expect_workers_add_up(const Share& share) {
  const Ledger& ledger = share.ledger;
  expect_no_negative_time(ledger);
  EXPECT_EQ(ticks(ledger.total()), ticks(gpu_time(share.holding.gpus, share.tally.elapsed)));
}

ReadJobs read_log_of(const Plan& plan, const Replication& run) {
  std::string log;
  for (const Observation& seen : run.observations) {
    // The most frequent lines that no ledger needs, which would only slow the tests.
    if (!seen.is<observed::Draw>() && !seen.is<observed::Backup>()) log += event_line(seen, plan);
  }
  return read_event_log(log);
}

void expect_log_gives_ledgers(const Plan& plan, const Replication& run, const ReadJobs& jobs) {
  for (const JobId id : plan.jobs.ids()) {
    const ReadJob& job = jobs.at(plan.jobs[id].given->name);
    for (std::size_t index = 0; index < bucket_count; ++index) {
      const std::string bucket(ledger_figures()[index].name);
      EXPECT_NEAR(job.in(bucket),
                  ticks(run.tally.jobs[id].ledger[static_cast<Bucket>(index)]) / 1e6, job.rounding)
          << bucket << " of job " << number(id);
    }
  }
}

void expect_run_ends_with_its_jobs(const Plan& plan, const Tally& tally) {
  Duration last{};
  Ledger all;
  for (const JobId id : plan.jobs.ids()) {
    const JobTally& job = tally.jobs[id];
    EXPECT_TRUE(job.done || job.elapsed == tally.elapsed);
    if (plan.jobs[id].is_awaited())
      last = std::max(last, job.done ? job.elapsed : plan.scenario->duration);
    all += job.ledger;
  }
  EXPECT_EQ(tally.elapsed.count(), last.count());
  expect_near(all, tally.work.ledger, 0);
}

}  // namespace

Bucket bucket_of(Activity activity) {
  switch (activity) {
    case Activity::training:
      return Bucket::productive;
    case Activity::detect:
      return Bucket::detect;
    case Activity::waiting:
    case Activity::ramp:
    case Activity::quorum_wait:
      return Bucket::waiting;
    case Activity::replica_stall:
    case Activity::growth:
    case Activity::restart:
    case Activity::restore:
      return Bucket::restart;
    case Activity::maintenance:
      return Bucket::maintenance;
    default:
      return Bucket::checkpoint;
  }
}

void expect_near(const Ledger& left, const Ledger& right, GpuTime slack) {
  for (std::size_t index = 0; index < bucket_count; ++index) {
    const auto bucket = static_cast<Bucket>(index);
    EXPECT_NEAR(ticks(left[bucket]), ticks(right[bucket]), ticks(slack))
        << ledger_figures()[index].name;
  }
}

void audit_ledgers(const Plan& plan, const Replication& run) {
  expect_run_ends_with_its_jobs(plan, run.tally);
  const ReadJobs read = read_log_of(plan, run);
  expect_log_gives_ledgers(plan, run, read);
  expect_causes_add_up({plan, run.tally, {}}, read);
  Table<JobId, GpuTime> wanted(plan.jobs.size());
  for (const HolderId holder : plan.layout.holdings.ids()) {
    SCOPED_TRACE("holder " + std::to_string(number(holder)));
    const Share share(plan, run, holder);
    wanted[share.holding.job] +=
        share.time_in_places([&](PlaceId id) { return share.holding.places[id].ranks.count; });
    if (share.holding.independent) {
      expect_workers_add_up(share);
    } else {
      expect_trainer_adds_up(share);
      expect_rates_follow_replicas(share);
      expect_pace_follows_degraded_domains(share);
    }
  }
  for (const JobId job : plan.jobs.ids()) {
    SCOPED_TRACE("job " + std::to_string(number(job)));
    expect_causes_add_up({plan, run.tally, job}, read);
    if (plan.jobs[job].trains()) expect_training_adds_up({plan, run.tally, job});
    if (plan.jobs[job].trains()) expect_uptime_and_quorum(plan, run, job);
    EXPECT_EQ(ticks(run.tally.jobs[job].holding.wanted), ticks(wanted[job]));
  }
}

}  // namespace racksim::testing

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
  const JobTally& tally;
  std::vector<Observation> observations;  // Its own, and one for its end.

  Share(const Plan& plan, const Replication& run, HolderId holder)
      : holding(plan.layout.holdings[holder]),
        job(plan.jobs[holding.job]),
        tally(run.tally.jobs[holding.job]) {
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

void expect_trainer_adds_up(const Plan& plan, const Share& share, const CauseTallies& causes) {
  const TrainingRules& rules = share.job.training;
  const Ledger& ledger = share.tally.trainer;
  expect_no_negative_time(ledger);
  EXPECT_EQ(ticks(ledger.total()),
            ticks(share.time_in_places([&](PlaceId id) { return rules.place_weights[id]; })));
  const bool ramps = plan.power && plan.power->ramp_cause != no_id<CauseId>;
  EXPECT_LE(ticks(ledger[Bucket::waiting] - (ramps ? causes[plan.power->ramp_cause].lost : 0)),
            ticks(gpu_time(rules.gpus, share.tally.holding.short_of_hardware)));
  if (rules.later_eras.empty() && !crosses_bag(rules.exchange)) {
    EXPECT_EQ(ticks(share.tally.output), ticks(ledger[Bucket::productive]));
  }
  if (!share.tally.done) return;
  // The last microsecond may train more than was left.
  const GpuTime surplus = share.tally.output - rules.work.value();
  EXPECT_TRUE(surplus >= 0 && surplus < rules.gpus) << "it ends with its work";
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
    weight += share.job.training.place_weights[id];
    for (const ReplicaId replica : share.holding.replicas_of(place.ranks)) replicas.insert(replica);
  }
  return {weight, static_cast<int>(replicas.size())};
}

// The reader of the log takes each `rate` on trust, as it does not know what a replica weighs.
void expect_rates_follow_replicas(const Share& share) {
  const TrainingRules& rules = share.job.training;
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

void expect_workers_add_up(const Share& share) {
  const Ledger ledger = share.tally.workers();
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
      return Bucket::waiting;
    case Activity::replica_stall:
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
      expect_trainer_adds_up(plan, share, Subject{plan, run.tally, share.holding.job}.causes());
      expect_rates_follow_replicas(share);
    }
  }
  for (const JobId job : plan.jobs.ids()) {
    SCOPED_TRACE("job " + std::to_string(number(job)));
    expect_causes_add_up({plan, run.tally, job}, read);
    EXPECT_EQ(ticks(run.tally.jobs[job].holding.wanted), ticks(wanted[job]));
  }
}

}  // namespace racksim::testing

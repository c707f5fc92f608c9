#include "run/history.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "run/replications.hpp"

namespace racksim {
namespace {

class Historian {
 public:
  Historian(const Plan& plan, History& history)
      : plan_(plan), history_(history), awaits_restart_(plan.layout.holdings.size()) {}

  void note(const Observation& seen) {
    if (seen.as<observed::PartEvent>() != nullptr || seen.is<observed::Eviction>())
      by_last_fault_.clear();
    if (const auto* const spares = seen.as<observed::Spares>())
      history_.spares.change_to(spares->free_domains, seen.at);
    if (const auto* const draw = seen.as<observed::Draw>()) {
      history_.mean_watts.change_to(draw->mean_watts, seen.at);
      history_.peak_watts.change_to(draw->peak_watts, seen.at);
    }
    if (seen.holder != no_id<HolderId>) note_of_job(seen, plan_.layout.holdings[seen.holder].job);
  }

 private:
  struct Stop {
    int interval = 0;
    bool is_restart = false;
  };

  void note_of_job(const Observation& seen, JobId id) {
    JobHistory& job = history_.jobs[id];
    const auto* const next = seen.as<observed::NewActivity>();
    if (const auto* const sample = seen.as<observed::Sample>()) {
      job.work.push_back(sample->kept_gpu_hours);
      job.queue.change_to(sample->queued_batches, seen.at);
    } else if (const auto* const workers = seen.as<observed::Workers>()) {
      job.workers_up.change_to(workers->stopped ? 0 : workers->up, seen.at);
    } else if (seen.is<observed::Interruption>()) {
      awaits_restart_[seen.holder] = count_interruption(seen, id);
    } else if (const auto stop = awaits_restart_[seen.holder];
               stop && seen.is<observed::JobRestart>()) {
      if (!std::exchange(stop->is_restart, true)) ++history_.job_restarts[stop->interval];
    } else if (next != nullptr && next->activity != Activity::detect &&
               next->activity != Activity::replica_stall) {
      awaits_restart_[seen.holder].reset();
    }
  }

  // One fault can stop several learners.
  std::shared_ptr<Stop> count_interruption(const Observation& seen, JobId id) {
    std::shared_ptr<Stop>& stop = by_last_fault_[{id, seen.cause()}];
    if (stop) return stop;
    const double share = to_seconds(seen.at - time_zero) / to_seconds(history_.length);
    stop = std::make_shared<Stop>(Stop{std::min(
        static_cast<int>(share * History::counting_intervals), History::counting_intervals - 1)});
    ++history_.interruptions[stop->interval];
    return stop;
  }

  const Plan& plan_;
  History& history_;
  // An interruption that may still turn into a restart.
  Table<HolderId, std::shared_ptr<Stop>> awaits_restart_;
  std::map<std::pair<JobId, CauseId>, std::shared_ptr<Stop>> by_last_fault_;
};

}  // namespace

Profile::Profile(Duration length, int intervals)
    : length_(length),
      means_(intervals),
      lows_(intervals, HUGE_VAL),
      highs_(intervals, -HUGE_VAL) {}

Instant Profile::edge(std::size_t index) const {
  return time_zero +
         Duration{static_cast<std::int64_t>(GpuTime{length_.count()} * index / means_.size())};
}

void Profile::change_to(double value, Instant now) {
  while (interval_ < means_.size()) {
    const Instant ends = edge(interval_ + 1);
    const Instant until = std::min(now, ends);
    const Duration whole = ends - edge(interval_);
    if (until > since_ || whole == no_time) {
      means_[interval_] +=
          whole == no_time ? value_ : value_ * to_seconds(until - since_) / to_seconds(whole);
      lows_[interval_] = std::min(lows_[interval_], value_);
      highs_[interval_] = std::max(highs_[interval_], value_);
    }
    since_ = until;
    if (now < ends) break;
    ++interval_;
  }
  value_ = value;
}

History history_of(const Result& result, int replication) {
  const Tally& tally = result.tallies.at(replication);
  const Profile empty(tally.elapsed, History::intervals);
  const std::vector<double> counts(History::counting_intervals);
  History history{
      replication, tally.elapsed, Table<JobId, JobHistory>(tally.jobs.size(), {{}, empty, empty}),
      counts,      counts,        empty,
      empty,       empty};
  Historian historian(*result.plan, history);
  const auto number = static_cast<std::uint64_t>(replication);
  run_replications(*result.plan, {static_cast<std::uint64_t>(result.scenario().seed), number, 1},
                   {.listener = [&](const Observation& seen) { historian.note(seen); },
                    .listened_replication = number,
                    .sample_every = std::max(one_tick, tally.elapsed / History::intervals)});
  for (Profile* profile : {&history.spares, &history.mean_watts, &history.peak_watts})
    profile->close();
  for (const JobId id : history.jobs.ids()) {
    JobHistory& job = history.jobs[id];
    job.workers_up.close();
    job.queue.close();
    // A job that is done stays at its total.
    const double total = to_gpu_hours(tally.jobs[id].trainer[Bucket::productive]);
    job.work.resize(History::intervals + 1, total);
    job.work.back() = total;
  }
  return history;
}

}  // namespace racksim

#include "model/jobs/learners/learner_job.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

namespace racksim {

LearnerJob::LearnerJob(const Surroundings& around)
    : end_(time_zero + around.plan.scenario->duration),
      plan_(around.job),
      traffic_(around.traffic),
      syncer_(plan_, traffic_),
      timers_(around.plan.layout.holdings.size()) {
  learners_.reserve(plan_.learners.size());
  for (const JobPlan& own : plan_.learners) {
    learners_.push_back({std::make_unique<TrainingJob>(around.for_learner(own)), own.holder,
                         to_seconds(plan_.training.step) / to_seconds(own.training.step)});
    all_ |= bit_of(own.holder);
  }
}

void LearnerJob::start() {
  for (Learner& learner : learners_) reach(learner, time_zero).start();
  follow_storage(time_zero);
  plan_ahead(time_zero);
}

JobTally LearnerJob::finish(Instant now) {
  JobTally tally;
  for (Learner& learner : learners_) {
    const JobTally own = reach(learner, now).finish(now);
    tally += own;
    tally.output += part_of(own.output, learner.speed);
  }
  syncer_.cancel_transfer(now);
  tally.trainer = tally.ledger;
  tally.storage_rollbacks = checkpoints_read_;
  tally.full_upload = tally.delta_upload = plan_.syncer.value().upload;
  tally.uptime = uptime_ + (is_training() ? now - now_ : no_time);
  return tally;
}

// A learner is left alone between its own events, so it is asked only now what the syncer's
// checkpoints since then hold of it.
TrainingJob& LearnerJob::reach(Learner& learner, Instant now) {
  TrainingJob& job = *learner.job;
  reached_ |= bit_of(learner.holder);
  syncer_.advance(now);
  // A corruption may have taken the learner back further since.
  for (Saved* saved : {&learner.durable, &learner.newest}) {
    if (saved->sync.position > job.progress().durable().position)
      saved->sync = job.progress().durable();
  }
  if (learner.durable.taken == syncer_.durable() && learner.newest.taken == syncer_.newest())
    return job;
  const auto saved_at = [&](Instant taken) {
    if (learner.durable.taken == taken) return learner.durable;
    if (learner.newest.taken == taken) return learner.newest;
    job.settle(taken);
    return Saved{taken, job.progress().durable()};
  };
  const Saved durable = saved_at(syncer_.durable());
  learner.newest = saved_at(syncer_.newest());
  learner.durable = durable;
  return job;
}

void LearnerJob::settle(Instant now) {
  if (finished_) return;
  for (Learner& learner : learners_) reach(learner, now).settle(now);
  finished_ = plan_.training.work && sound_output() >= *plan_.training.work;
}

std::optional<observed::Sample> LearnerJob::sample(Instant now) const {
  observed::Sample sum;
  for (const Learner& learner : learners_)
    sum.kept_gpu_hours += learner.job->sample(now).value().kept_gpu_hours;
  return sum;
}

void LearnerJob::act(Instant now) {
  if (syncer_.due() == now) {
    syncer_.act(now);
  } else if (timers_.next() == now) {
    Learner& learner = learner_of(timers_.first());
    TrainingJob& job = reach(learner, now);
    const bool had_state = !job.has_lost_state();
    learner.spoils_syncer == now ? spoil_syncer(learner, now) : job.act(now);
    if (had_state && job.has_lost_state()) follow_losses(bit_of(learner.holder), never, now);
  }
  plan_ahead(now);
}

// All learners take in the syncer's state, so all will go back to its last clean checkpoint.
void LearnerJob::spoil_syncer(const Learner& source, Instant now) {
  for (const auto& [key, work] : source.job->corruptions().by_key()) {
    if (!synced_corruptions_.try_emplace(key, SyncedCorruption{now, syncer_.newest()}).second)
      continue;
    for (Learner& learner : learners_) {
      TrainingJob& job = reach(learner, now);
      job.corruptions().take_from_syncer(key, work.cause, learner.newest.sync);
    }
  }
}

void LearnerJob::react(const Impacts& impacts, Instant now) {
  const NetworkChange& network = impacts.network();
  const std::uint64_t in_fabric =
      network.bag     ? all_
      : network.any() ? traffic_.lanes().building_shares().holders_in(network.fabric)
                      : 0;
  std::uint64_t interrupted = 0;
  std::uint64_t lost = 0;
  Instant clean = never;
  for (const HolderId holder : IdsIn<HolderId>{all_ & impacts.concerned()}) {
    const Impact& impact = impacts[holder];
    if (!impact.any_in_its_hardware() && (in_fabric & bit_of(holder)) == 0) continue;
    TrainingJob& job = reach(learner_of(holder), now);
    const std::int64_t interruptions = job.interruptions();
    job.react(impacts, now);
    if (job.interruptions() > interruptions) interrupted |= bit_of(holder);
    if (impact.struck() && job.has_lost_state()) lost |= bit_of(holder);
    if (!impact.corrupted) continue;
    if (const auto found = synced_corruptions_.extract(impact.fault->key))
      clean = found.mapped().clean;
  }
  if (std::popcount(interrupted) > 1) count_interruption_once(interrupted);
  if (lost != 0) follow_losses(lost, clean, now);
  if (network.bag) follow_storage(now);
  plan_ahead(now);
}

// An eviction beside a fault is an interruption of its own.
void LearnerJob::count_interruption_once(std::uint64_t interrupted) {
  std::map<CauseId, std::shared_ptr<bool>> is_restart;
  for (const Learner& learner : learners_) {
    if ((interrupted & bit_of(learner.holder)) == 0) continue;
    const auto [entry, is_first] =
        is_restart.try_emplace(learner.job->last_cause(), std::make_shared<bool>());
    learner.job->share_interruption(entry->second, is_first);
  }
}

// These learners have just lost their state. If the rest have no hardware either, the syncer's is
// gone with them. It comes back from its durable checkpoint, or from an earlier one that is
// `clean`.
void LearnerJob::follow_losses(std::uint64_t lost, Instant clean, Instant now) {
  const auto is_left = [&](const Learner& learner) {
    return (lost & bit_of(learner.holder)) == 0 && !learner.job->awaits_hardware();
  };
  if (std::ranges::any_of(learners_, is_left)) return;
  for (Learner& learner : learners_) reach(learner, now).lose_syncer(learner.durable.sync, now);
  std::erase_if(synced_corruptions_, [&](const auto& entry) {
    if (entry.second.since < std::min(clean, syncer_.durable())) return false;
    for (const Learner& learner : learners_) learner.job->corruptions().forget(entry.first);
    return true;
  });
  syncer_.begin_reading(now);
  if (!std::exchange(awaits_syncer_, true)) ++checkpoints_read_;
}

void LearnerJob::follow_storage(Instant now) {
  syncer_.advance(now);
  syncer_.follow_storage(traffic_.health().storage_is_up(), now);
}

void LearnerJob::take_delivery(const Transfer& done, Instant now) {
  done.tag.what == Syncer::transfer_tag
      ? syncer_.take_delivery(now)
      : reach(learner_of(done.tag.owner), now).take_delivery(done, now);
  plan_ahead(now);
}

void LearnerJob::follow_traffic(ExchangeSet retimed, Instant now) {
  if ((retimed & all_) == 0) return;
  for (const HolderId holder : IdsIn<HolderId>{retimed & all_})
    reach(learner_of(holder), now).review(now);
  plan_ahead(now);
}

void LearnerJob::take_stock() {
  const auto is_unsynced = [](const auto& entry) { return !entry.second.is_synced; };
  for (const HolderId holder : IdsIn<HolderId>{std::exchange(reached_, 0)}) {
    Learner& learner = learner_of(holder);
    const TrainingJob& job = *learner.job;
    training_ = with_bit(training_, holder, job.is_training());
    up_ = with_bit(up_, holder, job.is_up());
    const Instant sync = std::ranges::any_of(job.corruptions().by_key(), is_unsynced)
                             ? job.progress().next_checkpoint(end_)
                             : never;
    learner.spoils_syncer = sync == never ? never : std::max(now_, sync - one_tick);
    const Instant due = std::min(job.due(), learner.spoils_syncer);
    if (due != timers_.of(holder)) timers_.set(holder, due);
  }
}

void LearnerJob::follow_quorum(Instant now) {
  const bool is_met = std::popcount(up_) >= plan_.syncer.value().quorum;
  if (std::exchange(has_quorum_, is_met) == is_met) return;
  for (Learner& learner : learners_) reach(learner, now).set_quorum(is_met, now);
  take_stock();
}

void LearnerJob::plan_ahead(Instant now) {
  syncer_.advance(now);
  if (awaits_syncer_ && !syncer_.is_reading()) {
    awaits_syncer_ = false;
    for (Learner& learner : learners_) reach(learner, now).regain_syncer(now);
  }
  if (is_training()) uptime_ += now - now_;
  now_ = now;
  take_stock();
  if (plan_.syncer.value().quorum > 1) follow_quorum(now);
  due_ = std::min({plan_.training.work ? earliest_end(now) : never, syncer_.due(), timers_.next()});
}

// Corrupted work finishes no job.
GpuTime LearnerJob::sound_output() const {
  GpuTime sum = 0;
  for (const Learner& learner : learners_) {
    const CorruptedWork* const corrupted = learner.job->corruptions().earliest();
    sum += part_of(
        corrupted != nullptr ? corrupted->clean.output : learner.job->progress().odometer().output,
        learner.speed);
  }
  return sum;
}

// Steps are rounded to ticks, so it aims a little early and asks again until the work is done.
Instant LearnerJob::earliest_end(Instant now) {
  double rate = 0;
  double rounding = 0;
  for (Learner& learner : learners_) {
    TrainingJob& job = reach(learner, now);
    job.settle(now);
    if (!job.is_training() || job.corruptions().earliest() != nullptr) continue;
    rate += job.progress().output_rate() * learner.speed;
    rounding += 2.0 * plan_.training.gpus * learner.speed / static_cast<double>(learners_.size());
  }
  const GpuTime left = plan_.training.work.value() - sound_output();
  if (left <= 0) return now;
  if (rate == 0) return never;
  const double ticks = 0.99 * (static_cast<double>(left) - rounding) / rate - 1;
  return now + std::max(one_tick, from_seconds(ticks * to_seconds(one_tick)));
}

CauseId LearnerJob::idle_cause() const {
  return is_training() ? no_id<CauseId> : learners_.front().job->idle_cause();
}

// The steps of the job go by the learner that is nearest to its own full pace.
double LearnerJob::free_steps_per_second() const {
  double most = 0;
  for (const Learner& learner : learners_)
    most = std::max(most, learner.job->free_steps_per_second() / learner.speed);
  return most;
}

double LearnerJob::live_share() const {
  double batches = 0;
  for (const Learner& learner : learners_)
    batches += learner.job->free_steps_per_second() * learner.job->live_share();
  return batches == 0 ? 1
                      : batches / static_cast<double>(learners_.size()) / free_steps_per_second();
}

// All learners are held back alike.
void LearnerJob::feed(double steps_per_second) {
  const double share = steps_per_second / free_steps_per_second();
  for (Learner& learner : learners_) {
    const double own = learner.job->free_steps_per_second();
    learner.job->feed(steps_per_second == HUGE_VAL || own == 0 ? HUGE_VAL : share * own);
  }
  plan_ahead(now_);
}

GpuTime LearnerJob::output_lost_to(CauseId cause) const {
  GpuTime sum = 0;
  for (const Learner& learner : learners_)
    sum += part_of(learner.job->output_lost_to(cause), learner.speed);
  return sum;
}

}  // namespace racksim

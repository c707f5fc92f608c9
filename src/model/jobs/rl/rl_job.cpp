#include "model/jobs/rl/rl_job.hpp"

#include <utility>

namespace racksim {

RlJob::RlJob(const Surroundings& around, std::unique_ptr<Trainer> trainer)
    : around_(around),
      rules_(around.job.rl.value()),
      given_(around.job.given->rl.value()),
      trainer_(std::move(trainer)),
      workers_(around, {rules_.workers, given_.restart, rules_.weight_bytes, given_.rollout / 2}),
      queue_(rules_.capacity) {}

void RlJob::start() {
  trainer_->start();
  workers_.start();
  follow_network(no_id<CauseId>);
  review(time_zero);
}

JobTally RlJob::finish(Instant now) {
  JobTally tally = trainer_->finish(now);
  workers_.finish(now);
  around_.traffic.set_exchanging(rules_.workers, false, now);
  // The rollouts behind the steps that the trainer lost were made in vain.
  const TrainingRules& training = around_.job.training;
  const double behind_each =
      rules_.batch_seconds * given_.worker_gpus / (to_seconds(training.step) * training.gpus);
  for (const CauseId cause : around_.causes.ids()) {
    workers_.books().write_off(cause, part_of(trainer_->output_lost_to(cause), behind_each));
  }
  // So were those that no step has taken from the queue.
  const RolloutQueue::Totals& queue = queue_.close_books(now);
  workers_.books().write_off(
      rules_.unused_cause,
      gpu_time(given_.worker_gpus, from_seconds(queue_.level() * rules_.batch_seconds)));
  tally.ledger += workers_.books().ledger();
  tally.rl = {queue.batch_seconds, queue.full,
              queue.empty,         queue.steps / given_.broadcast_every,
              queue.pause,         workers_.times_lost()};
  return tally;
}

void RlJob::settle(Instant now) {
  trainer_->settle(now);
  workers_.settle(now);
  finished_ = trainer_->finished();
}

std::optional<observed::Sample> RlJob::sample(Instant now) const {
  observed::Sample sample = trainer_->sample(now).value();
  sample.queued_batches = queue_.level_at(now);
  return sample;
}

void RlJob::act(Instant now) {
  if (trainer_->due() == now) {
    trainer_->act(now);
  } else if (workers_.due() == now) {
    workers_.act(now);
  }
  review(now);
}

void RlJob::react(const Impacts& impacts, Instant now) {
  trainer_->react(impacts, now);
  const Impact& impact = impacts[rules_.workers];
  workers_.react(impact, now);
  if (impact.network.any()) follow_network(impact.repaired);
  review(now);
}

void RlJob::take_delivery(const Transfer& done, Instant now) {
  done.tag.owner == rules_.workers ? workers_.take_delivery(done, now)
                                   : trainer_->take_delivery(done, now);
  review(now);
}

void RlJob::review(Instant now) {
  settle(now);
  if (finished_) return;
  around_.traffic.set_exchanging(rules_.workers, trainer_->is_training(), now);
  trainer_->review(now);
  workers_.review(now);
  balance(now);
  due_ = std::min({trainer_->due(), workers_.due(), queue_.due()});
}

void RlJob::follow_network(CauseId repaired) {
  if (!rules_.broadcast) return;
  const auto seconds = [](const ExchangeTimes& times) { return times.inside + times.across; };
  const double healthy = seconds(around_.traffic.lanes().times_at_full_rate(rules_.workers));
  const double present = seconds(around_.traffic.idle_exchange_times(rules_.workers));
  // Measured rates are exact to about twelve digits.
  const double pace = present > healthy * (1 + 1e-9) ? healthy / present : 1;
  network_.follow(pace, around_.fleet.last_network_cause(), repaired);
  degraded_ = {Bucket::slowdown, network_.latest(),
               network_.latest() == no_id<CauseId> ? 0 : 1 - pace};
}

void RlJob::balance(Instant now) {
  const ExchangeTimes& broadcast = around_.traffic.exchange_times(rules_.workers);
  const QueueOffer offer{workers_.speed() / rules_.batch_seconds, trainer_->free_steps_per_second(),
                         trainer_->live_share(),
                         (broadcast.inside + broadcast.across) / given_.broadcast_every};
  if (queue_.review(offer, now)) {
    around_.observer.about(rules_.workers)
        .note(now, observed::Queue{queue_.level(), queue_.flow().net});
  }
  const QueueFlow& flow = queue_.flow();
  trainer_->feed(flow.starved ? flow.steps : HUGE_VAL);
  const CauseId stop_cause = trainer_->idle_cause();
  workers_.hold_back(
      {Bucket::slowdown, rules_.broadcast_cause, flow.broadcast}, degraded_,
      {Bucket::waiting, stop_cause != no_id<CauseId> ? stop_cause : rules_.full_cause, flow.stall},
      now);
}

}  // namespace racksim

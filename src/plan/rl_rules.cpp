#include "plan/rl_rules.hpp"

#include "plan/fault_model.hpp"

namespace racksim {

RlRules resolve_rl(const JobSetting& trainer, TrainingRules& training, FaultModel& faults) {
  const Job& job = trainer.job;
  const Reinforcement& given = job.rl.value();
  RlRules rules{HolderId{number(trainer.holder) + job.learner_count()}};
  const JobSetting workers{trainer.scenario, job, trainer.layout, trainer.site, rules.workers};
  rules.speed = mean_speed(workers);
  rules.batch_seconds = to_seconds(given.batch);
  if (job.reference_platform)
    rules.batch_seconds *= trainer.scenario.platform(*job.reference_platform).speed / rules.speed;
  // Weights are up to this many steps old before a batch is even begun.
  rules.capacity = given.staleness - (given.broadcast_every - 1);
  rules.weight_bytes =
      given.weights.value_or(job.model ? job.model->parameters * job.model->weight_bytes() : 0);
  if (rules.weight_bytes > 0) {
    rules.broadcast =
        plan_broadcast(workers, trainer.holding().places[PlaceId{0}].home, rules.weight_bytes,
                       to_seconds(training.step) * given.broadcast_every);
  }
  rules.broadcast_cause = faults.cause_named("broadcast");
  rules.full_cause = faults.cause_named("queue_full");
  rules.empty_cause = faults.cause_named("queue_empty");
  rules.unused_cause = faults.cause_named("unused_batches");
  training.hunger_cause = rules.empty_cause;
  training.tells_of_waits = true;
  return rules;
}

}  // namespace racksim

#include "plan/learner_rules.hpp"

#include <algorithm>

namespace racksim {
namespace {

// In time at the full rate of the whole job.
std::optional<Duration> length_of_work(const Job& job, Duration step) {
  if (job.tokens) return scaled(step, job.tokens_left() / job.model.value().tokens_per_step);
  const std::optional<Duration> work = job.work_left();
  if (work && job.reference_platform) return scaled(*work, to_seconds(step) / to_seconds(job.step));
  return work;
}

TrainingRules rules_of_whole_job(std::span<const TrainingRules> learners, double mean_speed,
                                 const JobSetting& setting) {
  const Job& job = setting.job;
  // Reports show the exchange of the learner that can reach most buildings.
  TrainingRules whole = *std::ranges::max_element(learners, {}, [](const TrainingRules& learner) {
    return learner.exchange ? learner.exchange->members.size() : 0;
  });
  const double stretch = whole.speed / mean_speed;
  whole.step = std::max(scaled(whole.step, stretch), one_tick);
  if (whole.exchange) whole.exchange->compute_seconds *= stretch;
  const double efficiency = job.learners.value().efficiency;
  whole.gpus *= job.learner_count();
  whole.speed = mean_speed * efficiency;
  if (const auto work = length_of_work(job, whole.step))
    whole.work = gpu_time(whole.gpus, std::max(scaled(*work, 1 / efficiency), one_tick));
  // The syncer's checkpoints cost its own job nothing, so `auto` takes one after the other. Beside
  // other jobs, which need the storage too, it keeps to the interval of a learner on its own.
  const Duration best =
      setting.scenario.jobs.size() > 1 ? whole.interval : resolve_syncer(setting).upload;
  whole.interval = whole.in_whole_steps(job.checkpoint.interval.value_or(best));
  whole.stall = no_time;
  return whole;
}

void make_learner(TrainingRules& rules, const Job& job, FaultModel& faults) {
  const Learners& given = job.learners.value();
  rules.syncs = true;
  rules.work.reset();
  rules.interval = rules.step * std::min<std::int64_t>(given.sync_every, forever / rules.step);
  rules.stall = no_time;
  rules.persist = no_time;
  rules.checkpoint_bytes = 0;
  rules.restore_bytes = job.state_bytes();
  rules.tells_of_waits = false;
  if (given.quorum > 1) rules.quorum_cause = faults.cause_named("quorum");
  if (job.model) rules.sync_cause = faults.cause_named("syncs");
}

}  // namespace

SyncerRules resolve_syncer(const JobSetting& setting) {
  const Job& job = setting.job;
  const Checkpoints& checkpoint = job.checkpoint;
  const double bytes = checkpoint.persist ? 0 : checkpoint.size.value_or(job.state_bytes());
  const Duration by_size = from_seconds(bytes / setting.layout.network.storage_bandwidth);
  return {job.learners.value().quorum,
          job.model ? job.model->parameters * job.model->gradient_bytes : 0,
          checkpoint.persist.value_or(by_size), by_size, bytes};
}

TrainingRules join_learners(std::span<TrainingRules> learners, const JobSetting& setting,
                            FaultModel& faults) {
  const Job& job = setting.job;
  // Learners that are alike have exactly their own speed as the mean.
  double mean_speed = learners.front().speed;
  for (const TrainingRules& learner : learners)
    mean_speed += (learner.speed - learners.front().speed) / job.learner_count();
  for (TrainingRules& learner : learners) {
    // A bare `step` is that of a learner of the mean speed.
    if (!job.model && !job.reference_platform)
      learner.step = std::max(scaled(job.step, mean_speed / learner.speed), one_tick);
  }
  TrainingRules whole = rules_of_whole_job(learners, mean_speed, setting);
  for (TrainingRules& learner : learners) make_learner(learner, job, faults);
  return whole;
}

}  // namespace racksim

// The figures of reinforcement learning.
#include "results/figure_sections.hpp"

namespace racksim {
namespace {

Term productive_share_of(const Ledger& ledger) {
  return share_term(ledger[Bucket::productive], ledger.total());
}

Term share_of_time(Duration time, const JobTally& job) {
  return over_time(share_of(time.count(), job.elapsed.count()), job.elapsed);
}

}  // namespace

FigureSection rl_figures() {
  FigureSection section{"Reinforcement learning", "rl."};
  section.condition = "These figures are null unless a job has `rl`.";
  const auto add = [&](const char* name, const char* label, std::string_view unit, Better better,
                       const char* help, auto value) -> Figure& {
    return section.figures.emplace_back(
        Figure{name, label, unit, better, help, of_the_one_with(&JobPlan::rl, value)});
  };
  using Counted = const JobTally&;
  add("trainer_goodput", "Goodput of the trainer", percent_unit, Better::higher,
      "The productive share of the trainer's GPU time.",
      [](const JobPlan&, Counted job) { return productive_share_of(job.trainer); })
      .falls_with_faults = true;
  add("worker_goodput", "Goodput of the workers", percent_unit, Better::higher,
      "The productive share of the rollout workers' GPU time.",
      [](const JobPlan&, Counted job) { return productive_share_of(job.workers()); })
      .falls_with_faults = true;
  add("steps_per_hour", "Training steps", "steps/h", Better::higher,
      "The steps an hour that the trainer kept, counted in full batches.",
      [](const JobPlan& plan, Counted job) {
        return over_time(share_of(job.output, gpu_time(plan.training.gpus, job.elapsed)) /
                             to_hours(plan.training.step),
                         job.elapsed);
      });
  add("queue_mean", "Queue of rollouts", "batches", Better::neither,
      "The mean number of batches in the queue over time.",
      [](const JobPlan&, Counted job) { return for_each_second(job.rl.batch_seconds, job); });
  add("queue_full_share", "Time with a full queue", percent_unit, Better::lower,
      "The share of time in which a full queue held the workers back.",
      [](const JobPlan&, Counted job) { return share_of_time(job.rl.queue_full, job); });
  add("queue_empty_share", "Time with an empty queue", percent_unit, Better::lower,
      "The share of time in which an empty queue held the trainer back.",
      [](const JobPlan&, Counted job) { return share_of_time(job.rl.queue_empty, job); });
  add("broadcast_seconds", "Length of a broadcast", "seconds", Better::lower,
      "What a broadcast took, on average over the trainer's steps.",
      [](const JobPlan&, Counted job) {
        return job.rl.broadcasts > 0 ? ratio_of(job.rl.broadcast_seconds, job.rl.broadcasts)
                                     : Term{0};
      });
  add("workers_lost", "Workers lost", "count", Better::lower,
      "Times that a fault took a working worker out. These are no interruptions.",
      [](const JobPlan&, Counted job) { return static_cast<double>(job.rl.workers_lost); });
  return section;
}

}  // namespace racksim

// What the reports say of reinforcement learning.
#include <fmt/format.h>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/text/jobs_text.hpp"

namespace racksim {
namespace {

std::string describe_rl(const Result& result, const JobPlan& job) {
  const auto mean = [&](const std::string& name) {
    return result.figure(job.figure("rl." + name)).mean;
  };
  std::string text = fmt::format(
      "{} steps an hour, with {} goodput in the trainer and {} in the {}. Faults took a "
      "worker out {} times. The queue held {} of {} batches on average. It held the workers back "
      "{} of the time, and the trainer {}.",
      readable(mean("steps_per_hour")), percent(mean("trainer_goodput"), 1),
      percent(mean("worker_goodput"), 1), counted(job.given->rl.value().workers, "worker"),
      readable(mean("workers_lost")), readable(mean("queue_mean")), job.rl.value().capacity,
      percent(mean("queue_full_share"), 1), percent(mean("queue_empty_share"), 1));
  if (mean("broadcast_seconds") > 0)
    text += fmt::format(" A broadcast took {}.",
                        round_quantity(mean("broadcast_seconds"), Dimension::time));
  return text;
}

class RlKind final : public JobKind {
 public:
  std::string name() const override { return "rl"; }

  std::string text_section(const Result& result, const JobPlan& job) const override {
    return heading_for(job, "Reinforcement learning") + wrap(describe_rl(result, job), "  ");
  }

  std::string paragraph(const Result& result, const JobPlan& job) const override {
    return describe_rl(result, job);
  }

  void add_history(HistoryCharts& charts, const JobPlan& job,
                   const JobHistory& history) const override {
    Series level = series_of(history.queue, "in the queue", charts.time());
    level.lows = level.highs = {};
    charts.add_for(
        job, "queue", "The queue of rollouts",
        fmt::format("As it stood every {}.", charts.time().length_of_each(History::intervals)),
        {.title = "batches", .min = 0},
        {level, charts.level_line("full", job.rl.value().capacity)});
  }

  double batch_seconds(const JobPlan& job) const override { return job.rl.value().batch_seconds; }
};

}  // namespace

const JobKind& rl_kind() {
  static const RlKind kind;
  return kind;
}

}  // namespace racksim

// The checks on a job's recovery and its learners that involve several keys.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/checks/checks.hpp"

namespace racksim {
namespace {

void check_recovery_of_boxes(const Scenario& scenario, const Job& job, Problems& problems) {
  const Recovery& recovery = job.recovery;
  for (const auto& [is_given, key] : {std::pair(recovery.replica.has_value(), "recovery.replica"),
                                      {recovery.degrade.has_value(), "recovery.degrade"},
                                      {recovery.restart_fails > 0, "recovery.restart_fails"},
                                      {recovery.overhead > 0, "recovery.overhead"}}) {
    if (!is_given) continue;
    scenario.complain(problems, job.key(key),
                      "a box recovers alone, by `detect` and `restart`. Set this to null");
  }
  if (recovery.restart.is_fixed()) return;
  scenario.complain(problems, job.key("recovery.restart"),
                    "a box restarts alone, whatever the size of the fleet. Give one duration");
}

void check_learners(const Scenario& scenario, const Job& job, Problems& problems) {
  const Learners& learners = job.learners.value();
  if (learners.quorum > learners.count) {
    scenario.complain(problems, job.key("learners.quorum"),
                      fmt::format("found {}, but the job has {}. Use at most {}", learners.quorum,
                                  counted(learners.count, "learner"), learners.count));
  }
  if (job.checkpoint.memory) {
    scenario.complain(problems, job.key("checkpoint.memory"),
                      "a learner comes back from the syncer's state, and not from a copy in "
                      "memory. Set this to null, and lower `learners.sync_every` to lose less");
  }
  for (const auto& [is_given, key] :
       {std::pair(job.checkpoint.delta.has_value(), "delta"), {job.checkpoint.bad > 0, "bad"}}) {
    if (!is_given) continue;
    scenario.complain(problems, job.key("checkpoint.") + key,
                      "the checkpoint is the syncer's, which no learner waits for or reads in its "
                      "own restart. Set this to null");
  }
}

}  // namespace

void check_equal_parts(const Scenario& scenario, const Job& job, Problems& problems) {
  const auto& replica = job.recovery.replica;
  const std::int64_t unit = std::int64_t{replica ? replica->gpus : 1} * job.learner_count();
  if (!job.gpus || *job.gpus % unit == 0) return;
  const std::int64_t below = *job.gpus - *job.gpus % unit;
  std::vector<std::string> fitting{with_commas(below + unit)};
  if (below > 0) fitting.insert(fitting.begin(), with_commas(below));
  const std::string of_replicas = replica
                                      ? fmt::format("the {} in `{}`", with_commas(replica->gpus),
                                                    job.key("recovery.replica.gpus"))
                                      : "";
  const std::string message =
      job.learner_count() == 1
          ? fmt::format("is no multiple of {}. Use {}, or another replica size", of_replicas,
                        one_of(fitting))
          : fmt::format("does not make {} equal learners{}. Use {}, or another number of learners",
                        job.learner_count(), replica ? ", each a multiple of " + of_replicas : "",
                        one_of(fitting));
  scenario.complain(problems, job.key("gpus"), with_commas(*job.gpus) + " " + message);
}

void check_recovery(const Scenario& scenario, const Job& job, Problems& problems) {
  if (job.serving) return check_recovery_of_boxes(scenario, job, problems);
  if (job.recovery.degrade && !job.recovery.replica) {
    scenario.complain(problems, job.key("recovery.degrade"),
                      fmt::format("without replicas, one degraded domain would slow the whole job. "
                                  "Give `{}`, or set this to null",
                                  job.key("recovery.replica.gpus")));
  }
  if (job.learners) check_learners(scenario, job, problems);
}

void check_holder_count(const Scenario& scenario, Problems& problems) {
  int holders = 0;
  for (const Job& job : scenario.jobs) holders += job.learner_count() + (job.rl ? 1 : 0);
  if (holders <= most_holders) return;
  scenario.complain(
      problems,
      std::ranges::max_element(scenario.jobs, {}, &Job::learner_count)->key("learners.count"),
      fmt::format("jobs, learners and pools of rollout workers come to {}, over the limit of {}. "
                  "Use fewer learners",
                  holders, most_holders));
}

}  // namespace racksim

// The checks on jobs that involve several keys.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/checks/checks.hpp"

namespace racksim {
namespace {

void check_fill(const Scenario& scenario, const Job& job, Problems& problems) {
  if (job.gpus || job.serving || job.borrows || !scenario.cluster.buildings.empty()) return;
  scenario.complain(problems, job.key("gpus"),
                    "fill needs a fleet to fill. Give `cluster.buildings`, or a number of GPUs");
}

void check_named_buildings(const Scenario& scenario, const Job& job, Problems& problems) {
  if (job.buildings.empty() || !scenario.cluster.buildings.empty()) return;
  scenario.complain(problems, job.key("buildings"),
                    "only given buildings can be named. Give `cluster.buildings`, or remove this");
}

void check_model(const Scenario& scenario, const Job& job, Problems& problems) {
  if (job.tokens && !job.model) {
    scenario.complain(
        problems, job.key("tokens"),
        fmt::format("only a model says how long tokens take. Give `{}`, or `{}` instead",
                    job.key("model"), job.key("work")));
  }
  if (job.model && job.model->active_parameters > job.model->parameters) {
    scenario.complain(problems, job.key("model.active_parameters"),
                      "these are more than `parameters`. Give no more than those");
  }
}

void check_work(const Scenario& scenario, const Job& job, Problems& problems) {
  const auto complain = [&](const char* key, const std::string& message) {
    scenario.complain(problems, job.key(key), message);
  };
  if (!job.work && !job.tokens) {
    const std::string remedy = fmt::format("the job has no end. Give `{}` or `{}`, or remove this",
                                           job.key("work"), job.key("tokens"));
    if (job.work_done) complain("work_done", remedy);
    if (job.deadline) complain("deadline", remedy);
    return;
  }
  if (job.deadline && check_anchored(scenario, *job.deadline, job.key("deadline"), problems) &&
      scenario.time_until(*job.deadline) <= no_time)
    complain("deadline", "this is not after the run's start. Give a later one");
  if (job.tokens && job.work_done && job.work_done->time > no_time) {
    complain("work_done", "the job's work is in tokens. Give a share of them, such as 45%");
  } else if (job.tokens ? job.tokens_left() <= 0 : job.work_left() <= no_time) {
    complain("work_done", "this leaves the job nothing to do. Give less than all of its work");
  }
}

void check_delta(const Scenario& scenario, const Job& job, Problems& problems) {
  if (!job.checkpoint.delta || !job.checkpoint.persist) return;
  scenario.complain(problems, job.key("checkpoint.delta"),
                    fmt::format("a delta is a share of a size. Give `{}` instead of `persist`, or "
                                "set delta to null",
                                job.key("checkpoint.size")));
}

void check_pool_size(const Scenario& scenario, const std::string& key, int count, int gpus_each,
                     Problems& problems) {
  if (count <= most_gpus / gpus_each) return;
  scenario.complain(problems, key,
                    fmt::format("these are over {} GPUs. Use at most {}", with_commas(most_gpus),
                                with_commas(most_gpus / gpus_each)));
}

void check_reinforcement(const Scenario& scenario, const Job& job, Problems& problems) {
  if (!job.rl) return;
  check_pool_size(scenario, job.key("rl.workers"), job.rl->workers, job.rl->worker_gpus, problems);
  if (job.rl->staleness >= job.rl->broadcast_every) return;
  scenario.complain(
      problems, job.key("rl.staleness"),
      fmt::format("weights that come every {0} steps would be too old before the next. "
                  "Use at least {0}, or broadcast more often",
                  job.rl->broadcast_every));
}

void check_serving(const Scenario& scenario, const Job& job, Problems& problems) {
  if (!job.serving) return;
  const Serving& serving = *job.serving;
  const Platform& platform = scenario.platform_or_default(job.platform);
  check_pool_size(scenario, job.key("serving.boxes"), serving.boxes, platform.gpus_per_host,
                  problems);
  if (!platform.compute || !platform.hbm_bandwidth) {
    scenario.complain(
        problems, job.key("serving"),
        fmt::format("{} does not say what a box can do. Use the platform gh200, or give "
                    "`compute` and `hbm_bandwidth` under `platforms.{}`",
                    quote(platform.name), printable(platform.name)));
  }
  if (const auto& experts = serving.scoring.experts; experts && experts->active > experts->count) {
    scenario.complain(problems, job.key("serving.scoring.experts.active"),
                      "these are more than `count`. Give no more than that");
  }
  if (const auto& daily = serving.demand.daily;
      !daily.empty() && *std::max_element(daily.begin(), daily.end()) != 1) {
    scenario.complain(problems, job.key("serving.demand.daily"),
                      "it never reaches the peak. Make its highest point 100%");
  }
  if (serving.latency.fixed >= serving.latency.target) {
    scenario.complain(problems, job.key("serving.latency.target"),
                      "it leaves no time for scoring. Give more than `fixed`");
  }
}

void check_sharing(const Scenario& scenario, Problems& problems) {
  const Job* lowest_owner = nullptr;
  for (const Job& job : scenario.jobs) {
    if (!job.borrows && (lowest_owner == nullptr || job.priority < lowest_owner->priority))
      lowest_owner = &job;
    if (job.name.find_first_of(".=[]<>") != std::string::npos) {
      scenario.complain(
          problems, "jobs",
          fmt::format("the name {} is part of keys and figures, so it cannot hold any "
                      "of . = [ ] < >. Rename the job",
                      quote(job.name)));
    }
  }
  if (lowest_owner == nullptr) {
    scenario.complain(problems, "jobs",
                      scenario.jobs.empty()
                          ? "it has no job. Give one, as in `jobs: {big: {gpus: 4096}}`"
                          : "all of them borrow, so there are no spares. Remove one's `borrows`");
    return;
  }
  for (const Job& job : scenario.jobs) {
    if (!job.borrows || job.priority <= lowest_owner->priority) continue;
    scenario.complain(
        problems, job.key("priority"),
        fmt::format("a job that borrows gives way to all that do not. Use at most the "
                    "{} of {}",
                    lowest_owner->priority, quote(lowest_owner->name)));
  }
}

}  // namespace

void check_jobs(const Scenario& scenario, const Problems& of_form, Problems& problems) {
  const bool has_platforms = !of_form.touch("platforms") && !of_form.touch("cluster.platform");
  for (const Job& job : scenario.jobs) {
    const auto sound = [&](const std::vector<std::string>& keys) {
      return std::none_of(keys.begin(), keys.end(),
                          [&](const std::string& key) { return of_form.touch(job.key(key)); });
    };
    if (sound({"gpus"}) && !of_form.touch("cluster.buildings")) check_fill(scenario, job, problems);
    if (!of_form.touch("cluster.buildings")) check_named_buildings(scenario, job, problems);
    if (sound({"gpus", "recovery.replica.gpus", "learners"}))
      check_equal_parts(scenario, job, problems);
    if (sound({"recovery", "learners"})) check_recovery(scenario, job, problems);
    if (sound({"checkpoint"})) check_delta(scenario, job, problems);
    if (sound({"model", "tokens"})) check_model(scenario, job, problems);
    if (sound({"work", "tokens", "work_done", "deadline"}) && !of_form.touch("start"))
      check_work(scenario, job, problems);
    if (sound({"rl"})) check_reinforcement(scenario, job, problems);
    if (sound({"serving", "platform"}) && has_platforms) check_serving(scenario, job, problems);
  }
  if (of_form.touch("jobs") || of_form.touch("job")) return;
  check_sharing(scenario, problems);
  check_holder_count(scenario, problems);
}

}  // namespace racksim

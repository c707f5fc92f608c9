#include "plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace racksim {
namespace {

Site connected_site(const Scenario& scenario, const Layout& layout) {
  Site site(layout);
  const auto& hubs = layout.network.hubs;
  for (const HubId hub : hubs.ids()) {
    if (site.route(site.node_of(hub), site.storage(), site.healthy())) continue;
    scenario.refuse_key(
        fmt::format("cluster.bag.hubs.{}", number(hub)),
        fmt::format("no link leads from {} to the first hub, {}. Add one under `cluster.bag.links`",
                    quote(hubs[hub]), quote(hubs[HubId{0}])));
  }
  return site;
}

void plan_learners(JobPlan& plan, const JobSetting& setting, FaultModel& faults) {
  std::vector<TrainingRules> rules;
  JobSetting own = setting;
  for (int learner = 0; learner < setting.job.learner_count(); ++learner) {
    own.holder = HolderId{number(setting.holder) + learner};
    rules.push_back(resolve_training(own, faults));
    plan.learners.push_back({plan.given, own.holder});
  }
  plan.syncer = resolve_syncer(setting);
  plan.training = join_learners(rules, setting, faults);
  for (std::size_t index = 0; index < rules.size(); ++index)
    plan.learners[index].training = std::move(rules[index]);
}

JobPlan plan_job(const JobSetting& setting, FaultModel& faults) {
  const Job& job = setting.job;
  JobPlan plan{&job, setting.holder};
  if (job.serving) {
    const Platform& platform = setting.scenario.platform_or_default(job.platform);
    plan.worker_speed = mean_speed(setting);
    plan.serving.emplace(*job.serving, platform,
                         power_boost(setting.scenario.cluster.spares, platform));
    return plan;
  }
  if (job.learners) {
    plan_learners(plan, setting, faults);
  } else {
    plan.training = resolve_training(setting, faults);
  }
  if (job.rl) {
    const RlRules& rules = plan.rl.emplace(resolve_rl(setting, plan.training, faults));
    plan.workers = rules.workers;
    plan.worker_speed = rules.speed;
    for (JobPlan& learner : plan.learners) learner.training.hunger_cause = rules.empty_cause;
  }
  return plan;
}

void find_uploads_that_meet(Table<JobId, JobPlan>& jobs) {
  for (JobPlan& job : jobs) {
    for (const JobPlan& other : jobs) {
      const bool stores =
          other.syncer ? other.syncer->checkpoint_bytes > 0 : other.training.checkpoint_bytes > 0;
      const bool has_cycles = stores || (other.syncer ? other.syncer->sync_bytes > 0
                                                      : crosses_bag(other.training.exchange));
      if ((&other != &job && has_cycles) || (other.rl && crosses_bag(other.rl->broadcast)))
        job.uploads_meet_others = true;
      if (&other != &job && stores && job.syncer && job.syncer->checkpoint_bytes > 0)
        job.syncer->shares_storage = true;
    }
  }
}

// On the healthy network: all of it over the narrowest link.
Duration longest_upload(const Plan& plan, const JobPlan& job) {
  const Bandwidths& links = plan.site.healthy();
  return job.given->checkpoint.persist.value_or(
      from_seconds(job.training.checkpoint_bytes / *std::min_element(links.begin(), links.end())));
}

}  // namespace

Plan::Plan(std::shared_ptr<const Scenario> checked)
    : scenario(std::move(checked)),
      layout(lay_out(*scenario)),
      site(connected_site(*scenario, layout)),
      faults(resolve_faults(*scenario, layout)),
      power(resolve_power(*scenario, layout, faults)),
      jobs(static_cast<int>(scenario->jobs.size())) {
  for (const HolderId holder : layout.holdings.ids()) {
    const JobId id = layout.holdings[holder].job;
    if (jobs[id].given == nullptr)
      jobs[id] = plan_job({*scenario, scenario->jobs[number(id)], layout, site, holder}, faults);
  }
  find_uploads_that_meet(jobs);
  rare_faults = find_rare_faults(*scenario, layout, faults, usual_length());
}

Duration Plan::usual_length() const {
  if (!has_an_end()) return scenario->duration;
  constexpr double for_losses = 1.5;
  double hours = 0;
  for (const JobPlan& job : jobs) {
    if (const auto& work = job.training.work)
      hours = std::max(hours, for_losses * to_gpu_hours(*work) / job.training.gpus);
  }
  return std::clamp(from_hours(hours), one_tick, scenario->duration);
}

bool Plan::fails_at_random() const {
  const auto comes = [&](const ResolvedClass& fault_class) {
    return draws_per_hour(fault_class, layout) > 0;
  };
  return std::any_of(faults.classes.begin(), faults.classes.end(), comes) || scenario->faults.trace;
}

bool Plan::can_fail() const {
  return fails_at_random() || !faults.script.empty() ||
         (power && (power->has_limits || !power->grid_causes.empty()));
}

bool Plan::has_an_end() const {
  return std::all_of(jobs.begin(), jobs.end(),
                     [](const JobPlan& job) { return job.training.work || !job.is_awaited(); });
}

Exchanges Plan::exchanges() const {
  Exchanges all(layout.holdings.size());
  for (const JobPlan& job : jobs) {
    for (const JobPlan& trainer : job.trainers()) {
      if (trainer.training.exchange) all[trainer.holder] = &*trainer.training.exchange;
    }
    if (job.workers) all[*job.workers] = job.broadcast();
  }
  return all;
}

Table<HolderId, double> Plan::sync_rates() const {
  Table<HolderId, double> rates(layout.holdings.size());
  for (const JobPlan& job : jobs) {
    for (const JobPlan& learner : job.learners)
      rates[learner.holder] = job.syncer.value().sync_bytes / to_seconds(learner.training.interval);
  }
  return rates;
}

std::uint64_t Plan::senders() const {
  std::uint64_t holders = 0;
  for (const JobPlan& job : jobs) {
    for (const JobPlan& trainer : job.trainers()) {
      if (trainer.training.exchange || trainer.training.restore_bytes > 0)
        holders |= bit_of(trainer.holder);
    }
    if (job.workers && job.broadcast() != nullptr) holders |= bit_of(*job.workers);
  }
  return holders;
}

double uploads_as_events(const Plan& plan, const JobPlan& job) {
  const TrainingRules& rules = job.training;
  if (job.syncer) {
    const Duration period = std::max(rules.interval, job.syncer->upload);
    return job.syncer->shares_storage ? to_seconds(plan.scenario->duration) / to_seconds(period)
                                      : 0;
  }
  const bool meets =
      rules.checkpoint_bytes > 0 && (job.uploads_meet_others || crosses_bag(rules.exchange));
  if (!meets && !(rules.tells_of_waits && longest_upload(plan, job) > rules.interval)) return 0;
  return to_seconds(plan.scenario->duration) / to_seconds(rules.interval + rules.stall);
}

}  // namespace racksim

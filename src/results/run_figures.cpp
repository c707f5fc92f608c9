// The figures of every run: its goodput, its interruptions and its spares.
#include "results/awaited_places.hpp"
#include "results/figure_sections.hpp"

namespace racksim {
namespace {

// Over the jobs of a subject.
template <class Part>
double sum_of(const Subject& subject, Part part) {
  double sum = 0;
  for (const JobId id : subject.jobs()) sum += part(subject.plan.jobs[id], subject.tally.jobs[id]);
  return sum;
}

// Against the trainer at its full size, all the time.
double share_of_full_rate(const JobPlan& plan, const JobTally& job, Duration elapsed) {
  return !plan.trains() ? 0 : share_of(job.output, gpu_time(plan.training.gpus, elapsed));
}

// The ledger weighs GPUs by their speed under `balance: speed`, and the fleet counts them.
double gpus_for_each_in_ledger(const Plan& plan, JobId id, const JobTally& job) {
  double gpu_hours = to_gpu_hours(job.holding.wanted);
  double ledger_hours = to_gpu_hours(job.ledger.total());
  for (const HolderId holder : plan.jobs[id].holders()) {
    const AwaitedPlaces awaited = places_awaiting_buildings(plan, holder, job);
    gpu_hours -= awaited.gpu_hours;
    ledger_hours -= awaited.ledger_hours;
  }
  return ledger_hours > 0 ? gpu_hours / ledger_hours : 0;
}

double interruptions(const Subject& subject) {
  return static_cast<double>(subject.work().job_restarts + subject.work().replica_recoveries);
}

template <class Value>
Measure mean_over_time(Value value) {
  return [=](const Subject& subject) { return over_time(value(subject), subject.elapsed()); };
}

Measure share_in(Bucket bucket) {
  return [bucket](const Subject& subject) {
    return share_term(subject.work().ledger[bucket], subject.work().ledger.total());
  };
}

Term tokens_per_second(const Subject& subject) {
  bool has_model = false;
  const double tokens = sum_of(subject, [&](const JobPlan& plan, const JobTally& job) {
    const auto& model = plan.given->model;
    if (!model) return 0.0;
    has_model = true;
    return share_of_full_rate(plan, job, subject.elapsed()) * model->tokens_per_step /
           to_seconds(plan.training.step);
  });
  return has_model ? over_time(tokens, subject.elapsed()) : not_measured;
}

Term uptime(const Subject& subject) {
  const auto hours_of_trainers = [&](Duration JobTally::*time) {
    return sum_of(subject, [&](const JobPlan& plan, const JobTally& job) {
      return plan.trains() ? to_hours(job.*time) : 0;
    });
  };
  const double elapsed = hours_of_trainers(&JobTally::elapsed);
  return elapsed > 0 ? Term{hours_of_trainers(&JobTally::uptime) / elapsed, elapsed} : not_measured;
}

Term time_between_strikes(const Subject& subject) {
  double strikes = 0;
  for (const CauseTally& cause : subject.causes())
    strikes += static_cast<double>(cause.strikes - cause.evictions);
  return ratio_of(to_gpu_hours(subject.holding().held), strikes);
}

Term is_on_time(const Subject& subject) {
  Term all_are = not_measured;
  for (const JobId id : subject.jobs()) {
    const auto& deadline = subject.plan.jobs[id].given->deadline;
    if (!deadline) continue;
    const JobTally& job = subject.tally.jobs[id];
    if (!job.done || job.elapsed > subject.plan.scenario->time_until(*deadline)) return {0};
    all_are = {1};
  }
  return all_are;
}

Figure falling_with_faults(Figure figure) {
  figure.falls_with_faults = true;
  return figure;
}

void add_goodput_figures(std::vector<Figure>& all) {
  all.push_back(falling_with_faults({"goodput", "Goodput", percent_unit, Better::higher,
                                     "The productive share of the job's GPU time.",
                                     share_in(Bucket::productive)}));
  all.push_back(of_fleet_alone(falling_with_faults(
      {"fleet_goodput", "Goodput with spares counted", percent_unit, Better::higher,
       "The productive share of the time of all GPUs, spares included.", [](const Subject& run) {
         return Term{fleet_goodput(run), to_gpu_hours(run.tally.fleet.provisioned)};
       }})));
  all.push_back(falling_with_faults(
      {"effective_gpus", "Effective GPUs", "GPUs", Better::higher,
       "Goodput times the job's GPUs and their relative speed, less "
       "what the exchange of gradients costs a `model`. Learners count by their `efficiency`.",
       mean_over_time(effective_gpus)}));
  all.push_back(
      {"tokens_per_second", "Training speed", "tokens/s", Better::higher,
       "The tokens that were kept, for each second of the run. It is null without a `model`.",
       tokens_per_second});
  all.push_back({"uptime", "Uptime", percent_unit, Better::higher,
                 "The share of time in which the job, or any of its learners, takes steps. It is "
                 "null for serving.",
                 uptime});
}

void add_interruption_figures(std::vector<Figure>& all) {
  all.push_back({"interruptions", "Interruptions", "count", Better::lower,
                 "Faults that stopped the job, or any of its learners, and started a recovery.",
                 plainly(interruptions)});
  all.push_back({"job_restarts", "Job restarts", "count", Better::lower,
                 "Interruptions that restarted the job or a learner.",
                 plainly([](const Subject& run) { return run.work().job_restarts; })});
  all.push_back({"replica_recoveries", "Replica recoveries", "count", Better::lower,
                 "Interruptions that only took replicas out.",
                 plainly([](const Subject& run) { return run.work().replica_recoveries; })});
  all.push_back({"mtbi_gpu_hours", "Mean time between interruptions", "GPU-hours", Better::higher,
                 "The job's GPU-hours divided by its interruptions, over all runs. It is null if "
                 "there was no interruption.",
                 [](const Subject& run) {
                   return ratio_of(to_gpu_hours(run.holding().wanted), interruptions(run));
                 },
                 Estimation::time_between_faults});
  all.push_back(
      {"interruptions_per_day_per_8k", "Interruptions of 8,000 GPUs", "a day", Better::lower,
       "The job's interruptions a day, scaled to 8,000 GPUs.", [](const Subject& run) {
         return ratio_of(interruptions(run) * 8000 * 24, to_gpu_hours(run.holding().wanted));
       }});
  all.push_back({"mtbf_gpu_hours", "Mean time between faults", "GPU-hours", Better::higher,
                 "The GPU-hours that the job held for each fault that struck them, also while it "
                 "was stopped, over all runs. An eviction is no fault.",
                 time_between_strikes, Estimation::time_between_faults});
  all.push_back({"elapsed_hours", "Length of the run", "hours", Better::lower,
                 "The length of the run.",
                 plainly([](const Subject& run) { return to_hours(run.elapsed()); }),
                 Estimation::total_of_a_run});
}

void add_fleet_figures(std::vector<Figure>& all) {
  all.push_back(of_fleet_alone(
      {"hosts_down_mean", "Hosts under repair", "hosts", Better::lower,
       "The mean number of hosts under repair over time.",
       mean_over_time([](const Subject& run) { return run.tally.fleet.hosts_down_mean; })}));
  all.push_back(of_fleet_alone(
      {"hosts_down_p99", "Hosts under repair at P99", "hosts", Better::lower,
       "The number of hosts under repair that 99% of the time of all runs is within.",
       plainly([](const Subject& run) { return run.tally.hosts_down.percentile(99); }),
       Estimation::level_of_hosts_down}));
  all.push_back(of_fleet_alone(
      {"hosts_down_max", "Most hosts under repair", "hosts", Better::lower,
       "The most hosts under repair at once in a run. Its P95 suffices in 19 of 20 runs.",
       plainly([](const Subject& run) { return run.tally.hosts_down.highest(); })}));
  all.push_back(of_fleet_alone(
      {"spare_domains_free_mean", "Free spare racks", "domains", Better::higher,
       "The mean number of spare domains that are fit to stand in, whether idle or borrowed.",
       mean_over_time(
           [](const Subject& run) { return run.tally.fleet.spare_domains_free_mean; })}));
  all.push_back(of_fleet_alone(
      {"spare_domains_free_min", "Fewest free spare racks", "domains", Better::higher,
       "The fewest free spare domains that any one pool had at any time of a run.",
       plainly([](const Subject& run) { return run.tally.fleet.spare_domains_free_min; })}));
  all.push_back(of_fleet_alone(
      {"degraded_domains_mean", "Degraded racks", "domains", Better::lower,
       "The mean number of domains that work in a job with fewer GPUs than its slice.",
       mean_over_time([](const Subject& run) { return run.tally.fleet.degraded_domains_mean; })}));
  all.push_back({"domain_swaps", "Rack swaps", "count", Better::lower,
                 "Times that a domain left the job.",
                 plainly([](const Subject& run) { return run.holding().domain_swaps; })});
  all.push_back({"spare_host_runouts", "Swaps for lack of spare hosts", "count", Better::lower,
                 "Times that a domain left the job because its spare hosts had run out.",
                 plainly([](const Subject& run) { return run.holding().spare_host_runouts; })});
  all.push_back(
      of_fleet_alone({"rollout_hours", "Length of firmware roll-outs", "hours", Better::lower,
                      "The time from the first firmware update's beginning to the last one's end, "
                      "or to the run's. It is null without an update.",
                      [](const Subject& run) {
                        return run.plan.scenario->maintenance.rollouts.empty()
                                   ? not_measured
                                   : Term{to_hours(run.tally.rollouts)};
                      }}));
  all.push_back({"hardware_short_share", "Time short of hardware", percent_unit, Better::lower,
                 "The share of time in which the job lacked a domain.",
                 mean_over_time([](const Subject& run) {
                   return share_of(run.holding().short_of_hardware.count(), run.elapsed().count());
                 })});
  all.push_back({"hardware_short_chance", "Chance of running out of spares", percent_unit,
                 Better::lower,
                 "The chance that the job lacks a domain at some time of a run, other than while a "
                 "borrower's notice runs.",
                 plainly([](const Subject& run) { return run.holding().ran_out; })});
}

}  // namespace

double fleet_goodput(const Subject& subject) {
  double sum = 0;
  for (const JobId id : subject.jobs()) {
    const JobTally& job = subject.tally.jobs[id];
    sum += share_of(job.ledger[Bucket::productive], subject.tally.fleet.provisioned) *
           gpus_for_each_in_ledger(subject.plan, id, job);
  }
  return sum;
}

double effective_gpus(const Subject& subject) {
  return sum_of(subject, [&](const JobPlan& plan, const JobTally& job) {
    return share_of_full_rate(plan, job, subject.elapsed()) * plan.training.gpus *
               plan.training.speed +
           share_of(job.workers()[Bucket::productive], subject.elapsed().count()) *
               plan.worker_speed;
  });
}

FigureSection run_figures() {
  FigureSection section{"Metrics", ""};
  add_goodput_figures(section.figures);
  add_interruption_figures(section.figures);
  add_fleet_figures(section.figures);
  return section;
}

FigureSection finish_figures() {
  FigureSection section{.title = "The finish",
                        .prefix = "finish.",
                        .condition = "This is null without a `deadline`."};
  section.figures.push_back({"on_time", "Chance of being on time", percent_unit, Better::higher,
                             "The chance that the job's work is done by its `deadline`, or that of "
                             "each job that has one.",
                             is_on_time, Estimation::chance});
  return section;
}

FigureSection bucket_figures() {
  FigureSection section{"Ledger buckets", "ledger."};
  const auto add = [&](const char* name, const char* label, const char* help) {
    const auto bucket = static_cast<Bucket>(section.figures.size());
    const bool is_kept = bucket == Bucket::productive;
    section.figures.push_back({name, label, percent_unit, is_kept ? Better::higher : Better::lower,
                               help, share_in(bucket)});
    section.figures.back().falls_with_faults = is_kept;
  };
  add("productive", "Productive time", "Training that was kept. Work unsaved at the end counts.");
  add("lost_work", "Lost work",
      "Training rolled back or corrupted, retried steps, and rollouts that no step used.");
  add("checkpoint", "Time lost to checkpoints",
      "Stalls for checkpoints, and waits for their uploads.");
  add("detect", "Time lost to detection", "The time from a fault until recovery starts.");
  add("waiting", "Time lost waiting",
      "Time in which the job is stopped for lack of hardware, network, power or a quorum of "
      "learners.");
  add("restart", "Time lost to restarts",
      "Job restarts with their restore, replica stalls, and stops to take replicas in.");
  add("replica_out", "Time lost to absent replicas",
      "The share of replicas that are out while the others train.");
  add("slowdown", "Time lost to slowdowns",
      "Speed lost to stragglers, degraded links or domains, power caps, or the overhead of "
      "recovery.");
  add("maintenance", "Time lost to maintenance",
      "Planned stops, and moves off hardware that is about to be taken out.");
  return section;
}

}  // namespace racksim

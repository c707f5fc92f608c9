#include "report/events/event_log.hpp"

#include <fmt/format.h>

#include <array>
#include <concepts>

#include "base/text.hpp"
#include "report/json/json.hpp"
#include "report/kinds/job_kind.hpp"

namespace racksim {
namespace {

constexpr int event_log_format = 1;

constexpr std::array activity_names{
    "training",      "memory_stall", "upload_wait", "checkpoint_stall", "detect",
    "replica_stall", "waiting",      "restart",     "restore",          "maintenance",
    "ramp",          "growth",       "quorum_wait"};
constexpr std::array worker_state_names{"up",    "detect", "waiting", "restart",
                                        "fetch", "redo",   "moving"};
constexpr std::array store_names{"site_storage", "rack_batteries", "capacitors"};

// Exact, where a double would not be.
std::string seconds(Duration length) {
  std::string text =
      fmt::format("{}.{:06}", length.count() / 1'000'000, length.count() % 1'000'000);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string learner_details(const JobPlan& job) {
  std::vector<std::string> learners;
  learners.reserve(job.learners.size());
  for (const JobPlan& learner : job.learners) {
    learners.push_back(fmt::format(R"({{"job_gpus":{},"step":{}}})", learner.training.gpus,
                                   seconds(learner.training.step)));
  }
  return learners.empty() ? "" : R"(,"learners":[)" + join(learners, ",") + "]";
}

// The trainer's fields are 0 for serving, and the workers' for plain training.
std::string job_details(const JobPlan& job, const Layout& layout) {
  const Holding& main = layout.holdings[job.holder];
  const Holding& workers = layout.holdings[job.workers.value_or(job.holder)];
  return fmt::format(
      R"("job_gpus":{},"replicas":{},"step":{},"workers":{},"worker_gpus":{},"batch":{}{})",
      job.training.gpus, job.trains() ? main.replicas() * job.given->learner_count() : 0,
      seconds(job.training.step), workers.independent ? workers.replicas() : 0,
      workers.independent ? workers.replica_gpus : 0, kind_of(*job.given).batch_seconds(job),
      learner_details(job));
}

std::string start_details(const Plan& plan) {
  const std::string format = fmt::format(R"(,"format":{},)", event_log_format);
  if (plan.scenario->job_names().empty())
    return format + job_details(*plan.sole_job(), plan.layout);
  std::vector<std::string> jobs;
  for (const JobPlan& job : plan.jobs)
    jobs.push_back(
        fmt::format("{}:{{{}}}", json_string(job.given->name), job_details(job, plan.layout)));
  return format + R"("jobs":{)" + join(jobs, ",") + "}";
}

// Whom it is about.
std::string subject_fields(const Observation& seen, const Plan& plan) {
  if (seen.holder == no_id<HolderId>) return "";
  const Holding& holding = plan.layout.holdings[seen.holder];
  const JobPlan& job = plan.jobs[holding.job];
  const bool is_of_learner = holding.learner && !seen.is<observed::JobDone>();
  const bool moves = seen.as<observed::DomainMove>() != nullptr || seen.is<observed::Eviction>();
  return (job.given->name.empty() ? "" : R"(,"job":)" + json_string(job.given->name)) +
         (is_of_learner ? fmt::format(R"(,"learner":{})", *holding.learner) : "") +
         (moves && seen.holder == job.workers ? R"(,"of_workers":true)" : "");
}

std::string part_fields(const observed::PartEvent& event) {
  return fmt::format(R"(,"component":"{}","index":{})", name_of(event.component), event.index);
}

std::string spare_part_field(SparePartId part, const Plan& plan) {
  return R"(,"part":)" + json_string(plan.scenario->faults.shop.parts[number(part)].name);
}

std::string details(const observed::Event& any, const Plan& plan) {
  return std::visit(
      Overloaded{
          [&](const observed::Start&) { return start_details(plan); },
          [](const observed::Spares& event) {
            return fmt::format(R"(,"free_domains":{})", event.free_domains);
          },
          [&](const observed::Stock& event) {
            return spare_part_field(event.part, plan) +
                   fmt::format(R"(,"on_shelf":{},"on_order":{},"awaited":{})", event.on_shelf,
                               event.on_order, event.awaited);
          },
          [&](const observed::PartOrdered& event) {
            return spare_part_field(event.part, plan) + fmt::format(R"(,"found":{})", event.found);
          },
          [&](const observed::PartDelivered& event) { return spare_part_field(event.part, plan); },
          [](const observed::Crews& event) {
            return fmt::format(R"(,"held":{},"awaited":{})", event.held, event.awaited);
          },
          [](const observed::Eviction& event) {
            return fmt::format(R"(,"domain":{})", number(event.domain));
          },
          [](const observed::WorkerChange& event) {
            return fmt::format(R"(,"worker":{},"state":"{}")", number(event.worker),
                               name_of(event.state));
          },
          [](const observed::Workers& event) {
            return fmt::format(
                R"(,"up":{},"stopped":{},"productive":{},"stalled":{},"corrupting":{})", event.up,
                event.stopped, event.productive, event.stalled, event.corrupting);
          },
          [](const observed::Queue& event) {
            return fmt::format(R"(,"batches":{},"per_second":{})", event.batches,
                               event.net_batches_per_second);
          },
          [](const observed::Eased& event) { return part_fields(event); },
          [](const observed::Repair& event) { return part_fields(event); },
          [](const std::derived_from<observed::PartEvent> auto& event) {
            return part_fields(event) + fmt::format(R"(,"struck_job":{})", event.struck_job);
          },
          [](const std::derived_from<observed::DomainMove> auto& event) {
            return fmt::format(R"(,"domain":{},"place":{})", number(event.domain),
                               number(event.place));
          },
          [](const observed::Degraded& event) {
            return fmt::format(R"(,"domain":{},"place":{},"gpus":{})", number(event.domain),
                               number(event.place), event.gpus);
          },
          [](const observed::BuildingOut& event) {
            return fmt::format(R"(,"building":{})", number(event.building));
          },
          [](const observed::BuildingIn& event) {
            return fmt::format(R"(,"building":{})", number(event.building));
          },
          [](const observed::Rate& event) {
            return fmt::format(R"(,"job_gpus":{},"live_gpus":{},"pace":{})", event.job_gpus,
                               event.live_gpus, event.pace) +
                   (event.speed == 1 ? "" : fmt::format(R"(,"speed":{})", event.speed));
          },
          [](const observed::JobRestart& event) {
            return fmt::format(R"(,"from":"{}")", event.from_memory ? "memory" : "storage");
          },
          [](const observed::NewActivity& event) {
            return fmt::format(R"(,"activity":"{}")", name_of(event.activity));
          },
          [](const observed::ReplicaOut& event) {
            return fmt::format(R"(,"replica":{})", number(event.replica));
          },
          [](const observed::ReplicaBack& event) {
            return fmt::format(R"(,"replica":{})", number(event.replica));
          },
          [](const observed::CheckpointTaken& event) {
            return fmt::format(R"(,"delta":{})", event.is_delta);
          },
          [](const observed::RolledBack& event) {
            return fmt::format(R"(,"training_lost":{})", seconds(event.training_lost));
          },
          [](const observed::Draw& event) {
            return fmt::format(R"(,"mean_watts":{},"peak_watts":{},"low_watts":{})",
                               event.mean_watts, event.peak_watts, event.low_watts);
          },
          [](const observed::GridEvent& event) {
            return fmt::format(R"(,"supply_watts":{},"length":{})", event.supply_watts,
                               seconds(event.length));
          },
          [](const observed::Backup& event) {
            const bool is_of_site = event.building == no_id<BuildingId>;
            return fmt::format(R"(,"store":"{}","building":{},"watts":{},"joules":{})",
                               store_names.at(number(event.store)),
                               is_of_site ? "null" : std::to_string(number(event.building)),
                               event.watts, event.joules);
          },
          [](const observed::Repeat& event) {
            return fmt::format(R"(,"period":{},"times":{})", seconds(event.period), event.times);
          },
          [](const auto&) { return std::string(); }},
      any);
}

}  // namespace

const char* name_of(Activity activity) {
  return activity_names.at(number(activity));
}

const char* name_of(WorkerState state) {
  return worker_state_names.at(number(state));
}

std::string event_line(const Observation& observation, const Plan& plan) {
  const std::string cause =
      observation.cause() == no_id<CauseId>
          ? ""
          : R"(,"cause":)" + json_string(plan.faults.causes[observation.cause()]);
  return fmt::format("{{\"time\":{},\"event\":\"{}\"{}{}{}}}\n",
                     seconds(observation.at - time_zero), observation.name(),
                     subject_fields(observation, plan), cause, details(observation.event, plan));
}

}  // namespace racksim

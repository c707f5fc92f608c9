#include "support/timeline.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "base/text.hpp"

namespace racksim::testing {
namespace {

constexpr const char* small_job = R"(
duration: 100min
replications: 1
cluster: {platform: clemente, spares: {gpus_per_domain: 8, domains: 0}}
job:
  gpus: 128
  step: 1min
  checkpoint: {interval: 30min, stall: 0s, persist: 0s}
  recovery: {detect: 2min, restart: 10min}
)";

double in_minutes(double hours) {
  return std::round(hours * 60e4) / 1e4;
}

double minute_of(const Observation& seen) {
  return in_minutes(to_hours(seen.at - time_zero));
}

std::shared_ptr<const Plan> plan_for(const std::vector<Hit>& script, Settings settings) {
  std::vector<std::string> entries;
  entries.reserve(script.size());
  for (const Hit& hit : script) {
    entries.push_back(fmt::format("{{at: {}us, component: {}, index: {}, repair: {}min{}}}",
                                  std::llround(hit.minute * 60e6), hit.component, hit.index,
                                  hit.repair_minutes,
                                  hit.more_keys.empty() ? "" : ", " + hit.more_keys));
  }
  if (!script.empty()) settings.push_back("faults.script=[" + join(entries, ", ") + "]");
  return make_plan(small_scenario(settings), {});
}

}  // namespace

Timeline::Timeline(const std::vector<Hit>& script, Settings settings)
    : plan_(plan_for(script, std::move(settings))),
      run_(audit_run(*plan_)),
      result_(plan_, {run_.tally}) {}

std::optional<JobId> Timeline::job_named(const std::string& name) const {
  for (const JobId id : plan_->jobs.ids()) {
    if (plan_->jobs[id].given->name == name) return id;
  }
  if (!name.empty()) throw std::invalid_argument("no job is called " + name);
  return std::nullopt;
}

double Timeline::minutes_of_all(std::optional<JobId> job, double gpu_hours) const {
  return in_minutes(gpu_hours / (job ? plan_->layout.gpus_of(*job) : plan_->layout.active_gpus));
}

std::string Timeline::ledger(const std::string& job) const {
  const std::optional<JobId> id = job_named(job);
  const Ledger& ledger = id ? run_.tally.jobs[*id].ledger : run_.tally.work.ledger;
  std::vector<std::string> entries;
  for (std::size_t index = 0; index < bucket_count; ++index) {
    const GpuTime time = ledger[static_cast<Bucket>(index)];
    if (time == 0) continue;
    entries.push_back(
        fmt::format("{} {}", ledger_figures()[index].name, minutes_of_all(id, to_gpu_hours(time))));
  }
  return join(entries, ", ");
}

std::string Timeline::causes(const std::string& job) const {
  const std::optional<JobId> id = job_named(job);
  std::vector<std::string> entries;
  for (const CauseResult& cause : result_.causes(id)) {
    entries.push_back(fmt::format("{} {} in {}", cause.name,
                                  minutes_of_all(id, cause.lost_gpu_hours), cause.interruptions));
  }
  return join(entries, ", ");
}

std::vector<std::string> Timeline::moves() const {
  std::vector<std::string> moves;
  for (const Observation& seen : run_.observations) {
    const auto* const move = seen.as<observed::DomainMove>();
    if (move == nullptr) continue;
    const std::string& job = plan_->jobs[plan_->layout.holdings[seen.holder].job].given->name;
    moves.push_back(fmt::format("at {} domain {} {} {}", minute_of(seen), number(move->domain),
                                seen.is<observed::DomainLeft>() ? "leaves" : "joins",
                                job.empty() ? fmt::format("place {}", number(move->place)) : job));
  }
  return moves;
}

std::vector<bool> Timeline::strikes() const {
  std::vector<bool> strikes;
  for (const Observation& seen : run_.observations) {
    if (seen.is<observed::Fault>()) strikes.push_back(event_in<observed::Fault>(seen).struck_job);
  }
  return strikes;
}

Minutes minutes_of(const Events& events) {
  Minutes times;
  times.reserve(events.size());
  for (const Observation& seen : events) times.push_back(minute_of(seen));
  return times;
}

Minutes Timeline::starts_of(Activity activity) const {
  Minutes times;
  for (const Observation& seen : run_.observations) {
    if (begins(seen, activity)) times.push_back(minute_of(seen));
  }
  return times;
}

Settings operator+(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

SharedScenario small_scenario(const Settings& settings) {
  return scenario_from(small_job, settings);
}

}  // namespace racksim::testing

#include "traces/fitting/trial.hpp"

#include <fmt/format.h>

#include "base/quantity.hpp"
#include "base/sample.hpp"
#include "run/run.hpp"
#include "scenario/load.hpp"
#include "traces/outage_recorder.hpp"

namespace racksim {

// A host to a domain makes up any number of hosts. The job is there only because a scenario needs
// one.
std::string fleet_text(const LoggedFleet& fleet, Duration span) {
  const int in_building = most_gpus_in_building / fleet.gpus_per_host;
  std::string text = fmt::format(R"(duration: {0}
warmup: 0s
job: {{gpus: {1}}}
platforms:
  logged: {{gpus_per_host: {1}, hosts_per_domain: 1}}
cluster:
  platform: logged
  spares: {{domains: 0}}
  buildings:
)",
                                 spell_duration(span), fleet.gpus_per_host);
  if (const int full = fleet.hosts / in_building; full > 0)
    text += fmt::format("    - {{count: {}, domains: {}}}\n", full, in_building);
  if (const int rest = fleet.hosts % in_building; rest > 0)
    text += fmt::format("    - {{domains: {}}}\n", rest);
  return text;
}

Trial try_model(const std::string& model, const std::vector<Outage>& outages,
                const LoggedFleet& fleet, Duration span, int replications,
                const Execution& execution) {
  auto scenario = std::make_shared<Scenario>(
      *parse_scenario(fleet_text(fleet, span) + model, "the fitted model",
                      {{fmt::format("replications={}", replications)}}));
  if (auto& trace = scenario->faults.trace) trace->outages = outages;
  const auto plan = make_plan(scenario, {});
  // The log is one run, so it is held against single runs and not against all of them pooled.
  std::vector<double> means;
  std::vector<double> p99s;
  HostsDown average;
  for (const Tally& tally : run_replications(
           *plan, {static_cast<std::uint64_t>(plan->scenario->seed), 0, replications}, execution)) {
    average.mean += means.emplace_back(tally.fleet.hosts_down_mean);
    average.p99 += p99s.emplace_back(tally.hosts_down.percentile(99));
  }
  return {{average.mean / replications, average.p99 / replications},
          {sample_of(means).standard_error(), sample_of(p99s).standard_error()}};
}

OutageLog log_of_model(const std::string& model, const LoggedFleet& fleet, Duration span) {
  const Plan plan(parse_scenario(fleet_text(fleet, span) + model, "the fitted model"));
  OutageRecorder recorder(plan);
  run_replications(plan, {static_cast<std::uint64_t>(plan.scenario->seed), 0, 1},
                   {.listener = [&](const Observation& seen) { recorder.note(seen); }});
  return recorder.log();
}

}  // namespace racksim

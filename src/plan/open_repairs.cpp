#include "plan/open_repairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "plan/fault_model.hpp"

namespace racksim {
namespace {

void add_kinds_of_trace(const Trace& trace, const Layout& layout, const FaultModel& model,
                        std::vector<RepairKind>& kinds) {
  std::vector<std::vector<Duration>> lengths(trace.causes.size());
  for (const Outage& outage : trace.outages) lengths[outage.cause].push_back(outage.length);
  const double tiles = static_cast<double>(layout.gpus) / trace.hosts / trace.gpus_per_host;
  for (std::size_t cause = 0; cause < lengths.size(); ++cause) {
    if (lengths[cause].empty()) continue;
    const Distribution length = Distribution::empirical(lengths[cause]);
    kinds.push_back({model.trace_causes[cause], length,
                     tiles * static_cast<double>(lengths[cause].size()) * to_hours(length.mean()) /
                         to_hours(trace.span)});
  }
}

void refuse_if_more_than_there_is(const Scenario& scenario, const Layout& layout,
                                  const std::vector<DomainId>& domains) {
  const Today& today = scenario.today.value();
  const auto refuse_over = [&](const char* key, int down, std::int64_t all,
                               const std::string& what) {
    if (down <= all) return;
    scenario.refuse_key(key,
                        fmt::format("found {}, but the cluster has {} {}. Give at most that many",
                                    with_commas(down), with_commas(all), what));
  };
  refuse_over("today.domains_down", today.domains_down, std::ssize(domains), "domains in service");
  std::vector<int> hosts;
  hosts.reserve(domains.size());
  for (const DomainId id : domains) hosts.push_back(parts_in(layout, Component::host, id).count);
  std::ranges::sort(hosts);
  refuse_over("today.hosts_down", today.hosts_down,
              std::accumulate(hosts.begin(), hosts.end() - today.domains_down, 0),
              today.domains_down > 0 ? "hosts in its other domains" : "hosts in service");
}

}  // namespace

OpenRepairs plan_open_repairs(const Scenario& scenario, const Layout& layout,
                              const FaultModel& model) {
  if (!scenario.today) return {};
  OpenRepairs open;
  for (const Building& building : layout.buildings) {
    if (building.in_service > time_zero) continue;
    for (const DomainId id : building.domains) open.domains.push_back(id);
  }
  refuse_if_more_than_there_is(scenario, layout, open.domains);

  for (const ResolvedClass& each : model.classes) {
    const FaultClass& given = *each.given;
    if (given.component > Component::domain) continue;
    (is_in_host(given.component) ? open.of_hosts : open.of_domains)
        .push_back({each.cause, given.repair,
                    draws_per_hour(each, layout) * to_hours(given.repair.mean())});
  }
  if (const auto& trace = scenario.faults.trace)
    add_kinds_of_trace(*trace, layout, model, open.of_hosts);
  for (auto* kinds : {&open.of_hosts, &open.of_domains})
    std::erase_if(*kinds, [](const RepairKind& kind) { return kind.backlog == 0; });
  if (open.of_domains.empty()) open.of_domains = open.of_hosts;
  if (open.of_hosts.empty()) open.of_hosts = open.of_domains;
  if (open.of_hosts.empty() && scenario.today->hosts_down + scenario.today->domains_down > 0) {
    scenario.refuse_key("today",
                        "nothing says how long these repairs take. Add `faults.preset`, or a class "
                        "of hosts or domains with a `repair` above 0s");
  }
  return open;
}

}  // namespace racksim

#include "topology/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "topology/allotment.hpp"
#include "topology/pools.hpp"

namespace racksim {
namespace {

PlatformId platform_id(Layout& layout, const Platform& platform) {
  for (const PlatformId id : layout.platforms.ids()) {
    if (layout.platforms[id].name == platform.name) return id;
  }
  return layout.platforms.add(platform);
}

// A pool for the cluster is one for each platform, since spares replace only their own.
PoolId pool_for(Layout& layout, PlatformId platform, SparePool scope) {
  for (const PoolId id : layout.pools.ids()) {
    if (scope == SparePool::cluster && layout.pools[id].platform == platform) return id;
  }
  return layout.pools.add({.platform = platform});
}

void add_buildings(Layout& layout, const Scenario& scenario, const BuildingGroup& group) {
  const Cluster& cluster = scenario.cluster;
  const Platform& platform = scenario.platform_or_default(group.platform);
  const PlatformId kind = platform_id(layout, platform);
  const CoolingKind cooling = scenario.cooling_of(group);
  const int cooled_together = scenario.cooling[cooling].domains;
  for (int copy = 0; copy < group.count; ++copy) {
    const int first = layout.domains.size();
    const BuildingId building = layout.buildings.add({group.name,
                                                      kind,
                                                      {first, first + group.domains},
                                                      scenario.instant_of(group.in_service),
                                                      0,
                                                      cooling,
                                                      cooled_together,
                                                      layout.cooling_units,
                                                      group.power_limit});
    const PoolId pool = pool_for(layout, kind, cluster.spares.pool);
    for (int local = 0; local < group.domains; ++local) {
      const DomainId domain =
          layout.domains.add({.building = building,
                              .gpus = {layout.gpus, platform.gpus_per_domain()},
                              .gpus_per_host = platform.gpus_per_host,
                              .first_host = layout.hosts,
                              .first_switch = layout.nvlink_switches,
                              .pod = layout.pods + local / cluster.pod_domains});
      add_to_pool(layout, pool, domain);
      layout.gpus += platform.gpus_per_domain();
      layout.hosts += platform.hosts_per_domain;
      layout.nvlink_switches += platform.nvlink_switches;
    }
    layout.pods += divide_up(group.domains, cluster.pod_domains);
    layout.cooling_units += divide_up(group.domains, cooled_together);
  }
}

// Buildings that share a name become name-0, name-1 and so on.
void number_namesakes(Layout& layout) {
  std::vector<std::string> names;
  for (const Building& building : layout.buildings) names.push_back(building.name);
  auto position = names.begin();
  for (Building& building : layout.buildings) {
    if (std::count(names.begin(), names.end(), *position) > 1) {
      building.name += fmt::format("-{}", std::count(names.begin(), position, *position));
    }
    ++position;
  }
}

// Buildings for the owners that are on this platform.
void build_to_size(Layout& layout, const Scenario& scenario, const Platform& platform,
                   std::vector<Request>& requests) {
  const Cluster& cluster = scenario.cluster;
  std::vector<Request*> owners;
  std::vector<Demand> demands;
  for (Request& request : requests) {
    if (request.holding.borrows ||
        &scenario.platform_or_default(request.job->platform) != &platform)
      continue;
    owners.push_back(&request);
    demands.push_back(request.demand);
  }
  const int slice = cluster.spares.slice_of(platform);
  const auto sized =
      size_buildings(demands, cluster.spares.domains, slice, platform.most_domains_in_building());
  if (sized.empty() || layout.buildings.size() + std::ssize(sized) > most_buildings) {
    scenario.refuse_key(
        owners.front()->key,
        fmt::format("with its spares this job needs over {} buildings. Use fewer GPUs or "
                    "fewer spares",
                    with_commas(most_buildings)));
  }
  std::vector<std::vector<Offer>> active(owners.size());
  for (const SizedBuilding& building : sized) {
    add_buildings(
        layout, scenario,
        {.name = "building", .count = 1, .platform = platform.name, .domains = building.domains()});
    for (std::size_t index = 0; index < owners.size(); ++index) {
      active[index].resize(layout.buildings.size(), {0, slice});
      active[index].back().domains = building.active_domains[index];
    }
  }
  for (std::size_t index = 0; index < owners.size(); ++index)
    owners[index]->deal = fill_domains(demands[index], active[index]);
}

// The entry that each building came from.
std::vector<BuildingGroup> entries_of_buildings(const Layout& layout, const Scenario& scenario) {
  std::vector<BuildingGroup> entries;
  for (const BuildingGroup& group : scenario.cluster.buildings) {
    entries.insert(entries.end(), group.count, group);
  }
  entries.resize(layout.buildings.size());
  return entries;
}

}  // namespace

Layout lay_out(const Scenario& scenario) {
  Layout layout;
  layout.pod_domains = scenario.cluster.pod_domains;
  layout.spare_unit = scenario.cluster.spares.unit;
  std::vector<Request> requests = requests_of(scenario);
  if (scenario.cluster.buildings.empty()) {
    for (const Platform* platform : scenario.platforms_in_use())
      build_to_size(layout, scenario, *platform, requests);
  }
  for (const BuildingGroup& group : scenario.cluster.buildings)
    add_buildings(layout, scenario, group);
  number_namesakes(layout);
  layout.network = lay_out_network(scenario, layout, entries_of_buildings(layout, scenario));
  add_holdings(scenario, layout, std::move(requests));
  return layout;
}

}  // namespace racksim

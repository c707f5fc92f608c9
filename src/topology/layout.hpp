// A scenario's hardware, numbered, and the places that its jobs need filled.
#pragma once

#include <string>
#include <vector>

#include "base/ids.hpp"
#include "scenario/scenario.hpp"
#include "topology/holding.hpp"
#include "topology/network_layout.hpp"

namespace racksim {

struct Building {
  std::string name;
  PlatformId platform{};
  IdRange<DomainId> domains;
  Instant in_service;
  int active_gpus = 0;  // On a healthy fleet, and without borrowed ones.
  CoolingKind cooling{};
  int cooled_together = 1;  // Domains of one unit.
  int first_cooling_unit = 0;
  std::optional<Rating> power_limit;
  // The buildings that jobs start in come first, and then the others with open and near ones first.
  // Random draws go by this number, so that an unused building changes no faults in the others.
  int order_of_use = 0;
  bool is_usable = false;  // Some job starts in it, or can take its spares.
};

struct Domain {
  BuildingId building{};
  PoolId pool{};
  int index_in_pool = 0;
  Span gpus;
  int gpus_per_host = 0;
  int first_host = 0;
  int first_switch = 0;
  int pod = 0;
  int section = 0;  // Of its pool.
};

// The domains that a pool has in one building.
struct Section {
  BuildingId building{};
  Span indexes;  // In the pool.
  int active_domains = 0;
};

// Domains of one platform that can stand in for each other.
struct Pool {
  PlatformId platform{};
  // Both are in the buildings' order of use.
  std::vector<DomainId> domains;
  std::vector<Section> sections;
  int active_domains = 0;
  int cold_spares = 0;

  int spare_domains() const { return static_cast<int>(domains.size()) - active_domains; }
  int warm_spares() const { return spare_domains() - cold_spares; }
};

struct Layout {
  Table<PlatformId, Platform> platforms;
  Table<BuildingId, Building> buildings;
  Table<DomainId, Domain> domains;
  Table<PoolId, Pool> pools;
  Table<HolderId, Holding> holdings;  // In the order in which they get hardware.
  NetworkLayout network;
  int gpus = 0;
  int hosts = 0;
  int nvlink_switches = 0;
  int pods = 0;
  int cooling_units = 0;
  int pod_domains = 0;
  SpareUnit spare_unit = SpareUnit::host;

  int active_gpus = 0;

  bool has_borrowers() const { return holdings[HolderId{holdings.size() - 1}].borrows; }
  int gpus_of(JobId job) const {
    int sum = 0;
    for (const Holding& holding : holdings) sum += holding.job == job ? holding.gpus : 0;
    return sum;
  }
  int gpus_in(BuildingId id) const {
    return buildings[id].domains.size() * platforms[buildings[id].platform].gpus_per_domain();
  }
  const Section& section_of(DomainId id) const {
    return pools[domains[id].pool].sections[domains[id].section];
  }
  // Whether its places can be filled in other buildings than their usual ones.
  bool can_change_buildings(const Holding& holding) const {
    for (const PoolId id : pools.ids()) {
      if (!holding.places_in[id].empty() && pools[id].sections.size() > 1) return true;
    }
    return false;
  }
  const Platform& platform_of(DomainId domain) const {
    return platforms[buildings[domains[domain].building].platform];
  }
};

// Throws InputError if a job does not fit.
Layout lay_out(const Scenario& scenario);

}  // namespace racksim

#include "topology/allotment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "topology/building_choice.hpp"
#include "topology/pools.hpp"
#include "topology/site.hpp"

namespace racksim {
namespace {

bool suits(const Request& request, const Platform& platform) {
  const std::vector<std::string>& names = request.platforms;
  return names.empty() || std::count(names.begin(), names.end(), platform.name) > 0;
}

std::string room_for(const Scenario& scenario, const Request& request) {
  const auto competes = [&](const Job& job) {
    return job.borrows.has_value() == request.holding.borrows && (&job != request.job || job.rl);
  };
  const bool shares = std::any_of(scenario.jobs.begin(), scenario.jobs.end(), competes);
  const bool is_named = !request.job->buildings.empty();
  const std::string buildings = is_named ? request.job->key("buildings") : "cluster.buildings";
  if (!request.holding.borrows)
    return fmt::format("`{}` beside the spares{}", buildings, shares ? " and the other work" : "");
  return fmt::format("the {}spare domains{}{}", scenario.cluster.spares.cold ? "warm " : "",
                     is_named ? fmt::format(" of `{}`", buildings) : "",
                     shares ? " beside the other work that borrows" : "");
}

// ", on 'a' or 'b'", or nothing for a job that may use any.
std::string platforms_clause(const Request& request) {
  std::vector<std::string> names = request.platforms;
  for (std::string& name : names) name = quote(name);
  return names.empty() ? "" : ", on " + one_of(names);
}

void refuse_unless_it_fits(const Scenario& scenario, const Request& request) {
  const bool borrows = request.holding.borrows;
  const std::string room = room_for(scenario, request) + platforms_clause(request);
  const int fitting = gpus_in(request.deal);
  const bool counts_gpus = !request.holding.independent;
  if (fitting == 0) {
    const std::string unit = !counts_gpus                  ? "of them"
                             : request.demand.replica_gpus ? "replica"
                                                           : "domain";
    scenario.refuse_key(
        request.key,
        fmt::format("not one {} fits into {}. {}", unit, room,
                    borrows ? "Keep more spares" : "Add domains there, or keep fewer spares"));
  }
  if (fitting >= request.demand.gpus.value_or(0)) return;
  const int each = counts_gpus ? 1 : request.demand.replica_gpus.value_or(1);
  scenario.refuse_key(
      request.key,
      fmt::format("{}{} do not fit into {}. Use at most {}{}, or {}",
                  with_commas(request.demand.gpus.value_or(0) / each), counts_gpus ? " GPUs" : "",
                  room, with_commas(fitting / each), counts_gpus ? " or fill" : "",
                  borrows ? "keep more spares" : "add domains"));
}

// Those that the job names, by their own names or that of their entry. Without names, all.
Table<BuildingId, char> buildings_for(const Scenario& scenario, const Layout& layout,
                                      const Request& request) {
  const std::vector<std::string>& names = request.job->buildings;
  Table<BuildingId, char> is_named(layout.buildings.size(), names.empty() ? 1 : 0);
  std::vector<std::string> entries;
  for (const BuildingGroup& group : scenario.cluster.buildings)
    entries.insert(entries.end(), group.count, group.name);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string key = request.job->key(fmt::format("buildings.{}", index));
    std::vector<std::string> known;
    bool is_known = false;
    for (const BuildingId id : layout.buildings.ids()) {
      const Building& building = layout.buildings[id];
      known.push_back(building.name);
      if (names[index] != building.name && names[index] != entries[number(id)]) continue;
      is_known = true;
      is_named[id] = 1;
      if (suits(request, layout.platforms[building.platform])) continue;
      scenario.refuse_key(
          key, fmt::format("{} holds {}, and the job runs{}. Name another building, or change `{}`",
                           quote(building.name), quote(layout.platforms[building.platform].name),
                           platforms_clause(request).substr(1), request.job->key("platform")));
    }
    if (is_known) continue;
    scenario.refuse_key(key, fmt::format("{} is not in `cluster.buildings`; {}",
                                         quote(names[index]), suggest(names[index], known)));
  }
  return is_named;
}

// Of light, from each building to the first hub.
Table<BuildingId, double> delays_to_first_hub(const Layout& layout) {
  const Site site(layout);
  Table<BuildingId, double> delays;
  for (const BuildingId id : layout.buildings.ids()) {
    const auto route = site.route(site.node_of(id), site.node_of(HubId{0}), site.healthy());
    delays.add(route ? route->delay_seconds : HUGE_VAL);
  }
  return delays;
}

// The domains that are dealt to the owners, or those that are dealt to the borrowers.
struct Vacancies {
  std::vector<Room> rooms;
  std::vector<std::vector<DomainId>> domains;  // By room.
};

// Each pool's domains that have no owner, but for its cold spares.
Vacancies vacancies_in(const Scenario& scenario, const Layout& layout, const Owners& owners,
                       const Table<BuildingId, double>& delays) {
  Vacancies vacant;
  for (const PoolId id : layout.pools.ids()) {
    const Pool& pool = layout.pools[id];
    int left = pool.warm_spares();
    for (const Section& section : pool.sections) {
      std::vector<DomainId>& domains = vacant.domains.emplace_back();
      for (int index = section.indexes.first; index < section.indexes.past(); ++index) {
        if (owners[pool.domains[index]] == no_id<JobId> && left-- > 0)
          domains.push_back(pool.domains[index]);
      }
      vacant.rooms.push_back(
          {.pool = id,
           .building = section.building,
           .domains = static_cast<int>(domains.size()),
           .slice = scenario.cluster.spares.slice_of(layout.platforms[pool.platform]),
           .opens = layout.buildings[section.building].in_service,
           .delay_seconds = delays[section.building]});
    }
  }
  return vacant;
}

Amount spares_kept_from(const Request& request, const Scenario& scenario) {
  return request.holding.borrows ? Amount{} : scenario.cluster.spares.domains;
}

void judge_rooms(const Scenario& scenario, const Layout& layout, const Request& request,
                 std::vector<Room>& rooms) {
  const Job& job = *request.job;
  const Table<BuildingId, char> is_named = buildings_for(scenario, layout, request);
  for (Room& room : rooms) {
    const Platform& platform = layout.platforms[layout.pools[room.pool].platform];
    if (request.holding.learner == 0) room.learners = 0;
    room.suits = is_named[room.building] != 0 && suits(request, platform);
    room.speed = request.holding.independent ? platform.speed : job.speed_on(platform);
    // It is the last resort, at which the model is refused.
    if (job.model && !platform.peak_at(job.model->precision)) room.speed = 0;
  }
}

// For the first learner of a job. Under `fill` it is the largest size that all of them can have.
int gpus_of_each_learner(const Scenario& scenario, const Request& request,
                         const std::vector<Room>& rooms) {
  const int count = request.job->learner_count();
  const int gpus =
      largest_learner(count, request.demand, rooms, spares_kept_from(request, scenario));
  if (gpus >= request.demand.gpus.value_or(1)) return gpus;
  scenario.refuse_key(
      request.key,
      fmt::format("there is too little room for {} in {}{}. Use {}, or add domains",
                  counted(count, "equal learner"), room_for(scenario, request),
                  platforms_clause(request),
                  gpus > 0 ? fmt::format("at most {} GPUs or fill", with_commas(gpus * count))
                           : "fewer learners"));
}

void deal(const Scenario& scenario, std::vector<Room>& rooms, Request& request) {
  const bool spreads = !request.job->buildings.empty() && !request.demand.packs;
  const auto rule = !request.demand.gpus      ? deal_all_that_is_left
                    : spreads                 ? deal_to_all
                    : request.holding.learner ? deal_to_learner
                                              : deal_to_fewest;
  request.deal = rule(request.demand, rooms, spares_kept_from(request, scenario));
  refuse_unless_it_fits(scenario, request);
  take_from(rooms, request.deal);
}

// Jobs of a given size go before those that take all that is left. Within both, those that name
// their buildings go first, and then those with the fewest platforms to choose from.
void deal_in_turn(const Scenario& scenario, const Layout& layout, std::vector<Room> rooms,
                  std::vector<Request*> order) {
  const auto turn = [&](const Request* request) {
    const auto is_suited = [&](const Platform& platform) { return suits(*request, platform); };
    return std::tuple(!request->demand.gpus, request->job->buildings.empty(),
                      std::count_if(layout.platforms.begin(), layout.platforms.end(), is_suited));
  };
  std::stable_sort(order.begin(), order.end(), [&](const Request* left, const Request* right) {
    return turn(left) < turn(right);
  });
  int learner_gpus = 0;
  for (Request* request : order) {
    judge_rooms(scenario, layout, *request, rooms);
    if (request->holding.learner == 0)
      learner_gpus = gpus_of_each_learner(scenario, *request, rooms);
    if (request->holding.learner) request->demand.gpus = learner_gpus;
    deal(scenario, rooms, *request);
  }
}

// Each takes the lowest domains of a room that those before it leave.
void pick_domains(const Vacancies& vacant, const std::vector<Request*>& requests) {
  for (std::size_t room = 0; room < vacant.rooms.size(); ++room) {
    auto next = vacant.domains[room].begin();
    for (Request* request : requests) {
      request->deal.resize(vacant.rooms.size());
      for (auto left = request->deal[room].size(); left > 0; --left)
        request->domains.push_back(*next++);
    }
  }
}

// Those that jobs start in, and then the others with open and near ones first.
std::vector<BuildingId> buildings_by_use(const Layout& layout, const Owners& owners,
                                         const Table<BuildingId, double>& delays) {
  std::vector<BuildingId> order;
  for (const BuildingId id : layout.buildings.ids()) order.push_back(id);
  const auto rank = [&](BuildingId id) {
    const Building& building = layout.buildings[id];
    const bool is_used = owners[DomainId{building.domains.first}] != no_id<JobId>;
    return is_used ? std::tuple(false, time_zero, 0.0)
                   : std::tuple(true, building.in_service, delays[id]);
  };
  std::stable_sort(order.begin(), order.end(),
                   [&](BuildingId left, BuildingId right) { return rank(left) < rank(right); });
  return order;
}

void add_places(Layout& layout, Request& request) {
  Holding& holding = request.holding;
  holding.gpus_in = Table<BuildingId, int>(layout.buildings.size());
  holding.places_in = Table<PoolId, std::vector<PlaceId>>(layout.pools.size());
  auto usual = request.domains.begin();
  for (const std::vector<int>& used : request.deal) {
    for (const int gpus : used) {
      const Domain& domain = layout.domains[*usual];
      std::vector<PlaceId>& places = holding.places_in[domain.pool];
      places.push_back(holding.places.add({domain.pool,
                                           static_cast<int>(places.size()),
                                           {holding.gpus, gpus},
                                           *usual++,
                                           domain.building,
                                           time_zero,
                                           gpus}));
      holding.gpus += gpus;
      holding.gpus_in[domain.building] += gpus;
      if (holding.borrows) continue;
      layout.buildings[domain.building].active_gpus += gpus;
      layout.active_gpus += gpus;
    }
  }
  holding.replica_gpus = request.demand.replica_gpus.value_or(holding.gpus);
}

// A job that fills the fleet grows with it. A replica joins once all of its buildings are there.
void schedule_growth(const Scenario& scenario, const Layout& layout, Request& request) {
  Holding& holding = request.holding;
  Table<ReplicaId, Instant> complete(holding.replicas());
  for (Place& place : holding.places) {
    place.opens = layout.buildings[place.home].in_service;
    for (const ReplicaId replica : holding.replicas_of(place.ranks)) {
      complete[replica] = std::max(complete[replica], place.opens);
    }
  }
  Instant first = never;
  for (Place& place : holding.places) {
    if (request.demand.replica_gpus) {
      place.opens = complete[ReplicaId{holding.replicas_of(place.ranks).first}];
    }
    first = std::min(first, place.opens);
  }
  // The first learner has the earliest buildings, and the others can begin later.
  if (first > time_zero && holding.learner.value_or(0) == 0) {
    scenario.refuse_key(
        "cluster.buildings",
        holding.borrows ? "no spare domain that a job would borrow is in service at its start. "
                          "Give that job a number of `gpus`, or keep spares in each building"
                        : "no part of the job is in service at its start. Remove `in_service` from "
                          "the first buildings");
  }
}

void check_least_replicas(const Scenario& scenario, const Request& request) {
  const auto& replica = request.job->recovery.replica;
  const int replicas = request.holding.replicas();
  if (!replica || request.holding.independent || replica->min.of(replicas) <= replicas) return;
  scenario.refuse_key(
      request.job->key("recovery.replica.min"),
      fmt::format("found {}, but {} has {}. Use 1 to {}, or a share", replica->min.count,
                  request.holding.learner ? "each learner" : "the job",
                  counted(replicas, "replica"), replicas));
}

void allow_degraded_domains(const Scenario& scenario, Request& request) {
  const Job& job = *request.job;
  Holding& holding = request.holding;
  if (!job.recovery.degrade || holding.independent) return;
  const Amount& least = job.recovery.degrade->min;
  int largest = 0;
  for (Place& place : holding.places) {
    largest = std::max(largest, place.ranks.count);
    place.least_gpus = std::min(least.of(place.ranks.count), place.ranks.count);
    holding.degrades = holding.degrades || place.least_gpus < place.ranks.count;
  }
  if (largest > holding.replica_gpus) {
    scenario.refuse_key(job.key("recovery.degrade"),
                        fmt::format("it slows the one replica that a domain is part of, but here "
                                    "several share a domain. Use at least {} in `{}`",
                                    largest, job.key("recovery.replica.gpus")));
  }
  if (least.of(largest) > largest) {
    scenario.refuse_key(job.key("recovery.degrade.min"),
                        fmt::format("found {}, but the job has at most {} in a domain. Use fewer, "
                                    "or a share",
                                    least.count, counted(largest, "GPU")));
  }
}

void mark_usable_buildings(Layout& layout) {
  for (Building& building : layout.buildings) building.is_usable = building.active_gpus > 0;
  for (const PoolId pool : layout.pools.ids()) {
    const auto is_there = [&](const Holding& holding) { return !holding.places_in[pool].empty(); };
    if (std::ranges::none_of(layout.holdings, is_there)) continue;
    for (const Section& section : layout.pools[pool].sections)
      layout.buildings[section.building].is_usable = true;
  }
}

}  // namespace

void add_holdings(const Scenario& scenario, Layout& layout, std::vector<Request> requests) {
  const Spares& spares = scenario.cluster.spares;
  const Table<BuildingId, double> delays = delays_to_first_hub(layout);
  std::vector<Request*> owning;
  std::vector<Request*> borrowing;
  for (Request& request : requests)
    (request.holding.borrows ? borrowing : owning).push_back(&request);

  Owners owners(layout.domains.size(), no_id<JobId>);
  const Vacancies all = vacancies_in(scenario, layout, owners, delays);
  if (!scenario.cluster.buildings.empty()) deal_in_turn(scenario, layout, all.rooms, owning);
  pick_domains(all, owning);
  for (const Request* request : owning) {
    for (const DomainId domain : request->domains) owners[domain] = request->holding.job;
  }

  const std::vector<BuildingId> order = buildings_by_use(layout, owners, delays);
  for (int index = 0; index < std::ssize(order); ++index)
    layout.buildings[order[index]].order_of_use = index;
  sort_pools(layout, order);
  count_active_domains(layout, owners);
  for (Pool& pool : layout.pools) pool.cold_spares = spares.cold_among(pool.spare_domains());
  if (!spares.shared) split_pools_by_job(layout, owners, static_cast<int>(scenario.jobs.size()));

  const Vacancies warm = vacancies_in(scenario, layout, owners, delays);
  deal_in_turn(scenario, layout, warm.rooms, borrowing);
  pick_domains(warm, borrowing);

  for (Request& request : requests) {
    add_places(layout, request);
    check_least_replicas(scenario, request);
    allow_degraded_domains(scenario, request);
    if (request.holding.grows) schedule_growth(scenario, layout, request);
    layout.holdings.add(std::move(request.holding));
  }
  mark_usable_buildings(layout);
}

}  // namespace racksim

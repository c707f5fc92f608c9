#include "model/faults/rollouts.hpp"

#include <algorithm>
#include <map>

namespace racksim {
namespace {

// Whether spares in the section are open, and slow none of the pool's owners in `building`.
bool serves(const Layout& layout, const Fleet& fleet, PoolId pool, const Section& section,
            BuildingId building) {
  if (!fleet.network().is_in_service(section.building)) return false;
  for (const HolderId holder : layout.holdings.ids()) {
    const Holding& holding = layout.holdings[holder];
    if (!holding.borrows && holding.gpus_in[building] > 0 && !holding.places_in[pool].empty() &&
        fleet.remote_spares().would_slow(holder, section.building))
      return false;
  }
  return true;
}

// Cold and borrowed spares count, since a roll-out calls for them ahead. A pool that could never
// cover so many domains does not wait for more than all of its spares.
bool can_stand_in(const Layout& layout, const Fleet& fleet, PoolId pool, BuildingId building,
                  int domains) {
  const Occupancy& occupancy = fleet.occupancy();
  std::vector<Span> serving;
  for (const Section& section : layout.pools[pool].sections) {
    if (!serves(layout, fleet, pool, section, building)) continue;
    domains -= static_cast<int>(occupancy.standing_by(pool, section).size());
    if (domains <= 0) return true;
    serving.push_back(section.indexes);
  }
  const auto is_broken = [&](DomainId domain) {
    return !occupancy.is_owned(domain) && !occupancy.stands_by(domain);
  };
  const auto first = layout.pools[pool].domains.begin();
  return std::none_of(serving.begin(), serving.end(), [&](Span indexes) {
    return std::any_of(first + indexes.first, first + indexes.past(), is_broken);
  });
}

}  // namespace

FirmwareRollouts::FirmwareRollouts(ClassDraws& draws) : draws_(draws) {
  const Scenario& scenario = *draws.plan().scenario;
  const Layout& layout = draws.plan().layout;
  for (const FirmwareRollout& rollout : scenario.maintenance.rollouts) {
    const auto index = static_cast<int>(next_domain_.size());
    const Instant at = scenario.instant_of(rollout.at);
    began_ = std::min(began_, at);
    next_domain_.emplace_back();
    for (const BuildingId id : layout.buildings.ids()) {
      const Building& building = layout.buildings[id];
      next_domain_.back().add(building.domains.first);
      // A building that comes later has the new firmware from the start.
      if (building.in_service > at) {
        draws.update_firmware(building.domains, index);
        continue;
      }
      const int pods = divide_up(building.domains.size(), layout.pod_domains);
      for (int crew = 0; crew < std::min(rollout.pods_at_once, pods); ++crew)
        crews_.add(at, {index, id, {}});
    }
  }
}

std::optional<Fault> FirmwareRollouts::take(const Fleet& fleet) {
  constexpr Duration patience = std::chrono::minutes{10};
  const Plan& plan = draws_.plan();
  const Instant now = crews_.next();
  const Crew crew = crews_.take();
  draws_.update_firmware(crew.finishing, crew.rollout);
  if (crew.finishing.size() > 0) last_done_ = now;

  int& first = next_domain_[crew.rollout][crew.building];
  if (first == plan.layout.buildings[crew.building].domains.past) return std::nullopt;
  const Part pod{Component::pod, DomainId{first}, plan.layout.domains[DomainId{first}].pod};
  const IdRange<DomainId> domains = reach_of(plan.layout, pod).domains;
  if (!spares_suffice(domains, fleet)) {
    crews_.add(now + patience, {crew.rollout, crew.building, {}});
    return std::nullopt;
  }
  first = domains.past;
  const FirmwareRollout& rollout = plan.scenario->maintenance.rollouts[crew.rollout];
  const Uniforms uniforms = draws_.random().draw({stream_named("maintenance.rollouts"),
                                                  subject_of(plan.layout, pod.domain),
                                                  static_cast<std::uint64_t>(crew.rollout)});
  Fault update{plan.faults.rollout_causes[crew.rollout], pod,
               std::max(rollout.pod_time.quantile(uniforms[0]), one_tick)};
  update.course = Course::update;
  update.planned_stop = rollout.stop;
  crews_.add(now + update.repair, {crew.rollout, crew.building, domains});
  return update;
}

bool FirmwareRollouts::spares_suffice(IdRange<DomainId> pod, const Fleet& fleet) const {
  const Layout& layout = draws_.plan().layout;
  const Occupancy& occupancy = fleet.occupancy();
  std::map<PoolId, int> needed;
  for (const DomainId domain : pod)
    needed[layout.domains[domain].pool] +=
        occupancy.stands_by(domain) || occupancy.is_owned(domain) ? 1 : 0;
  const BuildingId building = layout.domains[DomainId{pod.first}].building;
  return std::all_of(needed.begin(), needed.end(), [&](const auto& entry) {
    return fleet.empty_places(entry.first) == 0 &&
           can_stand_in(layout, fleet, entry.first, building, entry.second);
  });
}

Duration FirmwareRollouts::length(Instant now) const {
  return std::max(no_time, (crews_.next() == never ? last_done_ : now) - began_);
}

}  // namespace racksim

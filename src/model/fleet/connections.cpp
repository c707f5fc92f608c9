#include "model/fleet/connections.hpp"

#include <algorithm>
#include <utility>

#include "topology/network_parts.hpp"

namespace racksim {

Connections::Connections(const Plan& plan)
    : layout_(plan.layout),
      site_(plan.site),
      network_(layout_, site_),
      building_shares_(layout_),
      senders_(plan.senders()),
      connected_(layout_.buildings.size(), 1),
      cut_by_(layout_.buildings.size(), no_id<CauseId>) {
  for (const BuildingId id : layout_.buildings.ids()) {
    if (!network_.is_in_service(id))
      next_opening_ = std::min(next_opening_, layout_.buildings[id].in_service);
  }
}

std::vector<Reach> Connections::users_of(const Part& part) const {
  if (part.domain != no_id<DomainId>) return {users_of_fabric_part(layout_, part)};
  std::vector<Reach> users;
  for (const BuildingId user : users_of_bag_part(layout_, site_, network_.bandwidths(), part))
    users.push_back({layout_.buildings[user].domains, {}});
  return users;
}

NetworkChange Connections::take_out(const Fault& fault) {
  const NetworkChange change = network_.count_outage(fault.part, 1);
  if (fault.repair == no_time || !change.any()) return change;
  (fault.part.component == Component::storage ? storage_cause_ : last_cause_) = fault.cause;
  if (change.bag) note_cuts(fault.cause);
  return change;
}

NetworkChange Connections::put_back(const Part& part, CauseId cause) {
  const NetworkChange change = network_.count_outage(part, -1);
  if (change.bag) note_cuts(cause);
  return change;
}

// A building that is cut off before its date leaves the job short only then.
void Connections::note_cuts(CauseId cause) {
  if (next_opening_ == never) return;
  Table<BuildingId, CauseId> cut_by(cut_by_.size(), no_id<CauseId>);
  for (const BuildingId id : site_.cut_off(network_.bandwidths()))
    cut_by[id] = cut_by_[id] == no_id<CauseId> ? cause : cut_by_[id];
  cut_by_ = std::move(cut_by);
}

std::vector<BuildingId> Connections::open_next() {
  const Instant now = std::exchange(next_opening_, never);
  std::vector<BuildingId> opened;
  for (const BuildingId id : layout_.buildings.ids()) {
    const Instant opens = layout_.buildings[id].in_service;
    if (opens > now) next_opening_ = std::min(next_opening_, opens);
    if (opens != now) continue;
    network_.put_into_service(id);
    opened.push_back(id);
  }
  return opened;
}

std::vector<BuildingId> Connections::take_switched() {
  std::vector<BuildingId> switched;
  for (const BuildingId id : connected_.ids()) {
    const char connected = network_.is_connected(id) ? 1 : 0;
    if (std::exchange(connected_[id], connected) != connected) switched.push_back(id);
  }
  return switched;
}

HolderId Connections::follow_moves(const Placements& placements) {
  HolderId first = no_id<HolderId>;
  const std::uint64_t moved = std::exchange(moved_, 0);
  for (const HolderId holder : placements.ids()) {
    const bool has_spread = (moved & bit_of(holder)) != 0 &&
                            building_shares_.follow(holder, placements[holder].held_by_building());
    if (has_spread && first == no_id<HolderId>) first = holder;
  }
  return first;
}

}  // namespace racksim

#include "model/network/syncs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace racksim {

Syncs::Syncs(Lanes& lanes, SyncRates rates)
    : lanes_(lanes),
      rates_(std::move(rates)),
      demands_(rates_.size()),
      paces_(lanes.exchanges().size(), 1) {
  for (const HolderId holder : rates_.ids()) {
    if (rates_[holder] > 0) learners_ |= bit_of(holder);
  }
  if (learners_ != 0) links_ = Table<LinkId, Link>(lanes.site().links().size());
}

void Syncs::follow_bag() {
  if (learners_ == 0) return;
  count(0);
  for (const HolderId learner : IdsIn<HolderId>{learners_}) {
    for (const auto& [link, own] : demands_[learner]) {
      links_[link].users.clear();
      links_[link].equal_part = HUGE_VAL;
    }
  }
  for (const HolderId learner : IdsIn<HolderId>{learners_}) find_demands(learner);
  count(learners_);
  narrow_.clear();
  for (const LinkId id : IdRange<LinkId>{0, number(lanes_.site().storage_link())}) {
    const Demand& demand = links_[id].demand;
    if (demand.syncs > 0 && demand.total() > lanes_.bandwidths(bag_zone)[id]) narrow_.push_back(id);
  }
}

// Each of its buildings sends its part to the syncer at the first hub, and gets as much back.
void Syncs::find_demands(HolderId learner) {
  auto& demands = demands_[learner];
  demands.clear();
  const auto on = [&](LinkId link) -> Demand& {
    const auto known = std::ranges::find(demands, link, &std::pair<LinkId, Demand>::first);
    return (known != demands.end() ? *known : demands.emplace_back(link, Demand{})).second;
  };
  const Site& site = lanes_.site();
  const NodeId syncer = site.node_of(HubId{0});
  const auto& gpus_in = lanes_.building_shares().of(learner);
  const double of_each_gpu = rates_[learner] / std::accumulate(gpus_in.begin(), gpus_in.end(), 0);
  for (const BuildingId id : gpus_in.ids()) {
    if (gpus_in[id] == 0) continue;
    for (const LaneId lane :
         {lanes_.between(site.node_of(id), syncer), lanes_.between(syncer, site.node_of(id))}) {
      const Route* const route = lanes_.route(lane);
      if (route == nullptr) continue;  // A building that is cut off does not train.
      for (const LinkId link : route->links)
        on(link).syncs += std::llrint(of_each_gpu * gpus_in[id]);
    }
  }
  const Ring& ring = lanes_.ring(learner);
  const double of_ring =
      lanes_.exchanges()[learner]->mean_rate(ring, lanes_.times_at_full_rate(learner));
  for (const Route& hop : ring.hops) {
    for (const LinkId link : hop.links) on(link).rings += std::llrint(of_ring);
  }
  for (const auto& [link, own] : demands) {
    auto& users = links_[link].users;
    const auto total_of = [](const auto& user) { return user.second.total(); };
    users.emplace(std::ranges::upper_bound(users, own.total(), {}, total_of), learner, own);
  }
}

void Syncs::count(ExchangeSet syncing) {
  for (const HolderId learner : IdsIn<HolderId>{std::exchange(counted_, syncing) ^ syncing}) {
    const int sign = (syncing & bit_of(learner)) != 0 ? 1 : -1;
    for (const auto& [link, own] : demands_[learner]) {
      Demand& demand = links_[link].demand;
      demand.syncs += sign * own.syncs;
      demand.rings += sign * own.rings;
    }
  }
}

void Syncs::begin_round() {
  if (!std::exchange(round_is_over_, false)) return;
  for (const LinkId id : in_use_) {
    Link& link = links_[id];
    link.others = link.senders = 0;
    link.equal_part = HUGE_VAL;
  }
  in_use_.clear();
}

void Syncs::add_sender(const Route& route, double rate) {
  begin_round();
  for (const LinkId id : route.links) {
    if (links_[id].senders++ == 0) in_use_.push_back(id);
    links_[id].others += rate;
  }
}

// Returns whether any learner gets less than it asks for.
bool Syncs::share_link(LinkId id) {
  Link& link = links_[id];
  const double bandwidth = lanes_.bandwidths(bag_zone)[id];
  link.equal_part = HUGE_VAL;
  link.left = bandwidth - static_cast<double>(link.demand.syncs);
  if (link.demand.syncs == 0 ||
      link.demand.total() <= std::max(bandwidth - link.others, bandwidth / (link.senders + 1)))
    return false;
  const auto syncs = [&](const auto& user) { return (counted_ & bit_of(user.first)) != 0; };
  auto unserved = static_cast<double>(std::ranges::count_if(link.users, syncs));
  double free = bandwidth;
  link.left = bandwidth;
  for (const auto& user : link.users) {
    if (!syncs(user)) continue;
    const Demand& own = user.second;
    const double part = std::max(free / (unserved + link.senders), (free - link.others) / unserved);
    if (own.total() > part) link.equal_part = std::min(link.equal_part, part);
    const double granted = std::min(own.total(), link.equal_part);
    if (granted > 0) link.left -= granted * static_cast<double>(own.syncs) / own.total();
    free -= granted;
    --unserved;
  }
  return link.equal_part < HUGE_VAL;
}

ExchangeSet Syncs::share(ExchangeSet syncing) {
  begin_round();
  round_is_over_ = true;
  if (!narrow_.empty() || !in_use_.empty()) count(syncing & learners_);
  bool any_is_full = false;
  for (const auto* ids : {&narrow_, &in_use_}) {
    for (const LinkId id : *ids) any_is_full = share_link(id) || any_is_full;
  }
  return follow_paces(any_is_full);
}

ExchangeSet Syncs::follow_paces(bool any_link_is_full) {
  ExchangeSet changed = 0;
  const ExchangeSet slowed_before = std::exchange(slowed_, 0);
  for (const HolderId learner : IdsIn<HolderId>{any_link_is_full ? learners_ : slowed_before}) {
    double pace = 1;
    for (const auto& [link, own] : demands_[learner])
      pace = std::min(pace, links_[link].equal_part / own.total());
    if (pace < 1) slowed_ |= bit_of(learner);
    if (std::exchange(paces_[learner], pace) != pace) changed |= bit_of(learner);
  }
  return changed;
}

double Syncs::share_left(const Route& route) const {
  double share = 1;
  for (const LinkId id : route.links) {
    if (links_[id].demand.syncs > 0) share = std::min(share, links_[id].left / links_[id].others);
  }
  return share;
}

double Syncs::bandwidth_left(const Route& route) const {
  double most = HUGE_VAL;
  for (const LinkId id : route.links) {
    const Link& link = links_[id];
    if (link.demand.syncs == 0) continue;
    const auto sharing = 1 + std::ranges::count_if(link.users, [&](const auto& user) {
                           return (counted_ & bit_of(user.first)) != 0;
                         });
    most = std::min(
        most, std::max(link.left, lanes_.bandwidths(bag_zone)[id] / static_cast<double>(sharing)));
  }
  return most;
}

}  // namespace racksim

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
  for (const LinkId id : narrow_) links_[id].pace = 1;
  for (const HolderId learner : IdsIn<HolderId>{learners_}) find_demands(learner);
  count(learners_);
  narrow_.clear();
  for (const LinkId id : IdRange<LinkId>{0, number(lanes_.site().storage_link())}) {
    const Demand& demand = links_[id].demand;
    if (demand.syncs > 0 &&
        static_cast<double>(demand.syncs + demand.rings) > lanes_.bandwidths(bag_zone)[id])
      narrow_.push_back(id);
  }
}

// Each of its buildings sends its part to the syncer at the first hub, and gets as much back.
void Syncs::find_demands(HolderId learner) {
  auto& demands = demands_[learner];
  demands.clear();
  const auto on = [&](LinkId link) -> Demand& {
    const auto known = std::ranges::find(demands, link, &std::pair<LinkId, Demand>::first);
    return (known != demands.end() ? *known : demands.emplace_back(link, Demand{0, 0, 1})).second;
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
}

void Syncs::count(ExchangeSet syncing) {
  for (const HolderId learner : IdsIn<HolderId>{std::exchange(counted_, syncing) ^ syncing}) {
    const int sign = (syncing & bit_of(learner)) != 0 ? 1 : -1;
    for (const auto& [link, own] : demands_[learner]) {
      Demand& demand = links_[link].demand;
      demand.syncs += sign * own.syncs;
      demand.rings += sign * own.rings;
      demand.learners += sign;
    }
  }
}

void Syncs::begin_round() {
  if (!std::exchange(round_is_over_, false)) return;
  for (const LinkId id : in_use_) links_[id] = {links_[id].demand};
  in_use_.clear();
}

void Syncs::add_sender(const Route& route, double rate) {
  begin_round();
  for (const LinkId id : route.links) {
    if (links_[id].senders++ == 0) in_use_.push_back(id);
    links_[id].others += rate;
  }
}

ExchangeSet Syncs::share(ExchangeSet syncing) {
  begin_round();
  round_is_over_ = true;
  if (!narrow_.empty() || !in_use_.empty()) count(syncing & learners_);
  bool any_is_full = false;
  for (const auto* ids : {&narrow_, &in_use_}) {
    for (const LinkId id : *ids) {
      Link& link = links_[id];
      link.pace = 1;
      if (link.demand.syncs == 0) continue;
      const double bandwidth = lanes_.bandwidths(bag_zone)[id];
      const double granted =
          std::max(bandwidth - link.others,
                   bandwidth * link.demand.learners / (link.demand.learners + link.senders));
      link.pace =
          std::min(1.0, granted / static_cast<double>(link.demand.syncs + link.demand.rings));
      any_is_full = any_is_full || link.pace < 1;
    }
  }
  return follow_paces(any_is_full);
}

ExchangeSet Syncs::follow_paces(bool any_link_is_full) {
  ExchangeSet changed = 0;
  const ExchangeSet slowed_before = std::exchange(slowed_, 0);
  for (const HolderId learner : IdsIn<HolderId>{any_link_is_full ? learners_ : slowed_before}) {
    double pace = 1;
    for (const auto& [link, own] : demands_[learner]) pace = std::min(pace, links_[link].pace);
    if (pace < 1) slowed_ |= bit_of(learner);
    if (std::exchange(paces_[learner], pace) != pace) changed |= bit_of(learner);
  }
  return changed;
}

double Syncs::left_on(LinkId link) const {
  return lanes_.bandwidths(bag_zone)[link] -
         static_cast<double>(links_[link].demand.syncs) * links_[link].pace;
}

double Syncs::share_left(const Route& route) const {
  double share = 1;
  for (const LinkId link : route.links) {
    if (links_[link].demand.syncs > 0) share = std::min(share, left_on(link) / links_[link].others);
  }
  return share;
}

double Syncs::bandwidth_left(const Route& route) const {
  double left = HUGE_VAL;
  for (const LinkId link : route.links) {
    if (links_[link].demand.syncs > 0) left = std::min(left, left_on(link));
  }
  return left;
}

}  // namespace racksim

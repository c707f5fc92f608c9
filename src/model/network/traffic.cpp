#include "model/network/traffic.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace racksim {

Traffic::Traffic(const Site& site, const NetworkHealth& health,
                 const BuildingShares& building_shares, Exchanges exchanges, SyncRates sync_rates,
                 Engine& engine, bool shortcuts)
    : lanes_(site, health, building_shares, std::move(exchanges), engine, shortcuts),
      syncs_(lanes_, std::move(sync_rates)),
      health_(health),
      engine_(engine),
      runs_in_engine_(!shortcuts),
      exchanging_(lanes_.present()),
      meeting_(exchanging_),
      idle_times_(lanes_.exchanges().size()),
      exchange_times_(idle_times_),
      next_times_(idle_times_),
      load_(site.links().size()) {
  for (const Exchange* exchange : lanes_.exchanges())
    idle_inside_.add(
        Table<BuildingId, double>(exchange == nullptr ? 0 : exchange->fabric_gpus.size()));
}

TransferId Traffic::start(std::span<const Flow> flows, Tag tag, Instant now, Instant earliest) {
  send_until(now);
  const TransferId id{started_++};
  transfers_.push_back({{id, tag}, static_cast<int>(flows.size()), std::max(now, earliest)});
  const auto precedes = [&](LaneId lane, const ActiveFlow& other) {
    return std::pair(lanes_.zone(lane), lane) < std::pair(lanes_.zone(other.lane), other.lane);
  };
  for (const Flow& flow : flows) {
    flows_.insert(std::upper_bound(flows_.begin(), flows_.end(), flow.lane, precedes),
                  {id, flow.lane, flow.bytes});
  }
  replan();
  return id;
}

double Traffic::cancel(TransferId transfer, Instant now) {
  send_until(now);
  double unsent = 0;
  for (ActiveFlow& flow : flows_) {
    if (flow.transfer != transfer) continue;
    recall(flow);
    unsent += flow.bytes;
  }
  std::erase_if(flows_, [&](const ActiveFlow& flow) { return flow.transfer == transfer; });
  std::erase_if(transfers_,
                [&](const ActiveTransfer& active) { return active.transfer.id == transfer; });
  replan();
  return unsent;
}

std::optional<Transfer> Traffic::advance(Instant now) {
  send_until(now);
  std::optional<Transfer> done;
  for (auto active = transfers_.begin(); active != transfers_.end(); ++active) {
    if (active->flows_left > 0 || active->arrives > now) continue;
    done = active->transfer;
    transfers_.erase(active);
    break;
  }
  replan();
  return done;
}

void Traffic::follow(const NetworkChange& change, Instant now) {
  send_until(now);
  for (ActiveFlow& flow : flows_) recall(flow);
  if (change.bag) {
    lanes_.follow_bag();
    syncs_.follow_bag();
  }
  const ExchangeSet concerned = change.bag ? lanes_.present() : lanes_.exchanges_in(change.fabric);
  for (const HolderId holder : IdsIn<HolderId>{concerned}) time_idle_exchange(holder, change);
  disturbed_ |= concerned;
  replan();
}

void Traffic::set_exchanging(HolderId holder, bool exchanging, Instant now) {
  const ExchangeSet own = lanes_.present() & bit_of(holder);
  if ((exchanging_ & own) == (exchanging ? own : 0)) return;
  exchanging_ ^= own;
  if (!follow_rings() && flows_.empty() && syncs_.have_room_beside(lanes_.crossing())) return;
  send_until(now);
  replan();
}

// Among many learners' rings one makes little difference, and each change gives all a new pace. So
// they are followed once more than a tenth have stopped or started. Returns whether they were.
bool Traffic::follow_rings() {
  const ExchangeSet changed = (exchanging_ ^ meeting_) & lanes_.crossing();
  if ((changed & ~syncs_.learners()) == 0 &&
      10 * std::popcount(changed) <= std::popcount(lanes_.crossing()))
    return false;
  meeting_ = exchanging_;
  return true;
}

bool Traffic::flow_ends_before(Instant time) {
  const auto ended = engine_.wait_until(time);
  if (!ended) return false;
  const auto flow = std::find_if(flows_.begin(), flows_.end(), [&](const ActiveFlow& candidate) {
    return candidate.in_engine == ended->flow;
  });
  end_flow(*flow, ended->at);
  flows_.erase(flow);
  // Other flows may end at the same instant, so the new rates wait for advance().
  due_ = std::min(due_, ended->at);
  return true;
}

bool Traffic::would_compete(const Bandwidths& load) {
  if (flows_.empty() || lanes_.zone(flows_.front().lane) != bag_zone) return false;
  if (lanes_.present() != 0) return true;
  // Rates that are fair apart stay so together, as long as no link is asked for more than it has.
  std::fill(load_.begin(), load_.end(), 0);
  for (const ActiveFlow& flow : flows_) {
    if (flow.rate == 0) continue;
    for (const LinkId link : lanes_.route(flow.lane)->links) {
      load_[link] += flow.rate;
      if (load[link] > 0 && load[link] + load_[link] > health_.bandwidths()[link]) return true;
    }
  }
  return false;
}

void Traffic::launch(ActiveFlow& flow) {
  const Route* const route = lanes_.route(flow.lane);
  if (route == nullptr || flow.in_engine != no_id<FlowId>) return;
  flow.in_engine = engine_.start_flow(*route, flow.bytes * flow.padding,
                                      lanes_.bandwidths(lanes_.zone(flow.lane)));
}

void Traffic::recall(ActiveFlow& flow) {
  if (flow.in_engine == no_id<FlowId>) return;
  flow.bytes = engine_.cancel_flow(std::exchange(flow.in_engine, no_id<FlowId>)) / flow.padding;
}

void Traffic::send_until(Instant now) {
  const double seconds = to_seconds(now - sent_until_);
  sent_until_ = now;
  for (ActiveFlow& flow : flows_) {
    flow.bytes = std::max(0.0, flow.bytes - flow.rate * seconds);
    if (flow.ends <= now) end_flow(flow, flow.ends);
  }
  std::erase_if(flows_, [&](const ActiveFlow& flow) { return flow.ends <= now; });
}

void Traffic::end_flow(const ActiveFlow& flow, Instant now) {
  for (ActiveTransfer& active : transfers_) {
    if (active.transfer.id != flow.transfer) continue;
    --active.flows_left;
    active.arrives = std::max(active.arrives, now + lanes_.delay(flow.lane));
  }
}

void Traffic::time_idle_exchange(HolderId holder, const NetworkChange& change) {
  const auto seconds_in = [&](BuildingId zone) {
    return lanes_.share(zone, {}, bit_of(holder)).exchange_seconds[holder];
  };
  Table<BuildingId, double>& inside = idle_inside_[holder];
  const IdRange<BuildingId> changed =
      change.bag ? inside.ids()
                 : IdRange<BuildingId>{number(change.fabric), number(change.fabric) + 1};
  for (const BuildingId building : changed)
    inside[building] = health_.is_connected(building) ? seconds_in(building) : 0;
  idle_times_[holder].inside = *std::max_element(inside.begin(), inside.end());
  if (change.bag) idle_times_[holder].across = seconds_in(bag_zone);
  next_times_[holder] = idle_times_[holder];
}

void Traffic::lengthen(HolderId holder, BuildingId zone, double seconds) {
  double& stage = zone == bag_zone ? next_times_[holder].across : next_times_[holder].inside;
  if (seconds <= stage) return;
  stage = seconds;
  next_disturbed_ |= bit_of(holder);
}

void Traffic::adopt_next_times() {
  for (const HolderId holder : IdsIn<HolderId>{disturbed_ | next_disturbed_}) {
    const ExchangeTimes times = std::exchange(next_times_[holder], idle_times_[holder]);
    if (std::exchange(exchange_times_[holder], times) != times) retimed_ |= bit_of(holder);
  }
  disturbed_ = std::exchange(next_disturbed_, 0);
}

// Shares the zone among the flows in `active_lanes_`.
const Sharing& Traffic::share(BuildingId zone, ExchangeSet beside) {
  const Sharing& sharing = lanes_.share(zone, active_lanes_, beside);
  for (const HolderId holder : IdsIn<HolderId>{sharing.beside})
    lengthen(holder, zone, sharing.exchange_seconds[holder]);
  return sharing;
}

void Traffic::share_zones() {
  follow_rings();
  if (std::popcount(meeting_ & lanes_.crossing()) > 1 &&
      (flows_.empty() || lanes_.zone(flows_.front().lane) != bag_zone)) {
    active_lanes_.clear();
    share(bag_zone, meeting_);
  }
  for (auto flow = flows_.begin(); flow != flows_.end();) {
    const BuildingId zone = lanes_.zone(flow->lane);
    active_lanes_.clear();
    for (auto next = flow; next != flows_.end() && lanes_.zone(next->lane) == zone; ++next) {
      active_lanes_.push_back(next->lane);
    }
    const Sharing& sharing = share(zone, exchanging_);
    for (std::size_t i = 0; i < sharing.rates.size(); ++i, ++flow) {
      flow->rate = sharing.rates[i];
      flow->rate_alone = sharing.rates_alone[i];
    }
  }
}

void Traffic::share_with_syncs() {
  const auto is_over_bag = [&](const ActiveFlow& flow) {
    return flow.rate > 0 && lanes_.zone(flow.lane) == bag_zone;
  };
  const IdsIn<HolderId> rings{exchanging_ & lanes_.crossing() & ~syncs_.learners()};
  for (const ActiveFlow& flow : flows_) {
    if (is_over_bag(flow)) syncs_.add_sender(*lanes_.route(flow.lane), flow.rate);
  }
  for (const HolderId holder : rings) {
    const Ring& ring = lanes_.ring(holder);
    const double rate = lanes_.exchanges()[holder]->mean_rate(ring, next_times_[holder]);
    for (const Route& hop : ring.hops) syncs_.add_sender(hop, rate);
  }
  retimed_ |= syncs_.share(exchanging_);
  for (ActiveFlow& flow : flows_) {
    if (is_over_bag(flow)) flow.rate *= syncs_.share_left(*lanes_.route(flow.lane));
  }
  for (const HolderId holder : rings) {
    const Ring& ring = lanes_.ring(holder);
    for (const Route& hop : ring.hops)
      lengthen(holder, bag_zone, ring.bytes / syncs_.bandwidth_left(hop) + ring.delay_seconds);
  }
}

void Traffic::time_flows() {
  for (ActiveFlow& flow : flows_) {
    if (runs_in_engine_) {
      // Exchanges and syncs are averages, and so cannot be flows in the engine. Each flow carries
      // the bytes of those that take its place on the links.
      flow.padding = flow.rate > 0 ? flow.rate_alone / std::exchange(flow.rate, 0) : 1;
      continue;
    }
    flow.ends = flow.rate > 0 ? sent_until_ + from_seconds(flow.bytes / flow.rate) : never;
    due_ = std::min(due_, flow.ends);
  }
}

void Traffic::replan() {
  due_ = never;
  for (const ActiveTransfer& active : transfers_) {
    if (active.flows_left == 0) due_ = std::min(due_, active.arrives);
  }
  ++changes_;
  if (lanes_.present() != 0 || !runs_in_engine_) {
    // The engine measures rates only on an idle network.
    for (ActiveFlow& flow : flows_) recall(flow);
    share_zones();
    if (syncs_.learners() != 0) share_with_syncs();
    time_flows();
    adopt_next_times();
  }
  if (!runs_in_engine_) return;
  for (ActiveFlow& flow : flows_) launch(flow);
}

}  // namespace racksim

#include "model/network/lanes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace racksim {
namespace {

// Memory must not grow with the length of a run.
constexpr std::size_t most_remembered_numbers = 400'000;
constexpr std::size_t more_for_each_pair = 1'000;  // Of rings, since a contest holds every pair.
constexpr std::size_t most_remembered_links = 100'000;

}  // namespace

Lanes::Lanes(const Site& site, const NetworkHealth& health, const BuildingShares& building_shares,
             Exchanges exchanges, Engine& engine, bool remembers)
    : site_(site),
      health_(health),
      building_shares_(building_shares),
      exchanges_(std::move(exchanges)),
      engine_(engine),
      remembers_(remembers),
      known_rates_(site, engine) {
  for (const HolderId holder : exchanges_.ids()) {
    if (exchanges_[holder] != nullptr) present_ |= bit_of(holder);
  }
  follow_bag();
}

LaneId Lanes::between(NodeId from, NodeId to) {
  const auto [entry, is_new] =
      lane_ids_.try_emplace(std::int64_t{number(from)} * site_.nodes() + number(to));
  if (is_new) entry->second = lanes_.add({from, to, site_.fabric_between(from, to)});
  return entry->second;
}

const Route* Lanes::route(LaneId lane) {
  if (std::ssize(bag_->routes) <= number(lane)) bag_->routes.resize(lanes_.size());
  KnownRoute& known = bag_->routes[number(lane)];
  if (!known.looked_up)
    known = {true, site_.route(lanes_[lane].from, lanes_[lane].to, bag_->bandwidths)};
  return known.route ? &*known.route : nullptr;
}

Duration Lanes::delay(LaneId lane) {
  const Route* const taken = route(lane);
  return taken == nullptr ? no_time : from_seconds(taken->delay_seconds);
}

void Lanes::follow_bag() {
  const Bandwidths& now = health_.bandwidths();
  std::vector<double> key(now.begin(), now.begin() + number(site_.storage_link()) + 2);
  Table<HolderId, std::vector<BuildingId>> members(exchanges_.size());
  for (const HolderId holder : exchanges_.ids()) {
    if (exchanges_[holder] == nullptr) continue;
    for (const BuildingId building : exchanges_[holder]->members) {
      const bool takes_part = health_.is_connected(building) &&
                              exchanges_[holder]->takes_part(building, building_shares_.of(holder));
      if (takes_part) members[holder].push_back(building);
      key.push_back(takes_part ? 1 : 0);
    }
  }
  if (bag_states_.size() * now.size() > most_remembered_links) bag_states_.clear();
  const auto [entry, is_new] = bag_states_.try_emplace(std::move(key));
  bag_ = &entry->second;
  if (!is_new) return;
  bag_->number = bag_states_seen_++;
  bag_->bandwidths = now;
  for (const HolderId holder : exchanges_.ids()) {
    const Exchange* const exchange = exchanges_[holder];
    bag_->rings.add(exchange == nullptr ? Ring{}
                                        : exchange->ring_over(members[holder], site_, now));
    bag_->at_full_rate.add(exchange == nullptr ? ExchangeTimes{}
                                               : exchange->at_full_rate(members[holder], site_));
    if (bag_->rings[holder].bytes > 0) bag_->crossing |= bit_of(holder);
  }
  if (std::popcount(bag_->crossing) > 1) find_neighbours(*bag_);
}

void Lanes::find_neighbours(BagState& state) const {
  Table<LinkId, ExchangeSet> users(number(site_.storage_link()));
  for (const HolderId holder : state.rings.ids()) {
    for (const Route& hop : state.rings[holder].hops) {
      for (const LinkId link : hop.links) users[link] |= bit_of(holder);
    }
  }
  for (const Ring& ring : state.rings) {
    ExchangeSet neighbours = 0;
    for (const Route& hop : ring.hops) {
      for (const LinkId link : hop.links) neighbours |= users[link];
    }
    state.neighbours.add(neighbours);
  }
}

const Bandwidths& Lanes::bandwidths(BuildingId zone) const {
  return zone == bag_zone ? bag_->bandwidths : health_.bandwidths();
}

const Sharing& Lanes::share(BuildingId zone, std::span<const LaneId> flows, ExchangeSet beside) {
  beside &= exchanges_in(zone);
  key_.clear();
  const auto append = [&](auto part) { key_.push_back(static_cast<char32_t>(part)); };
  append(zone);
  append(zone == bag_zone ? bag_->number : health_.lost_paths(zone));
  for (const LaneId lane : flows) append(lane);
  append(no_id<LaneId>);
  for (const HolderId holder : IdsIn<HolderId>{zone == bag_zone ? 0 : beside}) {
    append(holder);
    append(building_shares_.of(holder)[zone]);
  }
  const auto rings = static_cast<std::size_t>(std::popcount(bag_->crossing));
  if (!remembers_ ||
      remembered_size_ > most_remembered_numbers + more_for_each_pair * rings * rings) {
    remembered_.clear();
    remembered_size_ = 0;
  }
  const auto [known, is_new] = remembered_.try_emplace(key_);
  Contest& contest = known->second;
  if (is_new) begin_contest(contest, zone, flows);
  if (is_new || contest.sharing.beside != beside) add_exchanges(contest, beside);
  return contest.sharing;
}

std::vector<double> Lanes::rates_of(std::span<const Route* const> routes, BuildingId zone) {
  return remembers_ ? known_rates_.of(routes, bandwidths(zone))
                    : engine_.measure_rates(routes, bandwidths(zone));
}

void Lanes::begin_contest(Contest& contest, BuildingId zone, std::span<const LaneId> flows) {
  contest.zone = zone;
  for (const LaneId lane : flows) contest.routes.push_back(route(lane));
  contest.sharing.rates_alone = rates_beside(contest, {});
  contest.sharing.exchange_seconds = Table<HolderId, double>(exchanges_.size());
  remembered_size_ += key_.size() + exchanges_.size();
}

// Those of the flows, where one without a path has none, and then those of the stages' hops.
std::vector<double> Lanes::rates_beside(const Contest& contest,
                                        std::initializer_list<const Stage*> stages) {
  std::vector<const Route*> all = contest.routes;
  std::erase(all, nullptr);
  for (const Stage* stage : stages) all.insert(all.end(), stage->hops.begin(), stage->hops.end());
  std::vector<double> rates = all.empty() ? std::vector<double>{} : rates_of(all, contest.zone);
  for (std::size_t i = 0; i < contest.routes.size(); ++i) {
    if (contest.routes[i] == nullptr) rates.insert(rates.begin() + static_cast<int>(i), 0);
  }
  return rates;
}

Lanes::Stage Lanes::stage_of(HolderId holder, BuildingId zone) {
  if (zone != bag_zone) {
    return {holder,
            exchanges_[holder]->fabric_bytes(zone, building_shares_.of(holder)[zone]),
            {route(between(site_.node_of(zone), site_.inside(zone)))}};
  }
  Stage stage{holder, bag_->rings[holder].bytes, {}};
  for (const Route& hop : bag_->rings[holder].hops) stage.hops.push_back(&hop);
  return stage;
}

Lanes::Stage Lanes::measure_stage(const Contest& contest, HolderId holder) {
  Stage stage = stage_of(holder, contest.zone);
  if (stage.bytes == 0) return stage;
  const bool across = contest.zone == bag_zone;
  const std::vector<double>& alone = contest.sharing.rates_alone;
  stage.rates = rates_beside(contest, {&stage});
  stage.sending =
      stage.bytes / *std::min_element(stage.rates.begin() + std::ssize(alone), stage.rates.end());
  stage.seconds = stage.sending + (across ? bag_->rings[holder].delay_seconds : 0);

  const Exchange& exchange = *exchanges_[holder];
  ExchangeTimes times = exchange.healthy;
  (across ? times.across : times.inside) = stage.seconds;
  stage.busy = stage.sending / exchange.step_seconds(times) / (across ? exchange.sync_every : 1);
  for (std::size_t i = 0; i < alone.size(); ++i) {
    // Measured rates are exact to about twelve digits.
    if (std::abs(stage.rates[i] - alone[i]) > 1e-9 * alone[i]) stage.slows_flows = true;
  }
  return stage;
}

// The steps of two jobs are not in time with each other, so each meets the other for the share of
// the time that the other is on the links.
void Lanes::let_rings_meet(const Contest& contest, Stage& first, Stage& second) {
  // A ring can slow another only on a link of both, or through a flow whose rate it changes.
  if ((bag_->neighbours[first.holder] & bit_of(second.holder)) == 0 && !first.slows_flows &&
      !second.slows_flows)
    return;
  const std::vector<double> rates = rates_beside(contest, {&first, &second});
  auto from = std::ssize(contest.routes);
  for (const auto& [stage, other] : {std::pair(&first, &second), {&second, &first}}) {
    const auto past = from + std::ssize(stage->hops);
    const double together =
        stage->bytes / *std::min_element(rates.begin() + from, rates.begin() + past);
    if (together > stage->sending) {
      const std::pair delay(other->holder, other->busy * (together - stage->sending));
      stage->delays.insert(std::ranges::upper_bound(stage->delays, delay), delay);
    }
    from = past;
  }
}

// Each exchange is measured once, beside the flows and beside each other one. Any set of them then
// takes only arithmetic.
void Lanes::measure_stages(Contest& contest, ExchangeSet holders) {
  for (const HolderId holder : IdsIn<HolderId>{holders & ~contest.measured}) {
    Stage added = measure_stage(contest, holder);
    if (added.bytes == 0) continue;
    // In a fabric each job keeps to the ports of its own GPUs.
    for (Stage& other : contest.zone == bag_zone ? std::span(contest.stages) : std::span<Stage>{}) {
      other.holder < added.holder ? let_rings_meet(contest, other, added)
                                  : let_rings_meet(contest, added, other);
    }
    remembered_size_ += 2 * added.rates.size() + 4 * added.delays.size();
    const auto later = std::ranges::upper_bound(contest.stages, added.holder, {}, &Stage::holder);
    contest.stages.insert(later, std::move(added));
  }
  contest.measured |= holders;
}

// An exchange is on the links for a part of each step, and only then slows the other flows.
void Lanes::add_exchanges(Contest& contest, ExchangeSet beside) {
  measure_stages(contest, beside);
  Sharing& sharing = contest.sharing;
  sharing.beside = beside;
  const std::vector<double>& alone = sharing.rates_alone;
  sharing.rates = alone;
  sharing.flows_are_slowed = false;
  for (const Stage& stage : contest.stages) {
    double& seconds = sharing.exchange_seconds[stage.holder] = 0;
    if ((beside & bit_of(stage.holder)) == 0) continue;
    seconds = stage.seconds;
    for (const auto& [other, delay] : stage.delays) {
      if ((beside & bit_of(other)) != 0) seconds += delay;
    }
    for (std::size_t i = 0; i < alone.size(); ++i) {
      if (alone[i] > 0)
        sharing.rates[i] +=
            stage.busy * (stage.rates[i] - alone[i]) * (sharing.rates[i] / alone[i]);
    }
    sharing.flows_are_slowed = sharing.flows_are_slowed || stage.slows_flows;
  }
}

}  // namespace racksim

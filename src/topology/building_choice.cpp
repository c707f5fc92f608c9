#include "topology/building_choice.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "scenario/cluster.hpp"

namespace racksim {
namespace {

using RoomList = std::vector<const Room*>;
using PoolLimits = Table<PoolId, int>;

int free_in(const Room& room) {
  return room.suits ? room.domains - room.taken : 0;
}

// The domains that each pool can still give. Spares in buildings that open after `date` stand in
// for nothing until then.
PoolLimits limits_by(Instant date, const std::vector<Room>& rooms, const Amount& spares) {
  const int pools = number(rooms.back().pool) + 1;
  PoolLimits limits(pools, most_gpus);
  for (const Instant until : {date, never}) {
    PoolLimits domains(pools);
    PoolLimits taken(pools);
    for (const Room& room : rooms) {
      if (room.opens > until) continue;
      domains[room.pool] += room.domains;
      taken[room.pool] += room.taken;
    }
    for (const PoolId pool : limits.ids()) {
      limits[pool] =
          std::clamp(most_active_domains(domains[pool], spares) - taken[pool], 0, limits[pool]);
    }
  }
  return limits;
}

// As many from the front as it takes to hold the job, or none if all of them do not.
RoomList first_that_hold(const Demand& demand, const RoomList& rooms, PoolLimits limits) {
  constexpr double rounding = 1e-6;
  RoomList chosen;
  double missing = demand.gpus.value();
  for (const Room* room : rooms) {
    const int domains = std::min(free_in(*room), limits[room->pool]);
    if (domains == 0) continue;
    limits[room->pool] -= domains;
    chosen.push_back(room);
    missing -= domains * gpus_used_of_domain(demand, room->slice);
    if (missing < rounding) return chosen;
  }
  return {};
}

// The largest rooms tell how few will do. Then each room is struck out, from the least wanted on,
// if as few still do without it.
RoomList fewest_and_nearest(const Demand& demand, RoomList rooms, const PoolLimits& limits) {
  RoomList least_wanted = rooms;
  std::sort(least_wanted.begin(), least_wanted.end(), [](const Room* left, const Room* right) {
    return std::tuple(left->opens, -left->speed, left->delay_seconds, left->building, left->pool) >
           std::tuple(right->opens, -right->speed, right->delay_seconds, right->building,
                      right->pool);
  });
  const auto gpus_of = [&](const Room* room) {
    return std::min(free_in(*room), limits[room->pool]) * gpus_used_of_domain(demand, room->slice);
  };
  std::stable_sort(rooms.begin(), rooms.end(), [&](const Room* left, const Room* right) {
    return gpus_of(left) > gpus_of(right);
  });
  RoomList chosen = first_that_hold(demand, rooms, limits);
  if (chosen.empty()) return chosen;
  for (const Room* room : least_wanted) {
    RoomList others = rooms;
    std::erase(others, room);
    RoomList instead = first_that_hold(demand, others, limits);
    if (instead.empty() || instead.size() > chosen.size()) continue;
    rooms = std::move(others);
    chosen = std::move(instead);
  }
  return chosen;
}

Deal spread_over(const RoomList& chosen, const Demand& demand, const std::vector<Room>& rooms,
                 const PoolLimits& limits) {
  const std::set<const Room*> is_chosen(chosen.begin(), chosen.end());
  Table<PoolId, std::vector<int>> free(limits.size());
  for (const Room& room : rooms)
    free[room.pool].push_back(is_chosen.contains(&room) ? free_in(room) : 0);
  std::vector<Offer> offers;
  for (const PoolId pool : free.ids()) {
    for (const int domains : deal_evenly(limits[pool], free[pool]))
      offers.push_back({domains, rooms[offers.size()].slice});
  }
  return deal_over_offers(demand, offers);
}

RoomList rooms_that_suit(const std::vector<Room>& rooms) {
  RoomList suiting;
  for (const Room& room : rooms) {
    if (free_in(room) > 0) suiting.push_back(&room);
  }
  return suiting;
}

}  // namespace

Deal deal_to_fewest(const Demand& demand, const std::vector<Room>& rooms, const Amount& spares) {
  std::set<Instant> dates;
  std::set<double, std::greater<>> speeds;
  for (const Room& room : rooms) {
    dates.insert(room.opens);
    if (room.suits) speeds.insert(room.speed);
  }
  for (const Instant date : dates) {
    const PoolLimits limits = limits_by(date, rooms, spares);
    for (const double speed : speeds) {
      RoomList candidates = rooms_that_suit(rooms);
      std::erase_if(candidates,
                    [&](const Room* room) { return room->opens > date || room->speed < speed; });
      const RoomList chosen = fewest_and_nearest(demand, candidates, limits);
      if (chosen.empty()) continue;
      // A replica that lies across slices of two sizes can take a domain more than was reckoned.
      for (const RoomList& tried : {chosen, candidates}) {
        Deal deal = spread_over(tried, demand, rooms, limits);
        if (gpus_in(deal) >= demand.gpus) return deal;
      }
    }
  }
  return deal_to_all(demand, rooms, spares);
}

Deal deal_to_learner(const Demand& demand, const std::vector<Room>& rooms, const Amount& spares) {
  Deal usual = deal_to_fewest(demand, rooms, spares);
  if (!demand.shuns_siblings) return usual;
  const auto rooms_in = [](const Deal& deal) {
    return std::ranges::count_if(deal, [](const auto& used) { return !used.empty(); });
  };
  for (int most = 0; most < std::ranges::max(rooms, {}, &Room::learners).learners; ++most) {
    std::vector<Room> emptier = rooms;
    for (Room& room : emptier) room.suits = room.suits && room.learners <= most;
    Deal deal = deal_to_fewest(demand, emptier, spares);
    if (gpus_in(deal) >= demand.gpus && rooms_in(deal) <= rooms_in(usual)) return deal;
  }
  return usual;
}

Deal deal_to_all(const Demand& demand, const std::vector<Room>& rooms, const Amount& spares) {
  return spread_over(rooms_that_suit(rooms), demand, rooms, limits_by(never, rooms, spares));
}

int largest_learner(int count, Demand demand, const std::vector<Room>& rooms,
                    const Amount& spares) {
  const auto all_fit = [&](int gpus) {
    demand.gpus = gpus;
    std::vector<Room> left = rooms;
    for (int learner = 0; learner < count; ++learner) {
      const Deal deal = deal_to_learner(demand, left, spares);
      if (gpus_in(deal) < gpus) return false;
      take_from(left, deal);
    }
    return true;
  };
  if (demand.gpus && all_fit(*demand.gpus)) return *demand.gpus;
  const RoomList suiting = rooms_that_suit(rooms);
  if (suiting.empty()) return 0;
  const int unit = demand.replica_gpus.value_or(suiting.front()->slice);
  const int all = gpus_in(deal_all_that_is_left({{}, demand.replica_gpus}, rooms, spares));
  int gpus = std::min(all / count, demand.gpus.value_or(all)) / unit * unit;
  while (gpus > 0 && !all_fit(gpus)) gpus -= unit;
  return gpus;
}

void take_from(std::vector<Room>& rooms, const Deal& deal) {
  for (std::size_t room = 0; room < rooms.size(); ++room) {
    rooms[room].taken += static_cast<int>(deal[room].size());
    rooms[room].learners += deal[room].empty() ? 0 : 1;
  }
}

Deal deal_all_that_is_left(const Demand& demand, const std::vector<Room>& rooms,
                           const Amount& spares) {
  RoomList by_date = rooms_that_suit(rooms);
  std::stable_sort(by_date.begin(), by_date.end(),
                   [](const Room* left, const Room* right) { return left->opens < right->opens; });
  std::vector<Offer> by_room;
  std::vector<Offer> by_pool(number(rooms.back().pool) + 1);
  for (const Room& room : rooms) {
    by_room.push_back({0, room.slice});
    by_pool[number(room.pool)].slice = room.slice;
  }
  std::map<Instant, PoolLimits> limits;
  for (const Room* room : by_date) {
    const auto [by_then, is_new] = limits.try_emplace(room->opens);
    if (is_new) by_then->second = limits_by(room->opens, rooms, spares);
    int& offered = by_pool[number(room->pool)].domains;
    const int limit = by_then->second[room->pool];
    offered += by_room[room - rooms.data()].domains =
        std::clamp(limit - offered, 0, free_in(*room));
  }
  // What makes no whole replica stays spare, in the pool's last buildings.
  const Deal deal = deal_over_offers(demand, by_pool);
  PoolLimits left;
  for (const std::vector<int>& used : deal) left.add(static_cast<int>(used.size()));
  for (const Room* room : by_date) {
    int& domains = by_room[room - rooms.data()].domains;
    left[room->pool] -= domains = std::min(domains, left[room->pool]);
  }
  return fill_domains(demand, by_room);
}

}  // namespace racksim

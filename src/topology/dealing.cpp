#include "topology/dealing.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "scenario/cluster.hpp"

namespace racksim {
namespace {

// The least n from `low` to `high` for which `holds`, which stays true from there on. Without one,
// it is one past `high`.
template <class Predicate>
int least_where(int low, int high, Predicate holds) {
  for (++high; low < high;) {
    const int middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

int even_part(int total, int parts, int index) {
  return total / parts + (index < total % parts ? 1 : 0);
}

int domains_per_replica(const Demand& demand, int slice) {
  return demand.replica_gpus ? divide_up(*demand.replica_gpus, slice) : 1;
}

// Domains that are dealt in whole units.
struct Lot {
  int domains = 0;
  int unit = 1;
};

// Each building takes its even part of what is left, or up to `leeway` of that more or less where
// this keeps a lot in one piece. Empty if one would be over the limit.
std::vector<SizedBuilding> deal_over_buildings(std::vector<Lot> lots, int spares, int count,
                                               int limit, double leeway) {
  int left = 0;
  for (const Lot& lot : lots) left += lot.domains;
  std::vector<SizedBuilding> buildings;
  for (int index = 0; index < count; ++index) {
    SizedBuilding& building =
        buildings.emplace_back(SizedBuilding{{}, even_part(spares, count, index)});
    int wanted = divide_up(left, count - index);
    const double slack = leeway * wanted;
    for (Lot& lot : lots) {
      const bool follows_another = building.domains() > building.spare_domains;
      int taken = std::min(lot.domains, divide_up(std::max(wanted, 0), lot.unit) * lot.unit);
      if (taken > 0 && lot.domains - taken <= slack) {
        taken = lot.domains;
      } else if (follows_another && wanted <= slack) {
        taken = 0;
      }
      if (follows_another)
        taken = std::min(taken, std::max(limit - building.domains(), 0) / lot.unit * lot.unit);
      building.active_domains.push_back(taken);
      for (int* domains : {&lot.domains, &wanted, &left}) *domains -= taken;
    }
    if (building.domains() > limit) return {};
  }
  return left == 0 ? buildings : std::vector<SizedBuilding>{};
}

std::vector<int> deal_to_largest_first(int count, const std::vector<int>& room) {
  std::vector<std::size_t> order(room.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) { return room[index]; });
  std::vector<int> parts(room.size());
  for (const std::size_t index : order) count -= parts[index] = std::min(count, room[index]);
  return parts;
}

// Into the fewest equal pieces that each fit a building.
void cut_into_pieces(Lot& lot, int room) {
  const int units = lot.domains / lot.unit;
  if (room >= lot.unit) lot.unit *= divide_up(units, divide_up(units, room / lot.unit));
}

Deal deal_in_units(const Demand& demand, const std::vector<Offer>& offers, bool whole_replicas) {
  const auto unit_of = [&](const Offer& offer) {
    return whole_replicas ? domains_per_replica(demand, offer.slice) : 1;
  };
  std::vector<int> room;
  room.reserve(offers.size());
  for (const Offer& offer : offers) room.push_back(offer.domains / unit_of(offer));

  const auto deal_units = [&](int units) {
    const std::vector<int> parts =
        demand.packs ? deal_to_largest_first(units, room) : deal_evenly(units, room);
    std::vector<Offer> active = offers;
    for (std::size_t index = 0; index < active.size(); ++index)
      active[index].domains = parts[index] * unit_of(active[index]);
    return fill_domains(demand, active);
  };
  const int all_units = std::accumulate(room.begin(), room.end(), 0);
  if (!demand.gpus) return deal_units(all_units);
  const auto suffices = [&](int units) { return gpus_in(deal_units(units)) >= *demand.gpus; };
  return deal_units(std::min(least_where(0, all_units, suffices), all_units));
}

}  // namespace

std::vector<int> deal_evenly(int count, const std::vector<int>& room) {
  const auto dealt_after = [&](int rounds) {
    return std::accumulate(room.begin(), room.end(), 0,
                           [&](int sum, int space) { return sum + std::min(space, rounds); });
  };
  const int rounds = least_where(0, count, [&](int n) { return dealt_after(n + 1) > count; });
  int left = count - dealt_after(rounds);
  std::vector<int> parts;
  for (const int space : room) {
    const int extra = space > rounds && left > 0 ? 1 : 0;
    parts.push_back(std::min(space, rounds) + extra);
    left -= extra;
  }
  return parts;
}

double gpus_used_of_domain(const Demand& demand, int slice) {
  const int replica = demand.replica_gpus.value_or(slice);
  if (replica < slice) return slice - slice % replica;
  return static_cast<double>(replica) / domains_per_replica(demand, slice);
}

int gpus_in(const Deal& deal) {
  int gpus = 0;
  for (const auto& used : deal) gpus += std::accumulate(used.begin(), used.end(), 0);
  return gpus;
}

Deal fill_domains(const Demand& demand, const std::vector<Offer>& active) {
  const int wanted = demand.gpus.value_or(most_gpus);
  const int replica = demand.replica_gpus.value_or(wanted);
  Deal deal;
  int rank = 0;
  for (const Offer& offer : active) {
    std::vector<int>& used = deal.emplace_back();
    while (std::ssize(used) < offer.domains && rank < wanted) {
      const bool packs = rank % replica == 0 && replica < offer.slice;
      used.push_back(packs ? std::min(offer.slice / replica * replica, wanted - rank)
                           : std::min(offer.slice, replica - rank % replica));
      rank += used.back();
    }
  }
  if (!demand.replica_gpus || rank % replica == 0) return deal;
  return fill_domains({rank - rank % replica, replica}, active);
}

int SizedBuilding::domains() const {
  return std::accumulate(active_domains.begin(), active_domains.end(), spare_domains);
}

std::vector<SizedBuilding> size_buildings(const std::vector<Demand>& demands, const Amount& spares,
                                          int slice, int building_limit) {
  const int most_active = building_limit * most_buildings + 1;
  std::vector<Lot> lots;
  int active = 0;
  for (const Demand& demand : demands) {
    const auto domains = static_cast<int>(fill_domains(demand, {{most_active, slice}})[0].size());
    const int unit = domains_per_replica(demand, slice);
    lots.push_back({domains, domains % unit == 0 && unit <= building_limit ? unit : 1});
    active += domains;
    if (active >= most_active) return {};
  }
  const int spare = spares.of(active);
  const auto room =
      static_cast<int>(std::int64_t{building_limit} * active / std::max(active + spare, 1));
  for (std::size_t index = 0; index < lots.size(); ++index) {
    if (demands[index].packs) cut_into_pieces(lots[index], room);
  }
  // Whole replicas where that can work, and else single domains.
  for (int attempt = 0; attempt < 2; ++attempt) {
    for (int count = divide_up(active + spare, building_limit); count <= most_buildings; ++count) {
      for (const double leeway : {0.1, 0.0}) {
        auto buildings = deal_over_buildings(lots, spare, count, building_limit, leeway);
        if (!buildings.empty()) return buildings;
      }
    }
    for (Lot& lot : lots) lot.unit = 1;
  }
  return {};
}

int most_active_domains(int domains, const Amount& spares) {
  return least_where(1, domains, [&](int active) { return active + spares.of(active) > domains; }) -
         1;
}

std::vector<int> apportion(int count, const std::vector<int>& weights) {
  const std::int64_t total = std::accumulate(weights.begin(), weights.end(), std::int64_t{0});
  std::vector<int> parts(weights.size());
  if (total == 0) {
    parts.front() = count;
    return parts;
  }
  std::vector<std::int64_t> remainders;
  int left = count;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const std::int64_t product = std::int64_t{count} * weights[index];
    left -= parts[index] = static_cast<int>(product / total);
    remainders.push_back(product % total);
  }
  for (; left > 0; --left) {
    const auto largest = std::max_element(remainders.begin(), remainders.end());
    ++parts[largest - remainders.begin()];
    *largest = -1;
  }
  return parts;
}

Deal deal_over_offers(const Demand& demand, const std::vector<Offer>& offers) {
  Deal whole = deal_in_units(demand, offers, true);
  if (gpus_in(whole) >= demand.gpus.value_or(1)) return whole;
  Deal split = deal_in_units(demand, offers, false);
  return gpus_in(split) > gpus_in(whole) ? std::move(split) : std::move(whole);
}

}  // namespace racksim

#include "model/facility/utility_grid.hpp"

#include <algorithm>

namespace racksim {

UtilityGrid::UtilityGrid(const Scenario& scenario, const PowerRules& rules, const Random& random,
                         FaultProcesses& processes)
    : rules_(rules), random_(random), processes_(processes), end_(time_zero + scenario.duration) {
  for (int kind = 0; kind < std::ssize(rules.given->grid); ++kind) {
    const GridEvent& given = rules.given->grid[kind];
    if (!given.mtbf) {
      announce(kind, {scenario.instant_of(given.at)}, time_zero);
      continue;
    }
    const DrawAddress address = address_of(kind, 0);
    processes.of_grid(kind).open_stream(
        address, 1 / to_hours(*given.mtbf), random.draw(address)[0], [&](const Arrival& arrival) {
          announce(kind, arrival, arrival.at < time_zero ? arrival.at - given.notice : time_zero);
        });
  }
}

DrawAddress UtilityGrid::address_of(int kind, std::uint64_t serial) const {
  return {stream_named("power.grid." + rules_.given->grid[kind].name), 0, serial};
}

Arrival UtilityGrid::arrival_after(int kind, const Arrival& arrival) const {
  const GridEvent& given = rules_.given->grid[kind];
  Instant at = given.every ? arrival.at + *given.every : never;
  if (given.mtbf) {
    at = processes_.of_grid(kind).next_after(
        arrival, random_.draw(address_of(kind, arrival.serial))[0], 1 / to_hours(*given.mtbf));
  }
  return {at, arrival.serial + 1};
}

UtilityGrid::Event UtilityGrid::event_at(int kind, const Arrival& arrival) {
  const GridEvent& given = rules_.given->grid[kind];
  const double for_length =
      processes_.of_grid(kind).count(arrival, random_.draw(address_of(kind, arrival.serial))[1]);
  return {kind, arrival.serial, arrival.at, arrival.at + given.length.quantile(for_length),
          given.supply.of(rules_.full_watts)};
}

void UtilityGrid::announce(int kind, const Arrival& arrival, Instant now) {
  const Instant at = arrival.at - rules_.given->grid[kind].notice;
  if (at < end_)
    changes_.add(std::max(now, at), {Change::announced, {kind, arrival.serial, arrival.at}});
}

bool UtilityGrid::is_under_way(int kind) const {
  return std::any_of(known_.begin(), known_.end(),
                     [&](const Event& event) { return event.kind == kind && event.has_begun; });
}

std::optional<UtilityGrid::Event> UtilityGrid::advance() {
  const Instant now = changes_.next();
  const std::pair<Change, Event> next = changes_.take();
  const Event& event = next.second;
  if (next.first == Change::announced) {
    const Arrival arrival{event.begins, event.serial};
    changes_.add(event.begins,
                 {Change::begins, known_.emplace_back(event_at(event.kind, arrival))});
    // The run has a stream of its own, which that of the warm-up must not run into.
    const Arrival following = arrival_after(event.kind, arrival);
    if (arrival.at >= time_zero || following.at < time_zero) announce(event.kind, following, now);
    return std::nullopt;
  }
  const auto known = std::find_if(known_.begin(), known_.end(), [&](const Event& other) {
    return other.kind == event.kind && other.serial == event.serial;
  });
  // `mtbf` counts the time between two events, so none comes while another of its kind lasts.
  if (next.first == Change::ends ||
      (rules_.given->grid[event.kind].mtbf && is_under_way(event.kind))) {
    known_.erase(known);
    return std::nullopt;
  }
  known->has_begun = true;
  changes_.add(event.ends, {Change::ends, event});
  return event;
}

const UtilityGrid::Event* UtilityGrid::worst() const {
  const Event* worst = nullptr;
  for (const Event& event : known_) {
    if (event.has_begun && (worst == nullptr || event.supply < worst->supply)) worst = &event;
  }
  return worst;
}

double UtilityGrid::expected_supply() const {
  double least = HUGE_VAL;
  for (const Event& event : known_) least = std::min(least, event.supply);
  return least;
}

}  // namespace racksim

// What the grid supplies: sags, outages and curtailments, by the calendar or at random.
#pragma once

#include <vector>

#include "base/agenda.hpp"
#include "model/faults/fault_processes.hpp"
#include "plan/power_rules.hpp"

namespace racksim {

class UtilityGrid {
 public:
  struct Event {
    int kind = 0;  // Its position under `power.grid`.
    std::uint64_t serial = 0;
    Instant begins;
    Instant ends;
    double supply = 0;
    bool has_begun = false;
  };

  UtilityGrid(const Scenario& scenario, const PowerRules& rules, const Random& random,
              FaultProcesses& processes);

  // When advance() is next due. That returns an event if one begins.
  Instant due() const { return changes_.next(); }
  std::optional<Event> advance();

  // Those that are under way or announced.
  const std::vector<Event>& known() const { return known_; }
  // Of those under way, the one with the least supply. Null if there is none.
  const Event* worst() const;
  // The least supply that is under way or announced.
  double expected_supply() const;

 private:
  enum class Change { announced, begins, ends };

  DrawAddress address_of(int kind, std::uint64_t serial) const;
  Arrival arrival_after(int kind, const Arrival& arrival) const;
  Event event_at(int kind, const Arrival& arrival);
  void announce(int kind, const Arrival& arrival, Instant now);
  bool is_under_way(int kind) const;

  const PowerRules& rules_;
  Random random_;
  FaultProcesses& processes_;
  Instant end_;
  Agenda<std::pair<Change, Event>> changes_;
  std::vector<Event> known_;
};

}  // namespace racksim

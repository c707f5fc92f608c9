// The stops of all work that `maintenance.stops` plans.
#pragma once

#include "scenario/scenario.hpp"

namespace racksim {

struct PlannedStops {
  Instant until;         // The end of those that begin now, or else now.
  Instant next = never;  // The next beginning after now.
};

PlannedStops planned_stops_at(const Scenario& scenario, Instant now);

}  // namespace racksim

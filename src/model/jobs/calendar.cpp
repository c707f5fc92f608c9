#include "model/jobs/calendar.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace racksim {

PlannedStops planned_stops_at(const Scenario& scenario, Instant now) {
  PlannedStops stops{now};
  for (const PlannedStop& stop : scenario.maintenance.stops) {
    Instant begins = scenario.instant_of(stop.at);
    if (stop.every && begins < now)
      begins += *stop.every * divide_up((now - begins).count(), stop.every->count());
    if (begins == now) {
      stops.until = std::max(stops.until, now + stop.length);
      begins += stop.every.value_or(no_time);
    }
    if (begins > now) stops.next = std::min(stops.next, begins);
  }
  return stops;
}

}  // namespace racksim

// Spares in buildings that a holder does not start in. Its exchange and its uploads then have to
// reach them, which can cost more than the spares bring.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "model/fleet/placement.hpp"
#include "plan/plan.hpp"

namespace racksim {

// A planned move off remote spares.
struct Departure {
  struct Step {
    PlaceId place;
    DomainId to;  // It may be borrowed or cold.
  };

  Instant due = never;
  HolderId holder = no_id<HolderId>;
  CauseId cause = no_id<CauseId>;  // Of the fault that sent the holder there.
  std::vector<Step> steps;
};

class RemoteSpares {
 public:
  RemoteSpares(const Plan& plan, const Occupancy& occupancy);

  bool can_slow_anyone() const { return roamers_ != 0; }
  // Whether a spare there would slow the holder on an otherwise healthy fleet.
  bool would_slow(HolderId holder, BuildingId building) const;
  // Whether the replicas that the section's spares would make whole outweigh that. They do for a
  // job that cannot run without them.
  bool are_worth_taking(const Placement& placement, const Place& empty,
                        const Section& section) const;

  // Follows each change of the fleet, for one holder after the other. `cause` is that of its latest
  // loss of hardware.
  void follow(const Placement& placement, CauseId cause, Instant now);
  const Departure& next_departure() const { return holders_[first_to_leave_].departure; }
  // The holder's time on remote spares counts from its next change.
  void start_afresh(HolderId holder) { holders_[holder].remote_since = never; }

 private:
  using GpusIn = Table<BuildingId, int>;

  struct Roamer {
    Instant remote_since = never;
    Departure departure;
    mutable std::map<std::vector<bool>, double> ring_seconds;  // By the buildings in the ring.
  };

  // On the healthy network, as a share of its speed in its usual buildings.
  double speed(HolderId holder, GpusIn held) const;
  double exchange_speed(HolderId holder, const GpusIn& spread) const;
  void plan_departure(const Placement& placement, Instant now);
  std::vector<Departure::Step> steps_out_of(const Placement& placement, int first_left) const;
  std::vector<DomainId> destinations(const Holding& holding, PoolId pool, int first_left) const;
  Duration lead_time(DomainId destination) const;

  const Plan& plan_;
  const Layout& layout_;
  const Occupancy& occupancy_;
  Exchanges exchanges_;
  std::uint64_t roamers_ = 0;  // A bit for each holder that sends, and can change buildings.
  Table<HolderId, Roamer> holders_;
  HolderId first_to_leave_{0};
};

}  // namespace racksim

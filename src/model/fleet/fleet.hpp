// The hardware and who holds it, through faults and repairs. It knows nothing of training.
#pragma once

#include <vector>

#include "model/books/observation.hpp"
#include "model/fleet/cold_spares.hpp"
#include "model/fleet/connections.hpp"
#include "model/fleet/degraded_domains.hpp"
#include "model/fleet/evictions.hpp"
#include "model/fleet/fleet_books.hpp"
#include "model/fleet/hidden_faults.hpp"
#include "model/fleet/remote_spares.hpp"
#include "model/fleet/workshop.hpp"
#include "plan/plan.hpp"

namespace racksim {

class Fleet {
 public:
  Fleet(const Plan& plan, const Random& random);
  Fleet(const Fleet&) = delete;
  Fleet& operator=(const Fleet&) = delete;

  // Ends the warm-up at time 0: the jobs take their places afresh, and counting starts.
  void open_books(Observer observer);
  // Tells how the places differ from those of a healthy fleet, as moves at time 0.
  void tell_of_places() const;
  void close_books(Instant now, Tally& tally);
  const HoldingTally& books_of(JobId job) const { return books_.of(job); }

  // What these return holds until the next call.
  const FleetChange& fail(const Fault& fault, Instant now);
  // Ends a stage of some repair, brings a cold spare in, or moves a holder off remote spares.
  const FleetChange& finish_repair();
  Instant next_repair() const {
    return std::min({workshop_.next_done(), cold_.next_arrival(), remote_.next_departure().due});
  }
  // Takes back a borrowed domain whose notice has run out.
  const FleetChange& evict_next();
  Instant next_eviction() const { return evictions_.next(); }
  // After an interruption of holders that have degraded domains.
  const FleetChange& regroup_degraded(Instant now);
  // The domains of a job that is done become spares.
  const FleetChange& release(JobId job, Instant now);

  // Brings the next buildings into service.
  const FleetChange& open_next();
  Instant next_opening() const { return connections_.next_opening(); }

  // Whether it is in service and has no open fault.
  bool is_up(const Part& part) const;
  bool is_powered(BuildingId building) const;
  bool is_held(const Part& part) const { return occupancy_.holds_any(reach_of(layout_, part)); }
  const Occupancy& occupancy() const { return occupancy_; }
  const Placement& placement(HolderId holder) const { return placements_[holder]; }
  const NetworkHealth& network() const { return connections_.network(); }
  const BuildingShares& building_shares() const { return connections_.building_shares(); }
  const HiddenFaults& hidden() const { return hidden_; }
  HiddenFaults& hidden() { return hidden_; }
  const DegradedDomains& degraded() const { return degraded_; }
  DegradedDomains& degraded() { return degraded_; }
  const RemoteSpares& remote_spares() const { return remote_; }
  // Counts only the jobs that do not borrow.
  int empty_places(PoolId pool) const;

  // The cause of the last fault that left a place of the holder's empty, or that took hardware out
  // if none did.
  CauseId last_shortage_cause(HolderId holder) const { return shortages_[holder].cause; }
  // The cause of a shortage at time 0, when a building that is not yet in service goes before any
  // fault.
  CauseId first_shortage_cause(HolderId holder) const {
    return not_in_service_ != no_id<CauseId> ? not_in_service_ : last_shortage_cause(holder);
  }
  CauseId last_network_cause() const { return connections_.last_cause(); }
  CauseId storage_cause() const { return connections_.storage_cause(); }

 private:
  struct Shortage {
    CauseId cause = no_id<CauseId>;
    int held_before = 0;
  };

  void begin_change(Instant now, const Fault* fault = nullptr);
  const FleetChange& end_change();
  void take_in(const Fault& fault, Instant now);
  void take_out(const Fault& fault, Instant now);
  void put_back(const Repair& repair);
  void evict(DomainId domain, Instant now);
  void leave_remote_spares(Instant now);

  void add_ranks(const Reach& reach, std::vector<Span> Impact::*ranks);
  void mend(const Reach& reach);
  bool stays(DomainId domain, const Occupancy::Tenant& tenant) const;
  void place_afresh();
  void refill(PoolId pool, Instant now);
  void call_cold_spares(PoolId pool, Instant now);
  void refill_after_change_in(PoolId pool, Instant now);
  void refill_around(const Part& part, Instant now);
  void refill_all(Instant now);
  void tell_of(const Fault& fault, Instant now) const;
  void tell_of_moves(Instant now);
  void tell_of_spares(Instant now);

  void fail_in_network(const Fault& fault);
  bool follow_connections(Instant now);
  void follow_building_shares();

  const Layout& layout_;
  bool shares_pools_;
  CauseId not_in_service_;
  Hardware hardware_;
  Connections connections_;
  Occupancy occupancy_;
  RemoteSpares remote_;
  Placements placements_;
  DegradedDomains degraded_;
  Workshop workshop_;
  ColdSpares cold_;
  Evictions evictions_;
  HiddenFaults hidden_;
  FleetBooks books_;
  FleetChange change_;
  Instant changed_at_ = time_zero;
  Fault eviction_;
  Fault departure_;
  Table<HolderId, Shortage> shortages_;
  bool touched_ = false;
  Observer observer_;
  int spares_told_ = 0;
};

}  // namespace racksim

// The domains that fill a place with fewer GPUs than it has ranks, and what an interruption lets
// their holder do about them.
#pragma once

#include <vector>

#include "model/books/observation.hpp"
#include "model/fleet/placement.hpp"

namespace racksim {

class DegradedDomains {
 public:
  struct Takeover {
    HolderId holder;
    PoolId pool;
  };

  DegradedDomains(const Layout& layout, const Occupancy& occupancy, Placements& placements);

  bool are_allowed() const { return are_allowed_; }
  int count() const { return count_; }
  // Of the holders that do not borrow.
  int count_in(PoolId pool) const { return in_pool_[pool]; }

  // The place has another domain, or its domain other working GPUs.
  void follow(Occupancy::Tenant tenant, Instant now) {
    if (are_allowed_ && layout_.holdings[tenant.holder].degrades) recount(tenant, now);
  }
  // Tells of those that are degraded at time 0, and of each change from then on.
  void open_books(Observer observer);

  void note_interruption(HolderId holder) {
    if (holders_[holder].places.count() > 0) interrupted_ |= bit_of(holder);
  }
  bool are_to_be_regrouped() const { return interrupted_ != 0; }
  // For the holders that were interrupted: spares take over from the weakest domains, and the
  // others are gathered into the fewest replicas. What it returns holds until the next call.
  const std::vector<Takeover>& regroup();

 private:
  // Places in a row that have one pool and one usual building, and so can exchange their domains.
  struct Row {
    IdRange<PlaceId> places;
    int degraded = 0;
    bool is_gathered = true;
  };
  struct OfHolder {
    BitSet places;
    Table<PlaceId, int> missing_gpus;
    Table<PlaceId, int> row_of;
    std::vector<Row> rows;
  };
  struct Damage {
    PlaceId place;
    int usable_gpus;
    ReplicaId target{};
  };

  void recount(Occupancy::Tenant tenant, Instant now);
  void tell_of(Occupancy::Tenant tenant, Instant now) const;
  void list_weakest_first(HolderId holder, const Row& row);
  void let_spares_take_over(Placement& placement);
  void choose_replicas(const Placement& placement, const Row& row);
  void gather(Placement& placement, const Row& row);

  const Layout& layout_;
  const Occupancy& occupancy_;
  Placements& placements_;
  Observer observer_;
  Table<HolderId, OfHolder> holders_;
  Table<PoolId, int> in_pool_;
  bool are_allowed_ = false;
  int count_ = 0;
  std::uint64_t interrupted_ = 0;  // A bit for each holder.

  // These are kept to spare allocations.
  std::vector<Takeover> takeovers_;
  std::vector<Damage> damages_;
  std::vector<std::pair<int, ReplicaId>> by_damage_;
};

}  // namespace racksim

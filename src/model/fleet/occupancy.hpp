// Who holds each domain, which GPU holds which of its ranks, and which domains are spare.
#pragma once

#include <cstdint>
#include <vector>

#include "base/bit_set.hpp"
#include "model/fleet/hardware.hpp"

namespace racksim {

class Occupancy {
 public:
  struct Tenant {
    HolderId holder = no_id<HolderId>;
    PlaceId place = no_id<PlaceId>;

    bool exists() const { return holder != no_id<HolderId>; }
  };

  struct Move {
    Tenant tenant;
    DomainId domain;
    bool joined;
  };

  Occupancy(const Layout& layout, const Hardware& hardware);

  const Tenant& tenant(DomainId domain) const { return tenants_[domain]; }
  bool is_owned(DomainId domain) const {
    return tenants_[domain].exists() && !layout_.holdings[tenants_[domain].holder].borrows;
  }
  int usable_gpus(DomainId domain) const { return hardware_.usable_gpus(domain); }

  // Its tenant's ranks that have a GPU, which are fewer than all if it is degraded.
  int seated(DomainId domain) const { return seated_[domain]; }

  void take(DomainId domain, Tenant tenant);
  void give_up(DomainId domain);
  // Moves the ranks on `gpus`, which went out, to the domain's spare ones. A degraded domain seats
  // as many ranks as it now can.
  void reseat(DomainId domain, Span gpus);
  // Follows a change of the domain's health.
  void review(DomainId id);

  bool holds_any(const Reach& reach) const;
  // Adds the tenant's ranks on `gpus`, or all of them if that is empty.
  void add_ranks(DomainId domain, Span gpus, std::vector<Span>& ranks) const;

  // The section's lowest idle domain with that many usable GPUs, if there is one.
  DomainId find_idle(PoolId pool, const Section& section, int gpus) const;
  // The section's idle domain with most usable GPUs, if there is one.
  DomainId healthiest_idle(PoolId pool, const Section& section) const;
  bool has_idle(PoolId pool) const { return pools_[pool].idle.count() > 0; }

  // Domains that could fill any place of their pool's owners, and are idle or borrowed.
  int fit_spares() const { return fit_spares_; }
  int fit_spares(PoolId pool) const { return pools_[pool].fit.count(); }
  DomainId highest_idle_fit_spare(PoolId pool) const;
  std::vector<DomainId> borrowed_fit_spares(PoolId pool) const;

  // The fit spares, and the cold ones that would be fit once they are there.
  bool stands_by(DomainId id) const {
    return pools_[layout_.domains[id].pool].standing_by.contains(layout_.domains[id].index_in_pool);
  }
  std::vector<DomainId> standing_by(PoolId pool, const Section& section) const;
  bool is_cold(DomainId domain) const { return hardware_.is_cold(domain); }

  // A bit for each holder with an empty place.
  std::uint64_t short_holders() const { return short_holders_; }
  void set_short(HolderId holder, bool is_short) {
    short_holders_ = with_bit(short_holders_, holder, is_short);
  }

  // Domains that were taken or given up since the last call to forget_moves().
  const std::vector<Move>& moves() const { return moves_; }
  void forget_moves() { moves_.clear(); }

 private:
  static constexpr std::int16_t no_seat = -1;

  // The sets are by index in the pool.
  struct PoolState {
    BitSet idle;  // With enough GPUs for the smallest place.
    BitSet fit;
    BitSet standing_by;
    int smallest_place = most_gpus;
    int largest_place = 0;
  };

  Span ranks_of(Tenant tenant) const {
    return layout_.holdings[tenant.holder].places[tenant.place].ranks;
  }
  void seat_afresh(DomainId domain);
  int next_free_gpu(int from) const;

  const Layout& layout_;
  const Hardware& hardware_;
  std::vector<std::int16_t> seats_;  // For each GPU, its rank less the first of its place.
  Table<DomainId, Tenant> tenants_;
  Table<DomainId, int> seated_;
  Table<PoolId, PoolState> pools_;
  std::vector<Move> moves_;
  int fit_spares_ = 0;
  std::uint64_t short_holders_ = 0;
};

}  // namespace racksim

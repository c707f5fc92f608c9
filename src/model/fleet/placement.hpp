// Which domain fills each of one holder's places, and how spares step in.
#pragma once

#include <vector>

#include "model/fleet/occupancy.hpp"

namespace racksim {

class RemoteSpares;

class Placement {
 public:
  // All of its places are empty until fill().
  Placement(const Layout& layout, HolderId id, Occupancy& occupancy, const RemoteSpares& remote);

  HolderId id() const { return id_; }
  const Holding& holding() const { return holding_; }

  // For a place that the job grows into.
  void open(PlaceId id);
  // Gives all domains up and wants none again.
  void close();
  bool is_closed() const { return closed_; }

  void fill(PoolId pool);
  // Whether it would rather fill the place with this spare than leave it empty.
  bool would_take(DomainId spare, const Place& place) const;
  // An idle domain with all the GPUs that the place needs, if there is one that it would take.
  DomainId find_spare(const Place& place) const;
  // Whether the place would get a spare if it were empty, at once or from a borrower.
  bool has_spare_for(const Place& place) const;
  void move(PlaceId id, DomainId idle);
  void swap_domains(PlaceId first, PlaceId second);
  void vacate(PlaceId id);
  void vacate_all();

  bool is_whole(ReplicaId replica) const {
    return empty_places_[replica] == 0 && is_open_.contains(number(replica));
  }
  // Of a whole replica, the share of its GPUs that work in its weakest domain.
  double strength(ReplicaId replica) const;
  // Of one place. An empty one counts as whole.
  double strength(PlaceId place) const;
  int whole_replicas() const { return whole_replicas_; }
  int held_gpus() const { return held_gpus_; }
  const Table<BuildingId, int>& held_by_building() const { return held_by_building_; }
  // The GPUs that it holds in buildings that it does not start in.
  int remote_gpus() const { return remote_gpus_; }
  int wanted_gpus() const { return wanted_gpus_; }
  // Whether any of its places in the pool is open.
  bool has_places(PoolId pool) const { return pools_[pool].has_places; }
  // The set holds each place by its index in the pool.
  const BitSet& empty_places(PoolId pool) const { return pools_[pool].empty; }
  IdRange<PlaceId> places_of(ReplicaId replica) const { return places_of_[replica]; }
  DomainId domain_in(PlaceId place) const { return domain_in_[place]; }
  // The building of the place's domain, or its usual one while it is empty.
  BuildingId building_of(PlaceId place) const {
    return domain_in_[place] == no_id<DomainId> ? holding_.places[place].home
                                                : layout_.domains[domain_in_[place]].building;
  }

 private:
  struct PoolState {
    BitSet empty;
    bool has_places = false;
  };

  void fill_places(PoolId pool);
  DomainId find_damaged(const Place& place) const;
  int spares_to_reclaim(const Place& place) const;
  void count_held(DomainId domain, int gpus);
  void occupy(PlaceId id, DomainId domain);
  PlaceId find_donor(const Place& place, int gpus) const;

  const Layout& layout_;
  const Holding& holding_;
  HolderId id_;
  Occupancy& occupancy_;
  const RemoteSpares& remote_;
  Table<PlaceId, DomainId> domain_in_;
  Table<ReplicaId, int> empty_places_;  // Only open places count.
  BitSet is_open_;                      // A bit for each replica.
  Table<ReplicaId, IdRange<PlaceId>> places_of_;
  Table<PoolId, PoolState> pools_;
  Table<BuildingId, int> held_by_building_;

  int whole_replicas_ = 0;
  int held_gpus_ = 0;
  int remote_gpus_ = 0;
  int wanted_gpus_ = 0;
  bool closed_ = false;
};

using Placements = Table<HolderId, Placement>;

}  // namespace racksim

// Which buildings are in service and connected, and which fault is to blame for what the network
// has lost.
#pragma once

#include <vector>

#include "model/fleet/placement.hpp"
#include "model/network/building_shares.hpp"
#include "model/network/network_health.hpp"
#include "plan/plan.hpp"

namespace racksim {

class Connections {
 public:
  explicit Connections(const Plan& plan);

  const NetworkHealth& network() const { return network_; }
  const BuildingShares& building_shares() const { return building_shares_; }

  // The hardware whose traffic goes through this part of the network.
  std::vector<Reach> users_of(const Part& part) const;
  NetworkChange take_out(const Fault& fault);
  NetworkChange put_back(const Part& part, CauseId cause);

  Instant next_opening() const { return next_opening_; }
  // Brings the next buildings into service, and returns them.
  std::vector<BuildingId> open_next();
  // The buildings that have lost or got their connection since the last call.
  std::vector<BuildingId> take_switched();

  // The holder has got or lost a domain.
  void note_move(HolderId holder) { moved_ |= bit_of(holder) & senders_; }
  bool has_moves() const { return moved_ != 0; }
  // Returns the first holder that has come to use other links of BAG by its moves, if one has.
  HolderId follow_moves(const Placements& placements);

  // The cause of the last change that cost the network bandwidth.
  CauseId last_cause() const { return last_cause_; }
  void blame(CauseId cause) { last_cause_ = cause; }
  // The cause of the fault that keeps storage itself down, if one does.
  CauseId storage_cause() const {
    return network_.is_up({Component::storage}) ? no_id<CauseId> : storage_cause_;
  }
  // The cause of the fault that has cut a building off before its date.
  CauseId cut_by(BuildingId building) const { return cut_by_[building]; }

 private:
  void note_cuts(CauseId cause);

  const Layout& layout_;
  const Site& site_;
  NetworkHealth network_;
  BuildingShares building_shares_;
  std::uint64_t senders_;    // A bit for each holder whose traffic depends on its buildings.
  std::uint64_t moved_ = 0;  // A bit for each sender whose moves have not been followed yet.
  Table<BuildingId, char> connected_;  // As take_switched() last told.
  Table<BuildingId, CauseId> cut_by_;  // Kept until all are in service.
  Instant next_opening_ = never;
  CauseId last_cause_ = no_id<CauseId>;
  CauseId storage_cause_ = no_id<CauseId>;
};

}  // namespace racksim

#include "model/network/building_shares.hpp"

#include <algorithm>
#include <cstdlib>

namespace racksim {

BuildingShares::BuildingShares(const Layout& layout)
    : layout_(layout), holders_in_(layout.buildings.size()) {
  for (const Holding& holding : layout.holdings)
    note_buildings_of(holders_.add({holding.gpus_in, layout.can_change_buildings(holding)}));
}

void BuildingShares::note_buildings_of(HolderId holder) {
  for (const BuildingId id : holders_in_.ids())
    holders_in_[id] = with_bit(holders_in_[id], holder, of(holder)[id] > 0);
}

bool BuildingShares::follow(HolderId holder, const Table<BuildingId, int>& held) {
  // Following each domain would have all flows of a large job measured anew at each swap.
  constexpr int steps = 10;
  Shares& spread = holders_[holder];
  const auto gpus_in = [&](BuildingId id) {
    return spread.roams || held[id] == 0 ? held[id] : layout_.holdings[holder].gpus_in[id];
  };
  bool has_moved = false;
  for (const BuildingId id : held.ids())
    has_moved = has_moved || std::abs(gpus_in(id) - spread.gpus[id]) * steps > spread.gpus[id];
  if (!has_moved || *std::max_element(held.begin(), held.end()) == 0) return false;
  for (const BuildingId id : held.ids()) spread.gpus[id] = gpus_in(id);
  note_buildings_of(holder);
  return true;
}

}  // namespace racksim

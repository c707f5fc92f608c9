#include "results/awaited_places.hpp"

#include <algorithm>

namespace racksim {

AwaitedPlaces places_awaiting_buildings(const Plan& plan, HolderId holder, const JobTally& job) {
  const Holding& holding = plan.layout.holdings[holder];
  const auto& buildings = plan.layout.buildings;
  const auto is_late = [](const Building& building) { return building.in_service > time_zero; };
  if (holding.grows || std::none_of(buildings.begin(), buildings.end(), is_late)) return {};
  double gpu_hours = 0;
  double ledger_hours = 0;
  for (const PlaceId id : holding.places.ids()) {
    const Place& place = holding.places[id];
    const double hours =
        to_hours(std::min(job.elapsed, buildings[place.home].in_service - time_zero));
    gpu_hours += hours * place.ranks.count;
    ledger_hours += hours * (holding.independent ? place.ranks.count
                                                 : plan.training_of(holder).place_weights[id]);
  }
  if (gpu_hours == 0) return {};
  const double share =
      std::min(1.0, to_gpu_hours(job.holding.wanted - job.holding.held) / gpu_hours);
  return {gpu_hours * share, ledger_hours * share, share};
}

}  // namespace racksim

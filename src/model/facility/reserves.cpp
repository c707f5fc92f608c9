#include "model/facility/reserves.hpp"

#include <algorithm>

#include "base/invariant.hpp"

namespace racksim {
namespace {

// What the load lacks on average, as a share of what it lacks at its peak.
double mean_share_of_shortfall(const Draw& draw, double supply) {
  const double at_peak =
      exceeds(draw.peak, draw.low) ? (draw.mean - draw.low) / (draw.peak - draw.low) : 1;
  return at_peak + (1 - at_peak) * std::max(0.0, draw.low - supply) / (draw.peak - supply);
}

}  // namespace

Reserves::Reserves(const PowerRules& rules) : rules_(rules) {
  const auto add = [&](const std::optional<EnergyStore>& store, StoreKind kind, BuildingId id) {
    if (store) cells_.push_back({&*store, kind, id, store->joules});
  };
  const Backup& backup = rules.given->backup;
  add(backup.site_storage, StoreKind::site_storage, no_id<BuildingId>);
  for (const BuildingId id : rules.buildings.ids()) {
    add(backup.rack_batteries, StoreKind::rack_batteries, id);
    add(backup.capacitors, StoreKind::capacitors, id);
  }
}

void Reserves::open_books(Observer observer) {
  run_until(time_zero);
  observer_ = observer;
  given_ = 0;
  // So the next review tells of each store that is being drawn on.
  for (Cell& cell : cells_) cell.drain = 0;
}

bool Reserves::review(const Halls& halls, const Draw& draw, double supply, Instant now) {
  if (recharging_ && supply == HUGE_VAL) return true;
  run_until(now);
  recharging_ = supply == HUGE_VAL;
  const bool is_short = exceeds(draw.peak, supply);
  shortfall_.follow(is_short, now);
  due_ = never;

  const double mean_share = is_short ? mean_share_of_shortfall(draw, supply) : 0;
  double lacking = is_short ? draw.peak - supply : 0;
  auto cell = cells_.begin();
  if (rules_.given->backup.site_storage) lacking -= draw_on(*cell++, lacking, mean_share);
  bool carried = true;
  for (const BuildingId id : halls.ids()) {
    const double idle = rules_.given->idle;
    const double domain_peak = halls[id].peak_of_busiest_domain(idle);
    double domain_lacks = lacking > 0 ? domain_peak * lacking / draw.peak : 0;
    for (; cell != cells_.end() && cell->building == id; ++cell) {
      cell->copies = domain_peak > 0 ? halls[id].peak(halls[id].levels, idle) / domain_peak : 0;
      domain_lacks -= draw_on(*cell, domain_lacks, mean_share);
    }
    carried = carried && domain_lacks <= 1e-12 * domain_peak;
  }
  return carried;
}

double Reserves::joules_given(Instant now) {
  run_until(now);
  return given_;
}

void Reserves::run_until(Instant now) {
  const double seconds = to_seconds(now - now_);
  now_ = now;
  for (Cell& cell : cells_) {
    const double joules = cell.drain * seconds;
    invariant(!exceeds(joules, cell.held + 1e-12 * cell.rated->joules),
              "a store gives no more than it holds");
    given_ += joules * cell.copies;
    cell.held = now >= cell.empty_at ? 0 : std::max(0.0, cell.held - joules);
    if (recharging_) {
      cell.held = std::min(cell.rated->joules, cell.held + cell.rated->joules * seconds /
                                                               to_seconds(cell.rated->recharge));
    }
  }
}

// Returns the watts at the peak that it takes on.
double Reserves::draw_on(Cell& cell, double peak_watts, double mean_share) {
  double taken = cell.held > 0 ? std::min(peak_watts, cell.rated->watts.value_or(HUGE_VAL)) : 0;
  if (const Instant ready = shortfall_.after(cell.rated->takeover); taken > 0 && now_ < ready) {
    due_ = std::min(due_, ready);
    taken = 0;
  }
  const double drain = taken * mean_share;
  if (drain != cell.drain) {
    observer_.note(now_, observed::Backup{cell.kind, cell.building, drain, cell.held});
  }
  cell.drain = drain;
  cell.empty_at = never;
  if (drain > 0) {
    // Rounded down, but for what the division itself has rounded.
    const double microseconds = std::floor(cell.held / drain * 1e6 * (1 + 1e-13));
    cell.empty_at = now_ + from_seconds(microseconds / 1e6);
    due_ = std::min(due_, cell.empty_at);
  }
  return taken;
}

}  // namespace racksim

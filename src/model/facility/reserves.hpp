// Site storage, rack batteries and capacitor trays, which make up what the grid does not supply.
// A rack's stores feed only that rack, so those of a building go by its busiest domain.
#pragma once

#include <vector>

#include "model/books/observation.hpp"
#include "model/facility/halls.hpp"
#include "model/facility/spell.hpp"

namespace racksim {

class Reserves {
 public:
  explicit Reserves(const PowerRules& rules);

  // Ends the warm-up.
  void open_books(Observer observer);

  // Follows each change of the draw or the supply, and is called again when it is due. Returns
  // whether the load is carried. `supply` is infinite while the grid is whole.
  bool review(const Halls& halls, const Draw& draw, double supply, Instant now);
  Instant due() const { return due_; }

  double joules_given(Instant now);

 private:
  struct Cell {
    const EnergyStore* rated = nullptr;
    StoreKind kind{};
    BuildingId building{};
    double held = 0;
    double drain = 0;   // Watts on average.
    double copies = 1;  // All of its kind in its building give this many times as much.
    Instant empty_at = never;
  };

  void run_until(Instant now);
  double draw_on(Cell& cell, double peak_watts, double mean_share);

  const PowerRules& rules_;
  Observer observer_;
  std::vector<Cell> cells_;  // In the order in which they are drawn on, building by building.
  Instant now_ = time_zero - forever;
  Spell shortfall_;
  Instant due_ = never;
  bool recharging_ = true;
  double given_ = 0;
};

}  // namespace racksim

// Boxes of a grid's points. A search tries their corners, and splits those that may hold a winner.
#pragma once

#include <vector>

#include "study/sweep/grid.hpp"

namespace racksim {

using Positions = std::vector<std::size_t>;  // Along each axis.

struct Cell {
  Positions low;
  Positions high;

  std::size_t width(std::size_t axis) const { return high[axis] - low[axis]; }
  bool is_a_point() const { return low == high; }
  std::vector<Positions> corners() const;
  // Into halves that share a face, or into two faces if nothing lies between them.
  std::pair<Cell, Cell> split(std::size_t axis) const;

  auto operator<=>(const Cell&) const = default;
};

// Those with enough values that are quantities in order, so that neighbours give like results.
std::vector<std::size_t> ordered_axes(const Grid& grid);

// Covers what the `free` axes span with a few cells along each ordered one, and with a cell for
// each value of the others. The remaining axes stay as in `through`.
std::vector<Cell> coarse_cells(const Grid& grid, const std::vector<std::size_t>& free,
                               const Positions& through);

}  // namespace racksim

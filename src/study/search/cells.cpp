#include "study/search/cells.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace racksim {

std::vector<Positions> Cell::corners() const {
  std::vector<Positions> all{low};
  for (std::size_t axis = 0; axis < low.size(); ++axis) {
    for (std::size_t index = width(axis) == 0 ? 0 : all.size(); index-- > 0;) {
      Positions opposite = all[index];
      opposite[axis] = high[axis];
      all.push_back(std::move(opposite));
    }
  }
  return all;
}

std::pair<Cell, Cell> Cell::split(std::size_t axis) const {
  std::pair parts(*this, *this);
  parts.first.high[axis] = low[axis] + width(axis) / 2;
  parts.second.low[axis] = width(axis) == 1 ? high[axis] : parts.first.high[axis];
  return parts;
}

std::vector<std::size_t> ordered_axes(const Grid& grid) {
  constexpr std::size_t fewest_values = 6;
  std::vector<std::size_t> ordered;
  for (std::size_t index = 0; index < grid.axes().size() && !grid.is_zipped(); ++index) {
    const Axis& axis = grid.axes()[index];
    const auto dimension = common_dimension(axis.values);
    if (!dimension || axis.values.size() < fewest_values || axis.key == "seed") continue;
    std::vector<double> amounts;
    amounts.reserve(axis.values.size());
    for (const std::string& value : axis.values)
      amounts.push_back(parse_quantity(value, *dimension));
    if (std::ranges::is_sorted(amounts) || std::ranges::is_sorted(amounts, std::greater{}))
      ordered.push_back(index);
  }
  return ordered;
}

std::vector<Cell> coarse_cells(const Grid& grid, const std::vector<std::size_t>& free,
                               const Positions& through) {
  const std::vector<std::size_t> ordered = ordered_axes(grid);
  const auto is_ordered = [&](std::size_t axis) { return std::ranges::count(ordered, axis) > 0; };
  // About 25 corners in all, and at least the middle of each axis, so that a peak shows.
  const auto dimensions = std::ranges::count_if(free, is_ordered);
  const std::size_t most_parts = dimensions == 1 ? 8 : dimensions == 2 ? 4 : 2;
  std::vector<Cell> cells{{through, through}};
  for (const std::size_t axis : free) {
    const std::size_t last = grid.axes()[axis].values.size() - 1;
    const std::size_t parts =
        is_ordered(axis) ? std::clamp<std::size_t>(last / 3, 2, most_parts) : last + 1;
    std::vector<Cell> finer;
    for (Cell cell : cells) {
      for (std::size_t part = 0; part < parts; ++part) {
        cell.low[axis] = is_ordered(axis) ? last * part / parts : part;
        cell.high[axis] = is_ordered(axis) ? last * (part + 1) / parts : part;
        finer.push_back(cell);
      }
    }
    cells = std::move(finer);
  }
  return cells;
}

}  // namespace racksim

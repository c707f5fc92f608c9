#include "study/search/shortlist.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

namespace racksim {
namespace {

// A smaller grid is cheap to try whole, and then has charts without gaps.
constexpr int fewest_to_skip_any = 32;
// The corners of a cell double with each axis.
constexpr std::size_t most_ordered_at_once = 3;

double or_worst(double value) {
  return std::isnan(value) ? -HUGE_VAL : value;
}

}  // namespace

Shortlist::Shortlist(const Grid& grid, const Goal& goal, RunBriefly run_briefly, bool tries_all)
    : grid_(grid),
      goal_(goal),
      run_(std::move(run_briefly)),
      ordered_(ordered_axes(grid)),
      failures_to_bear_(tries_all || grid.size() < fewest_to_skip_any ? grid.size() : 2),
      bars_(goal.requirements.size(), -HUGE_VAL) {
  std::vector<std::size_t> axes(grid.axes().size());
  std::iota(axes.begin(), axes.end(), 0);
  std::vector<Positions> first;
  if (tries_all || ordered_.empty() || grid.size() < fewest_to_skip_any) {
    for (int point = 0; point < grid.size(); ++point) first.push_back(grid.positions(point));
  } else if (ordered_.size() <= most_ordered_at_once) {
    open(coarse_cells(grid, axes, grid.positions(0)));
  } else {
    for (const std::size_t one : axes) {
      for (std::size_t other = one + 1; other < axes.size(); ++other)
        planes_.push_back({one, other});
    }
    for (const std::size_t halves : {0, 1, 2}) {
      Positions& on_diagonal = first.emplace_back();
      for (const Axis& axis : grid.axes())
        on_diagonal.push_back((axis.values.size() - 1) * halves / 2);
    }
  }
  run(first);
}

void Shortlist::run(const std::vector<Positions>& points) {
  std::set<int> numbers;
  for (const Positions& positions : points) numbers.insert(grid_.point_at(positions));
  std::erase_if(numbers, [&](int point) { return tried_.contains(point); });
  if (numbers.empty()) return;
  for (Point& point : run_({numbers.begin(), numbers.end()})) {
    const Summary& summary = tried_[point.number] = std::move(point.summary);
    if (!summary.valid()) continue;
    const double score = or_worst(goal_.score(point.number, summary));
    std::vector<Reading>& readings = readings_[point.number] = {{score, score}};
    for (const Requirement& requirement : goal_.requirements)
      readings.push_back(
          {or_worst(requirement.room(summary)), or_worst(requirement.most_room(summary))});
    if (score == -HUGE_VAL || !goal_.may_be_met_by(summary)) strike_off(point.number);
  }
}

const std::vector<Shortlist::Reading>* Shortlist::readings_at(const Positions& positions) const {
  const auto found = readings_.find(grid_.point_at(positions));
  return found == readings_.end() ? nullptr : &found->second;
}

// Beside a corner that beats its tried neighbours on both sides, the top may lie within the cell.
// This is twice what a parabola through the three rises above that corner.
double Shortlist::bulge(const Cell& cell, const Positions& corner, std::size_t axis,
                        std::size_t criterion) const {
  const bool is_low = corner[axis] == cell.low[axis];
  Positions other = corner;
  other[axis] = is_low ? cell.high[axis] : cell.low[axis];
  const Reading& top = readings_at(corner)->at(criterion);
  const double inward_drop = top.value - readings_at(other)->at(criterion).value;
  const std::size_t room =
      is_low ? corner[axis] : grid_.axes()[axis].values.size() - 1 - corner[axis];
  for (std::size_t distance = 1; distance <= room; ++distance) {
    other[axis] = is_low ? corner[axis] - distance : corner[axis] + distance;
    const std::vector<Reading>* const beyond = readings_at(other);
    if (beyond == nullptr) continue;
    const double outward_drop = top.value - beyond->at(criterion).value;
    if (!(std::min(inward_drop, outward_drop) > top.at_best - top.value)) return 0;
    if (std::isinf(inward_drop + outward_drop)) return HUGE_VAL;
    const auto inward = static_cast<double>(cell.width(axis));
    const auto outward = static_cast<double>(distance);
    const double bend = (inward_drop / inward + outward_drop / outward) / (inward + outward);
    const double slope = std::max(0.0, bend * inward - inward_drop / inward);
    return slope * slope / (2 * bend);
  }
  return 0;
}

// An invalid corner says nothing of what lies beside it.
double Shortlist::most_within(const Cell& cell, std::size_t criterion,
                              double Reading::*reading) const {
  const std::vector<Positions> corners = cell.corners();
  if (!std::ranges::all_of(corners,
                           [&](const Positions& at) { return readings_at(at) != nullptr; }))
    return HUGE_VAL;
  double most = -HUGE_VAL;
  for (const Positions& corner : corners) {
    double reach = readings_at(corner)->at(criterion).*reading;
    if (reach == -HUGE_VAL) continue;
    for (const std::size_t axis : ordered_)
      reach += cell.width(axis) > 1 ? bulge(cell, corner, axis, criterion) : 0;
    most = std::max(most, reach);
  }
  return most;
}

void Shortlist::open(const std::vector<Cell>& cells) {
  std::vector<Positions> corners;
  for (const Cell& cell : cells) std::ranges::move(cell.corners(), std::back_inserter(corners));
  run(corners);
  for (const Cell& cell : cells) {
    if (cell.is_a_point()) continue;
    OpenCell& added = cells_.emplace_back(OpenCell{cell, most_within(cell, 0, &Reading::value)});
    for (std::size_t criterion = 1; criterion <= goal_.requirements.size(); ++criterion) {
      if (most_within(cell, criterion, &Reading::at_best) < 0) added.promise = -HUGE_VAL;
      added.rooms.push_back(most_within(cell, criterion, &Reading::value));
    }
  }
}

// Along which the objective changes most, since that narrows the promise fastest. An axis with
// nothing between its faces costs no run, and so goes first.
std::size_t Shortlist::axis_to_split(const Cell& cell) const {
  return std::ranges::max(ordered_, {}, [&](std::size_t axis) {
    double change = 0;
    for (Positions corner : cell.corners()) {
      const std::vector<Reading>* const one = readings_at(corner);
      corner[axis] = cell.high[axis];
      const std::vector<Reading>* const other = readings_at(corner);
      if (one != nullptr && other != nullptr)
        change += std::fmax(0, std::abs(one->front().value - other->front().value));
    }
    return std::tuple(cell.width(axis) > 0, cell.width(axis) == 1, change, cell.width(axis));
  });
}

bool Shortlist::is_in_the_running(int point) const {
  const std::span rooms = std::span(readings_.at(point)).subspan(1);
  return !struck_off_.contains(point) &&
         std::ranges::equal(rooms, bars_, std::greater_equal{}, &Reading::value);
}

// A fine grid has hundreds of designs too close to a requirement to tell, and each would take many
// runs. A bar stays well below the best room of any design, since a first look can be lucky.
void Shortlist::learn_from_failure(int point, const Summary& known) {
  if (failures_to_bear_-- > 0) return;
  for (std::size_t index = 0; index < bars_.size(); ++index) {
    const double lack = -goal_.requirements[index].least_room(known);
    if (!(lack > 0)) continue;
    const double own = readings_.at(point)[index + 1].value;
    double most = own;
    for (const auto& [other, readings] : readings_)
      most = std::max(most, readings[index + 1].value);
    bars_[index] = std::max(bars_[index], own + std::min(lack, (most - own) / 2));
  }
}

// The best that is left, or else the one that comes nearest to the requirements.
std::optional<int> Shortlist::front() const {
  std::optional<int> found;
  std::pair<bool, double> highest;
  for (const auto& [point, readings] : readings_) {
    const bool is_left = is_in_the_running(point);
    double merit = is_left ? readings.front().value : HUGE_VAL;
    for (std::size_t index = 0; !is_left && index < goal_.requirements.size(); ++index) {
      const double scale = std::max(std::abs(goal_.requirements[index].bound), 1e-12);
      merit = std::min(merit, readings[index + 1].value / scale);
    }
    if (found && std::pair(is_left, merit) <= highest) continue;
    found = point;
    highest = {is_left, merit};
  }
  return found;
}

bool Shortlist::split_promising_cells(std::optional<int> front) {
  constexpr std::ptrdiff_t most_at_once = 6;
  const Positions centre = front ? grid_.positions(*front) : Positions{};
  const double to_beat =
      front && is_in_the_running(*front) ? readings_.at(*front).front().value : -HUGE_VAL;
  const auto others =
      std::stable_partition(cells_.begin(), cells_.end(), [&](const OpenCell& open) {
        return (open.promise > to_beat &&
                std::ranges::equal(open.rooms, bars_, std::greater_equal{})) ||
               std::ranges::count(open.cell.corners(), centre) > 0;
      });
  std::ranges::stable_sort(cells_.begin(), others, std::greater{}, &OpenCell::promise);
  const auto past = cells_.begin() + std::min(others - cells_.begin(), most_at_once);
  std::vector<Cell> parts;
  for (const OpenCell& chosen : std::ranges::subrange(cells_.begin(), past)) {
    const auto [first, second] = chosen.cell.split(axis_to_split(chosen.cell));
    parts.insert(parts.end(), {first, second});
  }
  cells_.erase(cells_.begin(), past);
  open(parts);
  return !parts.empty();
}

bool Shortlist::open_next_plane(int through) {
  for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
    Positions anchor = grid_.positions(through);
    for (const std::size_t axis : planes_[plane]) anchor[axis] = 0;
    if (!opened_planes_.emplace(plane, anchor).second) continue;
    open(coarse_cells(grid_, planes_[plane], anchor));
    return true;
  }
  return false;
}

std::optional<int> Shortlist::best() {
  for (;;) {
    const std::optional<int> point = front();
    if (split_promising_cells(point) || open_next_plane(point.value_or(grid_.size() / 2))) continue;
    if (point && is_in_the_running(*point)) return point;
    const std::vector<double> none(bars_.size(), -HUGE_VAL);
    if (std::exchange(bars_, none) == none) return std::nullopt;
  }
}

std::vector<int> Shortlist::ranked() const {
  std::vector<int> left;
  for (const auto& [point, readings] : readings_) {
    if (is_in_the_running(point)) left.push_back(point);
  }
  std::ranges::stable_sort(left, std::greater{},
                           [&](int point) { return readings_.at(point).front().value; });
  return left;
}

std::vector<int> Shortlist::put_aside() const {
  std::vector<int> points;
  for (const auto& [point, readings] : readings_) {
    if (!is_struck_off(point) && !is_in_the_running(point)) points.push_back(point);
  }
  return points;
}

Positions Shortlist::family_of(int point) const {
  Positions positions = grid_.positions(point);
  for (const std::size_t axis : ordered_) positions[axis] = 0;
  return positions;
}

// Short runs may miss each shortage, so that many designs look alike. Of those the one that gains
// least is taken, as it is likely to have the most in reserve.
std::optional<int> Shortlist::safest_beyond(int leader, double share,
                                            const std::vector<int>& shunned) const {
  const auto gain = [&](int point) {
    return readings_.at(point).front().value - readings_.at(leader).front().value;
  };
  std::vector<int> left = put_aside();
  std::set<Positions> families;
  for (const int point : shunned) families.insert(family_of(point));
  std::erase_if(
      left, [&](int point) { return !(gain(point) > 0) || families.contains(family_of(point)); });
  if (left.empty()) return std::nullopt;
  const double least_gain = share * gain(std::ranges::max(left, {}, gain));
  std::erase_if(left, [&](int point) { return gain(point) < least_gain; });
  for (std::size_t criterion = 1; criterion <= bars_.size(); ++criterion) {
    const auto room = [&](int point) { return readings_.at(point)[criterion].value; };
    const Reading& top = readings_.at(std::ranges::max(left, {}, room))[criterion];
    const double noise = std::isfinite(top.at_best) ? top.at_best - top.value : 0;
    std::erase_if(left, [&](int point) { return room(point) < top.value - noise; });
  }
  return std::ranges::min(left, {}, gain);
}

std::vector<int> Shortlist::put_aside_near(int leader) const {
  std::vector<int> left = put_aside();
  std::erase_if(left, [&](int point) {
    return std::ranges::any_of(std::span(readings_.at(point)).subspan(1),
                               [](const Reading& room) { return room.value < 0; });
  });
  std::ranges::stable_sort(left, {}, [&](int point) {
    return std::abs(readings_.at(point).front().value - readings_.at(leader).front().value);
  });
  return left;
}

std::vector<int> Shortlist::neighbours_of(int point) {
  std::vector<Positions> near;
  for (const std::size_t axis : ordered_) {
    for (const int step : {-1, 1}) {
      Positions positions = grid_.positions(point);
      positions[axis] += step;
      if (positions[axis] < grid_.axes()[axis].values.size()) near.push_back(std::move(positions));
    }
  }
  run(near);
  std::vector<int> left;
  for (const Positions& positions : near) {
    const int number = grid_.point_at(positions);
    if (readings_.contains(number) && !struck_off_.contains(number)) left.push_back(number);
  }
  return left;
}

}  // namespace racksim

// Finds the designs that deserve all of their replications, from short runs of as few as it can.
// docs/studies.md gives the method, and what it takes for granted.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "study/goal.hpp"
#include "study/search/cells.hpp"
#include "study/sweep/sweep.hpp"

namespace racksim {

class Shortlist {
 public:
  using RunBriefly = std::function<std::vector<Point>(const std::vector<int>& numbers)>;

  Shortlist(const Grid& grid, const Goal& goal, RunBriefly run, bool tries_all);

  // The best that may meet the requirements and has not been struck off.
  std::optional<int> best();
  void strike_off(int point) { struck_off_.insert(point); }
  bool is_struck_off(int point) const { return struck_off_.contains(point); }
  // For a design that longer runs did not show to meet the requirements. Others that did not do
  // better on the first look, by as much as it lacks, are put aside.
  void learn_from_failure(int point, const Summary& known);
  // Those that are left and not put aside, the best first.
  std::vector<int> ranked() const;
  // Among those put aside, the likeliest to pass of the ones that go at least `share` of the way
  // from `leader` to the best of them. It is of no family of `shunned`: the designs of a family
  // differ only along ordered axes.
  std::optional<int> safest_beyond(int leader, double share, const std::vector<int>& shunned) const;
  // Those put aside that seemed to meet the requirements, the nearest to its score first.
  std::vector<int> put_aside_near(int leader) const;
  // Those that are left and lie one step from it along an ordered axis.
  std::vector<int> neighbours_of(int point);

  const std::map<int, Summary>& tried() const { return tried_; }

 private:
  // Of the objective, or of the room that a requirement has. Higher is better.
  struct Reading {
    double value;
    double at_best;
  };
  struct OpenCell {
    Cell cell;
    double promise;             // The best score that it may hold.
    std::vector<double> rooms;  // The most, for each requirement.
  };

  void run(const std::vector<Positions>& points);
  void open(const std::vector<Cell>& cells);
  bool open_next_plane(int through);
  bool split_promising_cells(std::optional<int> front);
  std::optional<int> front() const;
  std::vector<int> put_aside() const;
  Positions family_of(int point) const;
  const std::vector<Reading>* readings_at(const Positions& positions) const;
  double most_within(const Cell& cell, std::size_t criterion, double Reading::*reading) const;
  bool is_in_the_running(int point) const;
  double bulge(const Cell& cell, const Positions& corner, std::size_t axis,
               std::size_t criterion) const;
  std::size_t axis_to_split(const Cell& cell) const;

  const Grid& grid_;
  const Goal& goal_;
  RunBriefly run_;
  std::vector<std::size_t> ordered_;
  std::vector<std::vector<std::size_t>> planes_;  // The axes of each, where the grid is too wide.
  std::set<std::pair<std::size_t, Positions>> opened_planes_;
  std::vector<OpenCell> cells_;
  std::map<int, Summary> tried_;
  std::map<int, std::vector<Reading>> readings_;  // Of the valid ones, the objective first.
  std::set<int> struck_off_;
  int failures_to_bear_;      // Before any design is put aside.
  std::vector<double> bars_;  // The room that a first look has to show, for each requirement.
};

}  // namespace racksim

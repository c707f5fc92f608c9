// The flags and messages of the commands that run a grid.
#pragma once

#include "cli/command.hpp"
#include "study/search/optimization.hpp"

namespace racksim {

Flag vary_flag();
Flag zip_flag();
Flag store_flag();

std::vector<Axis> axes_of(const Arguments& arguments);
// For runs on the same faults, which refuse to vary the seed or the replications.
std::vector<Axis> paired_axes_of(const Arguments& arguments);
void refuse_unless_paired(const std::vector<Axis>& axes, const Origin& origin);

std::optional<Store> store_of(const Arguments& arguments);
// From --vary, or else from the scenario's `sweep` block.
Sweep sweep_of(const Arguments& arguments);

Flag require_flag();
Flag whole_grid_flag();
std::vector<Requirement> requirements_of(const Arguments& arguments);
Thoroughness thoroughness_of(const Arguments& arguments);
// For the reports that tell its range. A range that gives an invalid draw costs only a warning.
void add_outlook_of_winner(Optimization& found, const RunOptions& options);

// Only JSON has room for each point's warnings.
void log_warnings_of(const Grid& grid, const std::vector<Point>& points);

// Throws an InputError with the first reason if no point is valid.
void refuse_if_none_is_valid(const std::vector<Point>& points);

}  // namespace racksim

// The flags and messages of the commands that run a grid.
#pragma once

#include <functional>

#include "cli/command.hpp"
#include "study/sweep/sweep.hpp"

namespace racksim {

Flag vary_flag();
Flag zip_flag();
Flag store_flag();

std::vector<Axis> axes_of(const Arguments& arguments);
// For runs on the same faults, which refuse to vary the seed or the replications.
std::vector<Axis> paired_axes_of(const Arguments& arguments);
void refuse_unless_paired(const std::vector<Axis>& axes, const Origin& origin);

// From --vary, or else from the scenario's `sweep` block.
Sweep sweep_of(const Arguments& arguments);

// Warnings that differ only in their numbers are told once, at the first place that has them.
void log_each_warning_once(const std::vector<std::vector<std::string>>& by_place,
                           const std::function<std::string(std::size_t)>& describe,
                           const std::string& noun);
// Only JSON has room for each point's warnings.
void log_warnings_of(const Grid& grid, const std::vector<Point>& points);

// Throws an InputError with the first reason if no point is valid.
void refuse_if_none_is_valid(const std::vector<Point>& points);

}  // namespace racksim

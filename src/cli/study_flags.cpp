#include "cli/study_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/scenario_flags.hpp"
#include "racksim/input_error.hpp"
#include "results/warnings.hpp"
#include "run/memory_budget.hpp"

namespace racksim {
namespace {

void warn_of_other_versions(const Store& store) {
  for (const auto& [other, points] : store.points_of_other_versions()) {
    log_warning(
        fmt::format("the store has {} of racksim {}, whose figures may differ. Points of other "
                    "versions are kept, but not used",
                    counted(points, "point"), printable(other)));
  }
}

}  // namespace

Flag vary_flag() {
  return {.name = "--vary",
          .value = "KEY=VALUES",
          .help = "A dotted key with A,B,C or FROM:TO:STEP. Repeatable",
          .repeats = true};
}

Flag zip_flag() {
  return {"--zip", "", "Take the keys' values side by side, and not in every combination"};
}

Flag store_flag() {
  return {"--store", "DIR", "Keep each finished point there, and reuse those that it has"};
}

std::vector<Axis> axes_of(const Arguments& arguments) {
  std::vector<Axis> axes;
  for (const std::string& text : arguments.all("--vary"))
    axes.push_back(parse_axis(text, Origin::in("--vary")));
  return axes;
}

void refuse_unless_paired(const std::vector<Axis>& axes, const Origin& origin) {
  for (const Axis& axis : axes) {
    if (axis.key == "seed" || axis.key == "replications")
      refuse(origin, axis.key, "paired runs share it. Use sweep to vary it");
  }
}

std::vector<Axis> paired_axes_of(const Arguments& arguments) {
  std::vector<Axis> axes = axes_of(arguments);
  refuse_unless_paired(axes, Origin::in("--vary"));
  return axes;
}

std::optional<Store> store_of(const Arguments& arguments) {
  if (!arguments.has("--store")) return std::nullopt;
  Store store(arguments.text("--store"));
  // Each of a thousand shards would read the whole folder only to say the same.
  if (!arguments.has("--shard")) warn_of_other_versions(store);
  return store;
}

Sweep sweep_of(const Arguments& arguments) {
  const Draft draft = draft_of(arguments, arguments.text("SCENARIO"));
  Sweep sweep{draft, grid_of(draft, axes_of(arguments), arguments.has("--zip")),
              run_options_of(arguments)};
  if (sweep.grid.axes().empty()) {
    refuse({}, "",
           "there is nothing to vary. Add --vary KEY=A,B,C, or a `sweep` block to the scenario");
  }
  refuse_if_too_much_to_keep(sweep);
  sweep.store = store_of(arguments);
  return sweep;
}

Flag require_flag() {
  return {.name = "--require",
          .value = "CONDITION",
          .help = "FIGURE>=VALUE or FIGURE<=VALUE. Repeatable",
          .repeats = true};
}

Flag whole_grid_flag() {
  return {"--whole-grid", "",
          "Run every design with all of its replications, and not only those that may win"};
}

std::vector<Requirement> requirements_of(const Arguments& arguments) {
  std::vector<Requirement> requirements;
  for (const std::string& text : arguments.all("--require"))
    requirements.push_back(parse_requirement(text, Origin::in("--require")));
  return requirements;
}

Thoroughness thoroughness_of(const Arguments& arguments) {
  return arguments.has("--whole-grid") ? Thoroughness::whole_grid : Thoroughness::searching;
}

void add_outlook_of_winner(Optimization& found, const RunOptions& options) {
  if (!found.result || found.result->outlook) return;
  try {
    add_outlook(*found.result, options);
  } catch (const InputError& error) {
    log_warning(fmt::format("the winner has no outlook: {}", error.what()));
  }
}

void log_warnings_of(const Grid& grid, const std::vector<Point>& points) {
  std::vector<std::vector<std::string>> by_point;
  by_point.reserve(points.size());
  for (const Point& point : points) by_point.push_back(point.summary.warnings);
  const auto describe = [&](std::size_t index) { return grid.describe(points[index].number); };
  for (const std::string& warning : each_warning_once(by_point, describe, "at", "point"))
    log_warning(warning);
}

void refuse_if_none_is_valid(const std::vector<Point>& points) {
  if (points.empty() || std::any_of(points.begin(), points.end(),
                                    [](const Point& point) { return point.summary.valid(); }))
    return;
  throw InputError("no point is valid. Of the first:\n" + points.front().summary.error);
}

}  // namespace racksim

#include "cli/study_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/scenario_flags.hpp"
#include "racksim/input_error.hpp"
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

Sweep sweep_of(const Arguments& arguments) {
  const Draft draft = draft_of(arguments, arguments.text("SCENARIO"));
  Sweep sweep{draft, grid_of(draft, axes_of(arguments), arguments.has("--zip")),
              run_options_of(arguments)};
  if (sweep.grid.axes().empty()) {
    refuse({}, "",
           "there is nothing to vary. Add --vary KEY=A,B,C, or a `sweep` block to the scenario");
  }
  refuse_if_too_much_to_keep(sweep);
  if (arguments.has("--store")) sweep.store.emplace(arguments.text("--store"));
  // Each of a thousand shards would read the whole folder only to say the same.
  if (sweep.store && !arguments.has("--shard")) warn_of_other_versions(*sweep.store);
  return sweep;
}

void log_each_warning_once(const std::vector<std::vector<std::string>>& by_place,
                           const std::function<std::string(std::size_t)>& describe,
                           const std::string& noun) {
  struct Kind {
    std::size_t first_place = 0;
    std::string first_warning;
    int further_places = 0;
  };
  std::map<std::string, Kind> kinds;
  for (std::size_t place = 0; place < by_place.size(); ++place) {
    for (const std::string& warning : by_place[place]) {
      std::string words = warning;
      std::erase_if(words, [](unsigned char letter) { return std::isalpha(letter) == 0; });
      const auto [kind, is_new] = kinds.try_emplace(words, Kind{place, warning});
      if (!is_new) ++kind->second.further_places;
    }
  }
  for (const auto& [words, kind] : kinds) {
    const std::string others =
        kind.further_places > 0
            ? fmt::format(", and likewise at {}", counted(kind.further_places, "other " + noun))
            : "";
    log_warning(fmt::format("at {}{}: {}", printable(describe(kind.first_place)), others,
                            kind.first_warning));
  }
}

void log_warnings_of(const Grid& grid, const std::vector<Point>& points) {
  std::vector<std::vector<std::string>> by_point;
  by_point.reserve(points.size());
  for (const Point& point : points) by_point.push_back(point.summary.warnings);
  log_each_warning_once(
      by_point, [&](std::size_t index) { return grid.describe(points[index].number); }, "point");
}

void refuse_if_none_is_valid(const std::vector<Point>& points) {
  if (points.empty() || std::any_of(points.begin(), points.end(),
                                    [](const Point& point) { return point.summary.valid(); }))
    return;
  throw InputError("no point is valid. Of the first:\n" + points.front().summary.error);
}

}  // namespace racksim

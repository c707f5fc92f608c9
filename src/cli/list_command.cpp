// racksim list
#include <algorithm>
#include <array>

#include "cli/output.hpp"
#include "report/csv/csv.hpp"
#include "report/json/json.hpp"
#include "report/text/text_layout.hpp"
#include "scenario/layers.hpp"

namespace racksim {
namespace {

using Rows = std::vector<std::vector<std::string>>;

struct Section {
  std::string_view folder;
  const char* kind;
  const char* heading;
};

constexpr std::array<Section, 6> sections = {
    {{builtin::scenarios, "scenario", "Scenarios (racksim run NAME)"},
     {builtin::platforms, "platform", "Platforms (cluster.platform)"},
     {builtin::fabrics, "fabric", "Fabrics (cluster.fabric)"},
     {builtin::optics, "optic", "Optics (chosen by reach)"},
     {builtin::presets, "preset", "Fault presets (faults.preset)"},
     {builtin::recovery_presets, "recovery", "Recovery presets (job.recovery.preset)"}}};

// A long description goes on below itself.
std::string described(const Rows& rows) {
  std::size_t widest = 0;
  for (const auto& row : rows) widest = std::max(widest, row[0].size());
  std::string text;
  for (const auto& row : rows) {
    text += wrap(row[1], std::string(widest + 4, ' ')).replace(2, row[0].size(), row[0]);
  }
  return text;
}

ExitStatus list(const Arguments& arguments) {
  Rows all{{"kind", "name", "description"}};
  std::string text;
  for (const Section& section : sections) {
    Rows rows;
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.folder != section.folder) continue;
      const std::string description = nearest_node(parse_builtin(file), "description").text;
      rows.push_back({std::string(file.name), description});
      all.push_back({section.kind, std::string(file.name), description});
    }
    text += (text.empty() ? "" : "\n") + std::string(section.heading) + "\n" + described(rows);
  }
  ResultFiles(arguments).deliver([&](Format format) {
    if (format == Format::text) return text;
    return format == Format::json ? rows_json(all) : rows_csv(all);
  });
  return ExitStatus::done;
}

}  // namespace

Command list_command() {
  return {"list",
          "List the built-in scenarios, hardware and presets",
          "racksim list",
          {format_flag(), also_flag(), output_flag()},
          list};
}

}  // namespace racksim

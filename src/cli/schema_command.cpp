// racksim schema
#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "results/figures.hpp"
#include "scenario/schema/json_schema.hpp"
#include "scenario/schema/reference.hpp"

namespace racksim {
namespace {

std::string figure_reference() {
  std::string page;
  for (const FigureSection& section : figure_sections()) {
    page += fmt::format("\n## {}\n\n", section.title);
    if (!section.condition.empty()) page += fmt::format("{}\n\n", section.condition);
    page += "| name | label | unit | meaning |\n|---|---|---|---|\n";
    for (const Figure& figure : section.figures) {
      page += fmt::format("| `{}{}` | {} | {} | {} |\n", section.prefix, figure.name, figure.label,
                          figure.unit, figure.help);
    }
  }
  return page;
}

ExitStatus schema(const Arguments& arguments) {
  const std::string format = lower_case(arguments.text("--format", "json"));
  if (format != "json" && format != "markdown") {
    refuse(Origin::in("--format"), "",
           fmt::format("found {}; expected json or markdown", quote(format)));
  }
  OutputFile output(output_path(arguments));
  deliver(output, format == "json" ? scenario_schema(figure_names())
                                   : scenario_reference() + figure_reference());
  return ExitStatus::done;
}

}  // namespace

Command schema_command() {
  return {"schema",
          "Print the JSON Schema of scenarios, or their reference page",
          "racksim schema -o racksim.schema.json",
          {{"--format", "json|markdown", "Default: by the ending of the output file, or json"},
           output_flag()},
          schema};
}

}  // namespace racksim

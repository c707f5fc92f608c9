// racksim topology
#include "cli/output.hpp"
#include "cli/scenario_flags.hpp"
#include "report/topology.hpp"

namespace racksim {
namespace {

ExitStatus topology(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Plan plan(draft_of(arguments, arguments.text("SCENARIO")).resolve());
  const NetworkAnalysis analysis(plan.layout, plan.site);
  const std::string& label = plan.scenario->label;
  OutputFile output(output_path(arguments));
  if (format == Format::text) {
    deliver(output, topology_text(analysis, label));
  } else if (format == Format::dot) {
    deliver(output, topology_dot(analysis, label));
  } else {
    deliver(output, format == Format::json ? topology_json(analysis) : topology_csv(analysis));
  }
  return ExitStatus::done;
}

}  // namespace

Command topology_command() {
  return {"topology",
          "Show the network: its hardware, capacities and weak points",
          "racksim topology prometheus-1m --format dot | dot -Tsvg -o site.svg",
          {scenario_argument(),
           set_flag(),
           encoding_flag(),
           {"--format", "text|json|csv|dot", "Default: by the ending of the output file, or text"},
           output_flag()},
          topology};
}

}  // namespace racksim

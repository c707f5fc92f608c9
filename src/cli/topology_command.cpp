// racksim topology
#include "cli/output.hpp"
#include "cli/scenario_flags.hpp"
#include "report/topology.hpp"

namespace racksim {
namespace {

ExitStatus topology(const Arguments& arguments) {
  const Plan plan(draft_of(arguments, arguments.text("SCENARIO")).resolve());
  const NetworkAnalysis analysis(plan.layout, plan.site);
  const std::string& label = plan.scenario->label;
  ResultFiles output(arguments);
  output.deliver([&](Format format) {
    if (format == Format::text) return topology_text(analysis, label);
    if (format == Format::dot) return topology_dot(analysis, label);
    return format == Format::json ? topology_json(analysis) : topology_csv(analysis);
  });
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
           also_flag(),
           output_flag()},
          topology};
}

}  // namespace racksim

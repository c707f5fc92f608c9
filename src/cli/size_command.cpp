// racksim size
#include "cli/output.hpp"
#include "cli/scenario_flags.hpp"
#include "report/csv/csv.hpp"
#include "report/json/json.hpp"
#include "report/text/run_text.hpp"
#include "scenario/builtins.hpp"

namespace racksim {
namespace {

ExitStatus size(const Arguments& arguments) {
  const Format format = format_of(arguments);
  if (!arguments.has("--gpus") && !arguments.has("SCENARIO")) {
    refuse({}, "", "size needs a job. Add --gpus N, or name a scenario");
  }
  std::vector<Setting> shorthands;
  for (const auto& [flag, key] :
       {std::pair("--gpus", "job.gpus="), {"--platform", "cluster.platform="}}) {
    if (arguments.has(flag)) shorthands.push_back({key + arguments.text(flag), flag});
  }
  std::vector<Setting> all = settings_of(arguments);
  all.insert(all.end(), shorthands.begin(), shorthands.end());
  const auto scenario = arguments.has("SCENARIO")
                            ? draft_of(arguments, arguments.text("SCENARIO")).resolve(shorthands)
                            : parse_scenario("{}", "size", all);
  const Inventory cluster(lay_out(*scenario));
  OutputFile output(output_path(arguments));
  if (format == Format::text) {
    deliver(output, size_text(cluster));
  } else {
    deliver(output, format == Format::json ? size_json(cluster) : size_csv(cluster));
  }
  return ExitStatus::done;
}

}  // namespace

Command size_command() {
  return {"size",
          "Count the domains, GPUs, buildings and power that a job needs",
          "racksim size --gpus 32768 --platform catalina",
          {{"SCENARIO", "", "Take the job and the cluster from this one"},
           {"--gpus", "N", "GPUs that train"},
           {.name = "--platform",
            .value = "NAME",
            .help = "Default: clemente",
            .choices = builtin::names(builtin::platforms)},
           set_flag(),
           encoding_flag(),
           format_flag(),
           output_flag()},
          size};
}

}  // namespace racksim

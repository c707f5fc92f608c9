// racksim size
#include "cli/output.hpp"
#include "cli/scenario_flags.hpp"
#include "report/csv/csv.hpp"
#include "report/json/json.hpp"
#include "report/text/run_text.hpp"
#include "scenario/builtins.hpp"
#include "topology/purchase.hpp"

namespace racksim {
namespace {

using WithSettings = std::function<SharedScenario(const std::vector<Setting>&)>;

WithSettings scenario_to_size(const Arguments& arguments) {
  const std::vector<Setting> given = settings_of(arguments);
  std::vector<Setting> platform;
  if (arguments.has("--platform"))
    platform.push_back({"cluster.platform=" + arguments.text("--platform"), "--platform"});
  std::optional<Draft> draft;
  if (arguments.has("SCENARIO")) draft = draft_of(arguments, arguments.text("SCENARIO"));
  return [=](const std::vector<Setting>& further) {
    std::vector<Setting> all = draft ? std::vector<Setting>{} : given;
    all.insert(all.end(), platform.begin(), platform.end());
    all.insert(all.end(), further.begin(), further.end());
    return draft ? draft->resolve(all) : parse_scenario("{}", "size", all);
  };
}

// The buildings are sized anew, since the purchase takes the place of a given fleet.
Layout layout_for_purchase(int bought, const Arguments& arguments, const WithSettings& scenario) {
  std::vector<Setting> anew{{"cluster.buildings=null", "--bought"}};
  const auto with_gpus = [&](int gpus) {
    std::vector<Setting> settings = anew;
    settings.push_back({"job.gpus=" + std::to_string(gpus), "--bought"});
    return scenario(settings);
  };
  const SharedScenario given =
      arguments.has("SCENARIO") ? scenario({}) : scenario({{"job.gpus=1", "--bought"}});
  if (!given->job_names().empty() || given->jobs.front().serving ||
      given->platforms_in_use().size() > 1) {
    refuse(Origin::in("--bought"), "",
           "it sizes one training job on one platform. Name a scenario with such a `job`, or none");
  }
  // With given buildings, a number of spare domains is that of each pool.
  if (const Amount& spares = given->cluster.spares.domains;
      !given->cluster.buildings.empty() && !spares.share) {
    const int pools = largest_within(bought, *given, with_gpus).pools.size();
    anew.push_back({"cluster.spares.domains=" + std::to_string(spares.count * pools), "--bought"});
  }
  return largest_within(bought, *given, with_gpus);
}

ExitStatus size(const Arguments& arguments) {
  if (arguments.has("--gpus") && arguments.has("--bought"))
    refuse(Origin::in("--bought"), "",
           "it finds the job's size, which --gpus gives. Drop one of the two");
  if (!arguments.has("--gpus") && !arguments.has("--bought") && !arguments.has("SCENARIO"))
    refuse({}, "", "size needs a job. Add --gpus N or --bought N, or name a scenario");
  const WithSettings scenario = scenario_to_size(arguments);
  std::optional<std::int64_t> bought;
  if (arguments.has("--bought")) bought = count_flag(arguments, "--bought", 1, most_gpus, 0);
  std::vector<Setting> gpus;
  if (arguments.has("--gpus")) gpus.push_back({"job.gpus=" + arguments.text("--gpus"), "--gpus"});
  const Inventory cluster(bought
                              ? layout_for_purchase(static_cast<int>(*bought), arguments, scenario)
                              : lay_out(*scenario(gpus)));
  ResultFiles output(arguments);
  output.deliver([&](Format format) {
    if (format == Format::text) return size_text(cluster, bought);
    return format == Format::json ? size_json(cluster, bought) : size_csv(cluster, bought);
  });
  return ExitStatus::done;
}

}  // namespace

Command size_command() {
  return {"size",
          "Count the domains, GPUs, buildings and power that a job needs",
          "racksim size --gpus 32768 --platform catalina",
          {{"SCENARIO", "", "Take the job and the cluster from this one"},
           {"--gpus", "N", "GPUs that train"},
           {"--bought", "N", "GPUs in all, spares included, in place of --gpus"},
           {.name = "--platform",
            .value = "NAME",
            .help = "Default: clemente",
            .choices = builtin::names(builtin::platforms)},
           set_flag(),
           encoding_flag(),
           format_flag(),
           also_flag(),
           output_flag()},
          size};
}

}  // namespace racksim

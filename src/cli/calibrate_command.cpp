// racksim calibrate
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/log_flags.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scenario_flags.hpp"
#include "report/calibration_report.hpp"
#include "scenario/yaml/yaml_writer.hpp"

namespace racksim {
namespace {

void refuse_unless_something_is_known(const Arguments& arguments) {
  if (!arguments.has("--observed") && !arguments.has("--history"))
    refuse({}, "", "calibrate needs what you saw. Add --observed FIGURE=VALUE, or --history FILE");
  for (const Flag& flag : log_reading_flags()) {
    if (arguments.has(flag.name) && !arguments.has("--history"))
      refuse(Origin::in(flag.name), "", "it has no effect alone. Add --history FILE");
  }
}

ReadHistory read_history(const Arguments& arguments, const Draft& draft) {
  LogOptions options = log_options_of(arguments);
  options.is_of_a_job = true;
  OutageLog log = read_outage_log(arguments.all("--history"), options);
  JobHistoryModel model = model_job_history(log, Plan(draft.resolve()));
  return {std::move(log), std::move(model)};
}

// The path from the calibrated file, or a built-in name.
std::string name_to_extend(const Arguments& arguments, const Draft& draft) {
  namespace fs = std::filesystem;
  if (draft.files().empty()) return arguments.text("SCENARIO");
  return fs::proximate(draft.files().front(),
                       fs::absolute(arguments.text("--output")).parent_path());
}

std::string calibrated_file(const Arguments& arguments, const Draft& draft,
                            const std::vector<Setting>& settings) {
  std::vector<std::string> evidence = arguments.all("--observed");
  if (arguments.has("--history")) evidence.insert(evidence.begin(), "the job's history");
  const auto text = [](const std::string& words) { return Node::of(Node::Kind::text, words); };
  Node file = Node::of(Node::Kind::map);
  if (const std::string given = arguments.text("SCENARIO");
      given == "-" || is_inline_scenario(given)) {
    // There is no file to extend.
    file = draft.resolve(settings)->document;
  } else {
    file.set("version", text(std::to_string(scenario_version)));
    file.set("extends", text(name_to_extend(arguments, draft)));
    for (const Node& section : draft.layer_for(settings).children) file.set(section.name, section);
  }
  Node sources = Node::of(Node::Kind::map);
  for (const Setting& setting : settings) {
    const std::string key = setting.assignment.substr(0, setting.assignment.find('='));
    const Node* const value = node_at(file, key);
    if (value != nullptr && !value->is_null() && key != "faults")
      sources.set(key,
                  text(key.ends_with(".repair") ||
                               (key.ends_with("recovery.detect") && setting.flag == "--history") ||
                               key.ends_with(".component")
                           ? "Assumed."
                           : "Calibrated."));
  }
  sources.set("uncertain", text("Calibrated on " + join(evidence, " and ") + "."));
  file.set("sources", sources);
  return "# From `racksim calibrate`. A match with the run that it was calibrated on is no "
         "validation.\n" +
         to_yaml(file);
}

ExitStatus run_calibration(const Arguments& arguments) {
  ResultFiles output(arguments);
  refuse_unless_something_is_known(arguments);
  std::vector<ObservedFigure> observed;
  for (const std::string& text : arguments.all("--observed"))
    observed.push_back(parse_observed(text, Origin::in("--observed")));
  RunOptions options = run_options_of(arguments);
  // A history comes from another program than the scenario, and has its own encoding.
  Arguments of_scenario = arguments;
  if (arguments.has("--history")) of_scenario.erase("--encoding");
  const Draft draft = draft_of(of_scenario, arguments.text("SCENARIO"));
  SideFile file(arguments, "--output");

  CalibrationReport report;
  std::vector<Setting> settings;
  if (arguments.has("--history"))
    settings = report.history.emplace(read_history(arguments, draft)).model.settings;
  bool is_explained = true;
  if (!observed.empty()) {
    ProgressBar bar("draws");
    options.execution.on_progress = [&](int done, int all) { bar.show(done, all); };
    const Calibration& found =
        report.calibration.emplace(calibrate(draft.resolve(settings), observed, options));
    is_explained = !found.widening;
    std::ranges::copy(found.settings(), std::back_inserter(settings));
  }
  if (is_explained) {
    options.outlook = true;
    report.rerun = run_with_progress(make_plan(draft.resolve(settings), options), options);
    if (file) deliver(*file, calibrated_file(arguments, draft, settings));
  }
  output.deliver([&](Format format) {
    return format == Format::json ? calibration_json(report) : calibration_text(report);
  });
  if (is_explained && !file) log_warning("the calibrated scenario was not saved. Add -o FILE");
  return is_explained ? ExitStatus::done : ExitStatus::missed;
}

}  // namespace

Command calibrate_command() {
  std::vector<Flag> own =
      with_run_flags({scenario_argument(),
                      {"--observed", "FIGURE=VALUE",
                       "A figure of one run of the scenario's length. Repeatable", false, true},
                      {"--history", "FILE",
                       "The job's interruptions, each with a start, an end or the time lost, and a "
                       "cause. Repeatable",
                       false, true}});
  std::erase_if(own, [](const Flag& flag) {
    return flag.name == "--format" || flag.name == "--also" || flag.name == "--output";
  });
  return {"calibrate", "Narrow a scenario's uncertain inputs to what you observed",
          "racksim calibrate prometheus-32k --set duration=30d --observed goodput=88% -o ours.yaml",
          joined({own, log_reading_flags(), model_output_flags()}), run_calibration};
}

}  // namespace racksim

// racksim check
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/scenario_flags.hpp"
#include "report/csv/csv.hpp"
#include "report/job_summary.hpp"
#include "report/json/json.hpp"
#include "report/junit.hpp"
#include "report/text/check_text.hpp"
#include "results/warnings.hpp"

namespace racksim {
namespace {

// Holds results against a baseline file, or with --update writes them into it.
class Guard {
 public:
  Guard(const Arguments& arguments, const std::vector<NamedPlan>& plans)
      : path_(arguments.text("--baseline")), scenarios_(static_cast<int>(plans.size())) {
    std::error_code ignored;
    if (std::filesystem::exists(path_, ignored)) {
      baseline_ = read_baseline(path_);
    } else if (!arguments.has("--update")) {
      refuse(Origin::in(path_), "", "there is no such baseline. Add --update to make it");
    }
    if (arguments.has("--update")) update_.emplace(output_path(arguments, "--baseline"));
    std::map<std::string, std::string> files;
    for (const auto& [name, plan] : plans) {
      const auto [other, is_new] = files.emplace(plan->scenario->label, name);
      if (is_new) continue;
      refuse(Origin::in(name), "name",
             fmt::format("a baseline goes by name, and {} is also that of {}. Give each its own",
                         quote(other->first), printable(other->second)));
    }
  }

  void check(const Result& result, CheckedScenario& checked) {
    const std::string name = printable(result.scenario().label);
    BaselineEntry entry = baseline_entry(result);
    if (update_) {
      baseline_[name] = std::move(entry);
    } else if (baseline_.contains(name)) {
      checked.shifts = shifts_between(baseline_.at(name), entry, scenarios_);
    }
    checked.lacks_baseline = !update_ && checked.shifts.empty();
  }

  void finish() {
    if (!update_) return;
    deliver(*update_, baseline_text(baseline_));
    log_info(fmt::format("{} now holds new figures for {}", printable(path_),
                         counted(scenarios_, "scenario")));
  }

 private:
  std::string path_;
  int scenarios_;
  Baseline baseline_;
  std::optional<OutputFile> update_;
};

// Adds each scenario to `checked` as it is judged.
ExitStatus check_each(const Arguments& arguments, std::vector<CheckedScenario>& checked) {
  const RunOptions options = run_options_of(arguments);
  const std::vector<NamedPlan> plans = plan_all(arguments, options);
  const auto expects = [](const NamedPlan& named) { return !named.plan->scenario->expect.empty(); };
  std::optional<Guard> guard;
  if (arguments.has("--baseline")) {
    guard.emplace(arguments, plans);
  } else if (arguments.has("--update")) {
    refuse(Origin::in("--update"), "", "it has no effect alone. Add --baseline FILE");
  } else if (std::none_of(plans.begin(), plans.end(), expects)) {
    refuse(Origin::in(plans.front().name), "expect",
           "there is nothing to check. Add a block such as `expect: {goodput: {min: 85%}}`, or "
           "--baseline FILE");
  }
  ResultFiles output(arguments);
  SideFile junit(arguments, "--junit");

  bool passed = true;
  for (const NamedPlan& named : plans) {
    checked.push_back({named.name, {}});
    log_warnings_on_input(named);
    if (!guard && !expects(named)) continue;
    const Result result = run_with_progress(named.plan, options);
    checked.back().verdicts = judge(result);
    if (guard) guard->check(result, checked.back());
    if (checked.back().passed()) continue;
    passed = false;
    for (const std::string& warning : warnings_on_run(result))
      log_warning(join({printable(named.name), warning}, ": "));
  }
  if (guard) guard->finish();
  output.deliver([&](Format format) {
    if (format == Format::text) return check_text(checked);
    return format == Format::json ? check_json(checked) : check_csv(checked);
  });
  if (junit) deliver(*junit, check_junit(checked));
  return passed ? ExitStatus::done : ExitStatus::missed;
}

// Without this, CI would show no report, or that of an earlier run. Bad input leaves it unknown
// which files the scenarios extend, so no file is replaced unless it is empty or such a report.
void report_error(const Arguments& arguments, const std::vector<CheckedScenario>& checked,
                  const std::string& error) {
  try {
    const std::string path = output_path(arguments, "--junit");
    if (std::filesystem::is_regular_file(path) && !std::filesystem::is_empty(path) &&
        !is_junit_report(path))
      return;
    OutputFile junit(path);
    deliver(junit, check_junit(checked, error));
  } catch (const std::runtime_error& second) {
    if (second.what() != error) log_error(second.what());
  }
}

// The verdict does not hang on the summary, so a failure to write it is only a warning.
void add_to_job_summary(const std::string& markdown) {
  const char* const path = std::getenv("GITHUB_STEP_SUMMARY");
  if (path == nullptr || *path == '\0') return;
  if (!(std::ofstream(path, std::ios::app) << markdown << std::flush))
    log_warning(fmt::format("the job summary {} cannot be written", quote(path)));
}

ExitStatus check(const Arguments& arguments) {
  std::vector<CheckedScenario> checked;
  try {
    const ExitStatus status = check_each(arguments, checked);
    add_to_job_summary(check_summary(checked));
    return status;
  } catch (const std::exception& error) {
    add_to_job_summary(check_summary(checked, error.what()));
    if (arguments.has("--junit")) report_error(arguments, checked, error.what());
    throw;
  }
}

}  // namespace

Command check_command() {
  return {
      "check", "Hold results against their expect blocks or a baseline",
      "racksim check scenarios/ --baseline baseline.json --junit report.xml",
      with_run_flags({{"SCENARIO", "", "Paths, directories or built-in names", true, true},
                      {"--baseline", "FILE",
                       "Also fail where a figure has moved from this file by more than the noise"},
                      {"--update", "", "Write these scenarios' figures into the baseline instead"},
                      {"--junit", "FILE", "Write the verdicts as JUnit XML"}}),
      check};
}

}  // namespace racksim

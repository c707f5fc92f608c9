// racksim run
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/scenario_flags.hpp"
#include "report/csv/csv.hpp"
#include "report/events/event_log.hpp"
#include "report/events/timeline.hpp"
#include "report/html/reports.hpp"
#include "report/json/json.hpp"
#include "report/text/run_text.hpp"
#include "report/xlsx/workbooks.hpp"
#include "traces/outage_recorder.hpp"

namespace racksim {
namespace {

ExitStatus run(const Arguments& arguments) {
  RunOptions options = run_options_of(arguments);
  options.outlook = true;
  const auto plan = make_plan(draft_of(arguments, arguments.text("SCENARIO")).resolve(), options);
  ResultFiles output(arguments);

  SideFile runs(arguments, "--runs");
  SideFile events(arguments, "--events");
  SideFile outages(arguments, "--outages");
  SideFile timeline(arguments, "--timeline");
  SideFile html(arguments, "--html");
  const auto watched = static_cast<int>(
      count_flag(arguments, "--events-replication", 0, plan->scenario->replications - 1, 0));
  OutageRecorder recorder(*plan);
  TimelineWriter writer(*plan, [&](const std::string& text) { timeline->write(text); });
  if (events || outages || timeline) {
    options.execution.listened_replication = watched;
    options.execution.listener = [&](const Observation& observation) {
      if (events) events->write(event_line(observation, *plan));
      if (outages) recorder.note(observation);
      if (timeline) writer.note(observation);
    };
  } else if (arguments.has("--events-replication") && !html) {
    refuse(Origin::in("--events-replication"), "",
           "it has no effect alone. Add --events FILE, --outages, --timeline or --html");
  }
  const Result result = run_with_progress(plan, options);
  if (runs) deliver(*runs, runs_csv(result));
  if (events) events->commit();
  if (timeline) timeline->commit();
  if (outages) deliver(*outages, outages_csv(recorder.log()));
  if (html) deliver(*html, run_html(result, history_of(result, watched), arguments.words));

  if (output.first_format() != Format::text) {
    for (const std::string& warning : result.warnings()) log_warning(warning);
  }
  output.deliver([&](Format format) {
    if (format == Format::text) return run_text(result);
    if (format == Format::xlsx) return run_xlsx(result, arguments.words);
    return format == Format::json ? run_json(result) : run_csv(result);
  });
  return result.missed_precision.empty() ? ExitStatus::done : ExitStatus::missed;
}

}  // namespace

Command run_command() {
  return {
      "run", "Simulate a scenario and report its goodput and MTBI",
      "racksim run prometheus-32k --set faults.preset=firmware-fixes",
      with_workbook(with_run_flags(
          {scenario_argument(),
           precision_flag(),
           html_flag(),
           {"--runs", "FILE", "Write the figures of each replication as CSV"},
           {"--events", "FILE", "Write the events of one replication as JSON Lines"},
           {"--outages", "FILE", "Write its host outages as a CSV that `fit` reads"},
           {"--timeline", "FILE", "Write it as a Chrome trace, which Perfetto opens"},
           {"--events-replication", "N", "Which one these and --html show, from 0. Default: 0"}})),
      run};
}

}  // namespace racksim

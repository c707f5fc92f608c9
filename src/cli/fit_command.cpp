// racksim fit
#include "cli/log.hpp"
#include "cli/log_flags.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scenario_flags.hpp"
#include "report/fit_report.hpp"
#include "report/html/reports.hpp"

namespace racksim {
namespace {

Fit fit_with_progress(const OutageLog& log, FitOptions options) {
  ProgressBar bar("replications");
  options.execution.on_progress = [&](int done, int all) { bar.show(done, all); };
  return fit_log(log, options);
}

ExitStatus fit(const Arguments& arguments) {
  ResultFiles output(arguments);
  const FitOptions options{
      logged_fleet_of(arguments),
      choice_flag<ModelKind>(arguments, "--model",
                             {model_kind_names.begin(), model_kind_names.end()}),
      run_options_of(arguments).execution};
  const LogOptions log_options = log_options_of(arguments);
  SideFile model(arguments, "--output");
  SideFile html(arguments, "--html");

  const OutageLog log = read_outage_log(arguments.all("TRACE"), log_options);
  const Fit found = fit_with_progress(log, options);
  if (model) deliver(*model, found.file);
  if (html)
    deliver(*html,
            fit_html(log, found, log_of_model(found.file, found.fleet, log.span), arguments.words));
  if (output.first_format() == Format::json) {
    for (const std::string& warning : found.warnings) log_warning(warning);
  }
  output.deliver([&](Format format) {
    return format == Format::json ? fit_json(log, found) : fit_text(log, found);
  });
  if (!model) log_warning("the model was not saved. Add -o FILE");
  return ExitStatus::done;
}

}  // namespace

Command fit_command() {
  return {"fit", "Fit a fault model to an outage log, as a file for `extends`",
          "racksim fit outages.csv --hosts 400 --gpus-per-host 8 -o our-faults.yaml",
          joined({logged_fleet_flags(),
                  log_reading_flags(),
                  {{.name = "--model",
                    .value = "NAME",
                    .help = "poisson, parametric, resample or replay. Default: the simplest match",
                    .choices = {model_kind_names.begin(), model_kind_names.end()}},
                   encoding_flag(),
                   jobs_flag(),
                   html_flag()},
                  model_output_flags()}),
          fit};
}

}  // namespace racksim

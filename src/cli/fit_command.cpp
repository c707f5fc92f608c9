// racksim fit
#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scenario_flags.hpp"
#include "report/fit_report.hpp"
#include "report/html/reports.hpp"

namespace racksim {
namespace {

template <class Choice>
std::optional<Choice> choice_flag(const Arguments& arguments, const std::string& flag,
                                  const std::vector<std::string>& names) {
  if (!arguments.has(flag)) return std::nullopt;
  const std::string given = arguments.text(flag);
  const auto found = std::find_if(names.begin(), names.end(),
                                  [&](const std::string& name) { return same_name(name, given); });
  if (found == names.end())
    refuse(Origin::in(flag), "", fmt::format("found {}; expected {}", quote(given), one_of(names)));
  return static_cast<Choice>(found - names.begin());
}

std::optional<Duration> repair_flag(const Arguments& arguments) {
  if (!arguments.has("--repair")) return std::nullopt;
  const std::string given = arguments.text("--repair");
  try {
    const Duration repair = parse_duration(given);
    if (repair >= no_time && repair <= std::chrono::years{10}) return repair;
  } catch (const BadQuantity&) {  // NOLINT(bugprone-empty-catch): one message serves for both.
  }
  refuse(Origin::in("--repair"), "",
         fmt::format("found {}; expected a time of up to 10 years, such as 4h", quote(given)));
}

LogOptions log_options_of(const Arguments& arguments) {
  const auto text_of = [&](const std::string& flag) {
    return arguments.has(flag) ? std::optional(arguments.text(flag)) : std::nullopt;
  };
  return {.columns = arguments.text("--columns"),
          .where = arguments.all("--where"),
          .treat = arguments.all("--treat"),
          .date_order = choice_flag<LogOptions::DateOrder>(arguments, "--date-order",
                                                           {"day-first", "month-first"}),
          .timezone = text_of("--timezone"),
          .time_unit = text_of("--time-unit"),
          .from = text_of("--from"),
          .to = text_of("--to"),
          .repair = repair_flag(arguments),
          .skip_bad_rows = arguments.has("--skip-bad-rows"),
          .encoding = encoding_of(arguments)};
}

Fit fit_with_progress(const OutageLog& log, FitOptions options) {
  ProgressBar bar("replications");
  options.execution.on_progress = [&](int done, int all) { bar.show(done, all); };
  return fit_log(log, options);
}

ExitStatus fit(const Arguments& arguments) {
  const bool as_json = arguments.has("--format") &&
                       format_of(arguments, {Format::text, Format::json}) == Format::json;
  const FitOptions options{
      {static_cast<int>(count_flag(arguments, "--hosts", 1, 2'000'000, 0)),
       static_cast<int>(count_flag(arguments, "--gpus-per-host", 1, 64, 0))},
      choice_flag<ModelKind>(arguments, "--model",
                             {model_kind_names.begin(), model_kind_names.end()}),
      run_options_of(arguments).execution};
  const LogOptions log_options = log_options_of(arguments);
  if (arguments.text("--output") == "-")
    refuse(Origin::in("--output"), "", "the report goes to standard output. Name a file");
  SideFile model(arguments, "--output");
  SideFile html(arguments, "--html");

  const OutageLog log = read_outage_log(arguments.all("TRACE"), log_options);
  const Fit found = fit_with_progress(log, options);
  if (model) deliver(*model, found.file);
  if (html)
    deliver(*html,
            fit_html(log, found, log_of_model(found.file, found.fleet, log.span), arguments.words));
  if (as_json) {
    for (const std::string& warning : found.warnings) log_warning(warning);
  }
  print(as_json ? fit_json(log, found) : fit_text(log, found));
  if (!model) log_warning("the model was not saved. Add -o FILE");
  return ExitStatus::done;
}

}  // namespace

Command fit_command() {
  return {
      "fit",
      "Fit a fault model to an outage log, as a file for `extends`",
      "racksim fit outages.csv --hosts 400 --gpus-per-host 8 -o our-faults.yaml",
      {{"TRACE", "",
        "CSV, the output of `sacctmgr -P show event All_Time`, or InfiniteHBD JSON, gzipped or "
        "not. Several files are one log",
        true, true},
       {"--hosts", "N", "Hosts in the logged fleet, healthy ones included", true},
       {"--gpus-per-host", "G", "GPUs in each", true},
       {"--columns", "LIST", "The CSV's columns, as in host=A,start=B,end=C,cause=D"},
       {"--where", "COLUMN=VALUE",
        "Read only such rows, or with != only others. It can be repeated", false, true},
       {"--treat", "VALUE=KIND", "Count a state or a cause as fault, planned or up", false, true},
       {"--skip-bad-rows", "", "Leave out the rows that cannot be read, and count them"},
       {"--timezone", "ZONE", "Of times that name none, as in Europe/Berlin. Default: UTC"},
       {"--repair", "TIME", "How long an outage lasts, for a log that has no ends"},
       {"--date-order", "day-first|month-first", "For dates that could be either"},
       {"--time-unit", "UNIT", "Of times that are plain numbers"},
       {"--from", "TIME", "When the log begins, spelled as its own times are"},
       {"--to", "TIME", "When it ends"},
       {.name = "--model",
        .value = "NAME",
        .help = "poisson, parametric, resample or replay. Default: the simplest match",
        .choices = {model_kind_names.begin(), model_kind_names.end()}},
       encoding_flag(),
       jobs_flag(),
       {"--format", "text|json", "Of the report on standard output. Default: text"},
       html_flag(),
       {.name = "--output",
        .value = "FILE",
        .help = "Write the model there, whole or not at all",
        .short_name = "-o"}},
      fit};
}

}  // namespace racksim

// racksim forecast
#include "cli/log.hpp"
#include "cli/log_flags.hpp"
#include "cli/scenario_flags.hpp"
#include "report/forecast_report.hpp"
#include "report/html/reports.hpp"

namespace racksim {
namespace {

ExitStatus forecast(const Arguments& arguments) {
  ResultFiles output(arguments);
  const ForecastOptions options{
      logged_fleet_of(arguments),
      duration_flag(arguments, "--horizon", "1h", "10y").value_or(std::chrono::days{90}),
      share_flag(arguments, "--risk", "0.1%", "50%", ForecastOptions().risk)};
  LogOptions log_options = log_options_of(arguments);
  log_options.ends_with_its_watch = true;
  SideFile model(arguments, "--output");
  SideFile html(arguments, "--html");

  const OutageLog log = read_outage_log(arguments.all("TRACE"), log_options);
  const Forecast found = forecast_log(log, options);
  if (model) deliver(*model, found.file);
  if (html) deliver(*html, forecast_html(log, found, arguments.words));
  if (output.first_format() == Format::json) {
    for (const std::string& warning : found.warnings) log_warning(warning);
  }
  output.deliver([&](Format format) {
    return format == Format::json ? forecast_json(log, found) : forecast_text(log, found);
  });
  return ExitStatus::done;
}

}  // namespace

Command forecast_command() {
  return {"forecast", "Predict the outages and the spares after a log's end",
          "racksim forecast outages.csv --hosts 400 --gpus-per-host 8 --horizon 14d",
          joined({logged_fleet_flags(),
                  {{"--horizon", "TIME", "How far ahead. Default: 90d"},
                   {"--risk", "SHARE", "The chance that the spares may fall short. Default: 5%"}},
                  log_reading_flags(),
                  {encoding_flag(), html_flag()},
                  model_output_flags()}),
          forecast};
}

}  // namespace racksim

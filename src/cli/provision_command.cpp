// racksim provision
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/study_flags.hpp"
#include "report/html/reports.hpp"
#include "report/xlsx/workbooks.hpp"

namespace racksim {
namespace {

ProvisionOrder order_of(const Arguments& arguments) {
  ProvisionOrder order{draft_of(arguments, arguments.text("SCENARIO")),
                       run_options_of(arguments),
                       store_of(arguments),
                       requirements_of(arguments),
                       {},
                       paired_axes_of(arguments),
                       thoroughness_of(arguments)};
  if (arguments.has("--minimize"))
    order.to_minimize = parse_statistic(arguments.text("--minimize"), Origin::in("--minimize"));
  return order;
}

Provision search_for(ProvisionOrder order) {
  ProgressBar bar("designs");
  order.options.execution.on_progress = [&](int done, int all) { bar.show(done, all); };
  Provision result = provision(order);
  result.sweep.options.execution.on_progress = {};
  return result;
}

bool collapses_in_its_outlook(const Result& winner) {
  return winner.has_draws() &&
         2 * winner.figure("outlook.goodput").p5 < winner.figure("goodput").mean;
}

ExitStatus run_provision(const Arguments& arguments) {
  const ProvisionOrder order = order_of(arguments);
  ResultFiles output(arguments);
  SideFile html(arguments, "--html");
  Provision result = search_for(order);
  Optimization& found = result.found;
  refuse_if_none_is_valid(found.points);
  // The designs that lost were not the user's idea, and nor are their troubles.
  for (const std::string& warning : result.warnings) log_warning(warning);
  if (found.winner) {
    for (const std::string& warning : found.winner->summary.warnings) log_warning(warning);
  }
  add_outlook_of_winner(found, order.options);
  if (found.result && collapses_in_its_outlook(*found.result)) {
    log_warning(result.warnings.emplace_back(
        "This mix suits the stated inputs, and loses over half of its goodput at worse ones within "
        "their ranges. To buy for those too, add a requirement such as "
        "'outlook.goodput.p5>=80%'."));
  }
  if (html) deliver(*html, provision_html(result, arguments.words));
  output.deliver([&](Format format) {
    if (format == Format::text) return provision_text(result);
    if (format == Format::xlsx) return provision_xlsx(result, arguments.words);
    return format == Format::json ? provision_json(result)
                                  : search_csv(result.sweep.grid, result.goal, found, found.points);
  });
  return found.winner ? ExitStatus::done : ExitStatus::missed;
}

}  // namespace

Command provision_command() {
  Flag vary = vary_flag();
  vary.help =
      "Values for a key, in place of the range that it would find, or beside those. Repeatable";
  return {"provision", "Find the spares, parts and crews to buy",
          "racksim provision prometheus-32k --set duration=30d --replications 10 --require "
          "'goodput>=95%'",
          with_workbook(with_run_flags(
              {scenario_argument(),
               require_flag(),
               {"--minimize", "FIGURE",
                "Default: the cost of a productive GPU-hour, or without prices the hardware"},
               vary,
               whole_grid_flag(),
               store_flag(),
               html_flag()})),
          run_provision};
}

}  // namespace racksim

// racksim optimize
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/study_flags.hpp"
#include "report/html/reports.hpp"
#include "report/xlsx/workbooks.hpp"

namespace racksim {
namespace {

Goal goal_of(const Arguments& arguments, const Grid& grid) {
  const bool maximize = arguments.has("--maximize");
  if (arguments.all("--maximize").size() + arguments.all("--minimize").size() != 1) {
    refuse({}, "",
           "optimize needs one objective. Give --maximize or --minimize once, with a figure or a "
           "varied key");
  }
  const std::string flag = maximize ? "--maximize" : "--minimize";
  Goal goal = parse_objective(arguments.text(flag), maximize, grid, Origin::in(flag));
  goal.requirements = requirements_of(arguments);
  return goal;
}

Optimization search(Sweep sweep, const Goal& goal, Thoroughness thoroughness) {
  ProgressBar bar("designs");
  sweep.options.execution.on_progress = [&](int done, int all) { bar.show(done, all); };
  return optimize(sweep, goal, thoroughness);
}

ExitStatus run_search(const Arguments& arguments) {
  const Sweep sweep = sweep_of(arguments);
  const Goal goal = goal_of(arguments, sweep.grid);
  ResultFiles output(arguments);
  SideFile html(arguments, "--html");
  Optimization found = search(sweep, goal, thoroughness_of(arguments));
  refuse_if_none_is_valid(found.points);
  log_warnings_of(sweep.grid, found.points);
  if (html || output.wants(Format::text) || output.wants(Format::xlsx))
    add_outlook_of_winner(found, sweep.options);
  if (html) deliver(*html, optimize_html(sweep, goal, found, arguments.words));
  output.deliver([&](Format format) {
    if (format == Format::text) return optimize_text(sweep.grid, goal, found);
    if (format == Format::xlsx) return optimize_xlsx(sweep, goal, found, arguments.words);
    return format == Format::json
               ? optimize_json(sweep.grid, goal, found)
               : search_csv(sweep.grid, goal, found, all_points(sweep.grid, found));
  });
  return found.winner ? ExitStatus::done : ExitStatus::missed;
}

}  // namespace

Command optimize_command() {
  return {"optimize", "Find the best or cheapest design that meets a target",
          "racksim optimize prometheus-32k --vary cluster.spares.domains=0:12:1 --minimize "
          "cluster.spares.domains --require 'goodput.p5>=95%'",
          with_workbook(with_run_flags(
              {scenario_argument(),
               vary_flag(),
               zip_flag(),
               {"--maximize", "WHAT", "A figure, a percentile such as goodput.p5, or a varied key"},
               {"--minimize", "WHAT", "The same, such as cost.total or cluster.gpus"},
               require_flag(),
               whole_grid_flag(),
               precision_flag(),
               store_flag(),
               html_flag()})),
          run_search};
}

}  // namespace racksim

// racksim sweep
#include <fmt/format.h>

#include <filesystem>

#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/study_flags.hpp"
#include "report/html/reports.hpp"
#include "report/xlsx/workbooks.hpp"
#include "study/sweep/slurm.hpp"

namespace racksim {
namespace {

// I runs from 0 or from 1, as the scheduler counts: N is the same shard as 0.
Shard shard_of(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  try {
    const std::int64_t index = parse_count(parts.front());
    const std::int64_t count = parse_count(parts.back());
    if (parts.size() != 2 || count < 1 || count > most_points || index < 0 || index > count)
      throw BadQuantity();
    return {static_cast<int>(index % count), static_cast<int>(count)};
  } catch (const BadQuantity&) {
    refuse(Origin::in("--shard"), "",
           fmt::format("found {}; expected I/N with I from 0 to N, as in 2/8", quote(text)));
  }
}

SlurmOptions slurm_options(const Arguments& arguments) {
  if (!arguments.has("--store"))
    refuse(Origin::in("--slurm"), "",
           "the tasks need a folder that all nodes see. Add --store DIR");
  if (arguments.has("--shard"))
    refuse(Origin::in("--shard"), "", "--slurm makes its own shards. Drop one of the two");
  if (arguments.text("SCENARIO") == "-")
    refuse(Origin::in("--slurm"), "", "the tasks cannot read this standard input. Name a file");
  SlurmOptions options{{std::filesystem::read_symlink("/proc/self/exe"), "sweep"},
                       arguments.all("--sbatch")};
  for (const std::string flag : {"--vary", "--set", "--replications", "--seed", "--precision",
                                 "--max-events", "--store", "--encoding", "--figure"}) {
    for (const std::string& value : arguments.all(flag))
      options.command.push_back(fmt::format("{}={}", flag, value));
  }
  for (const std::string flag : {"--zip", "--no-shortcuts"}) {
    if (arguments.has(flag)) options.command.push_back(flag);
  }
  const std::string scenario = arguments.text("SCENARIO");
  options.command.push_back(scenario.starts_with('-') ? "./" + scenario : scenario);
  options.most_tasks =
      static_cast<int>(count_flag(arguments, "--slurm-tasks", 1, most_points, options.most_tasks));
  options.tell = log_info;
  return options;
}

std::vector<Point> run(Sweep sweep, const Arguments& arguments) {
  ProgressBar bar("points");
  sweep.options.execution.on_progress = [&](int done, int all) { bar.show(done, all); };
  if (arguments.has("--shard")) sweep.shard = shard_of(arguments.text("--shard"));
  if (arguments.has("--html") && sweep.shard.index >= sweep.grid.size())
    refuse(Origin::in("--html"), "",
           "this shard has no point to draw. Use fewer shards, or drop --html");
  if (arguments.has("--slurm")) {
    fill_store_on_slurm(sweep, slurm_options(arguments));
    sweep.options.execution.on_progress = {};
  } else if (arguments.has("--sbatch") || arguments.has("--slurm-tasks")) {
    refuse({}, "", "--sbatch and --slurm-tasks have no effect alone. Add --slurm");
  }
  return run_sweep(sweep);
}

std::optional<Statistic> named_statistic(const Arguments& arguments) {
  if (!arguments.has("--figure")) return std::nullopt;
  return parse_statistic(arguments.text("--figure"), Origin::in("--figure"));
}

ExitStatus sweep(const Arguments& arguments) {
  const Sweep asked = sweep_of(arguments);
  ResultFiles output(arguments);
  SideFile html(arguments, "--html");
  const std::optional<Statistic> named = named_statistic(arguments);
  const std::vector<Point> points = run(asked, arguments);
  log_warnings_of(asked.grid, points);
  output.deliver([&](Format format) {
    if (format == Format::text) return sweep_text(asked.grid, points, named);
    if (format == Format::json) return sweep_json(asked.grid, points);
    if (format == Format::csv) return sweep_csv(asked.grid, points);
    refuse_if_none_is_valid(points);
    return sweep_xlsx(asked, points, named, arguments.words);
  });
  refuse_if_none_is_valid(points);
  if (const std::string doubt = named ? figure_name_error(named->figure, job_names(points)) : "";
      !doubt.empty())
    refuse(Origin::in("--figure"), "", doubt);
  if (html) deliver(*html, sweep_html(asked, points, named, arguments.words));
  return ExitStatus::done;
}

}  // namespace

Command sweep_command() {
  return {"sweep", "Run a scenario over a grid of values",
          "racksim sweep prometheus-32k --vary cluster.spares.domains=0:12:4 -o spares.csv",
          with_workbook(with_run_flags(
              {scenario_argument(),
               vary_flag(),
               zip_flag(),
               precision_flag(),
               store_flag(),
               html_flag(),
               {"--figure", "NAME",
                "What to lead with, such as outlook.goodput.p5, which adds the outlook"},
               {"--shard", "I/N", "Run only every Nth point, for one task of any scheduler"},
               {"--slurm", "", "Run the points as a Slurm job array over the store"},
               {.name = "--sbatch",
                .value = "OPTION",
                .help = "Passed to sbatch, as in --sbatch=--time=10. Repeatable",
                .repeats = true},
               {"--slurm-tasks", "N",
                "The most tasks in the array. Default: 1000, or the cluster's limit"}})),
          sweep};
}

}  // namespace racksim

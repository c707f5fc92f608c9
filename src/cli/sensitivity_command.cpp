// racksim sensitivity
#include <algorithm>

#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/study_flags.hpp"
#include "racksim/input_error.hpp"
#include "report/html/reports.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/xlsx/workbooks.hpp"
#include "results/warnings.hpp"

namespace racksim {
namespace {

std::vector<Axis> inputs_of(const Arguments& arguments, const Draft& draft,
                            const std::string& figure) {
  std::vector<Axis> axes = paired_axes_of(arguments);
  for (const Axis& axis : axes) {
    if (axis.values.size() != 2)
      refuse(Origin::in("--vary"), axis.key,
             "expected two values, as KEY=LOW,HIGH. Use sweep for more");
  }
  if (axes.empty())
    return usual_inputs(*draft.resolve(), figure,
                        share_flag(arguments, "--change", "0.1%", "99%", 0.25));
  if (arguments.has("--change"))
    refuse(Origin::in("--change"), "", "it has no effect beside --vary. Drop one of the two");
  return axes;
}

// The usual inputs are not the user's choice, so only those of --vary are looked at.
std::vector<std::string> warnings_on_inputs(const Arguments& arguments, const Draft& draft) {
  std::vector<std::string> warnings = warnings_on_input(Plan(draft.resolve()));
  for (const Axis& axis : paired_axes_of(arguments)) {
    for (const std::string& value : axis.values) {
      try {
        add_new(warnings,
                warnings_on_input(Plan(draft.resolve({{axis.key + "=" + value, "--vary"}}))));
      } catch (const InputError&) {
        continue;  // The ranking tells of it.
      }
    }
  }
  return warnings;
}

Sensitivity rank(const Arguments& arguments, const Draft& draft) {
  const std::string usual = leading_kind(*draft.resolve()).figure_to_rank_inputs();
  const std::string figure =
      parse_figure(arguments.text("--figure", usual), Origin::in("--figure"));
  ProgressBar bar("inputs");
  RunOptions options = run_options_of(arguments);
  options.execution.on_progress = [&](int done, int all) { bar.show(done, all); };
  return rank_inputs(draft, inputs_of(arguments, draft, figure), figure, options);
}

ExitStatus sensitivity(const Arguments& arguments) {
  ResultFiles output(arguments);
  SideFile html(arguments, "--html");
  const Draft draft = draft_of(arguments, arguments.text("SCENARIO"));
  const Sensitivity ranked = rank(arguments, draft);
  const auto& influences = ranked.influences;
  if (std::none_of(influences.begin(), influences.end(),
                   [](const Influence& influence) { return influence.error.empty(); })) {
    throw InputError(influences.front().error);
  }
  for (const std::string& warning : warnings_on_inputs(arguments, draft)) log_warning(warning);
  if (html) deliver(*html, sensitivity_html(*draft.resolve(), ranked, arguments.words));
  output.deliver([&](Format format) {
    if (format == Format::text) return sensitivity_text(ranked);
    if (format == Format::xlsx) return sensitivity_xlsx(*draft.resolve(), ranked, arguments.words);
    return format == Format::json ? sensitivity_json(ranked) : sensitivity_csv(ranked);
  });
  return ExitStatus::done;
}

}  // namespace

Command sensitivity_command() {
  return {"sensitivity", "Rank a scenario's inputs by their effect",
          "racksim sensitivity prometheus-32k --replications 20",
          with_workbook(with_run_flags(
              {scenario_argument(),
               html_flag(),
               {"--figure", "NAME",
                "What they have an effect on. Default: goodput, or serving.within_latency"},
               {"--change", "SHARE", "How far each input is moved either way. Default: 25%"},
               {.name = "--vary",
                .value = "KEY=LOW,HIGH",
                .help = "Only these inputs, at these values. Repeatable",
                .repeats = true}})),
          sensitivity};
}

}  // namespace racksim

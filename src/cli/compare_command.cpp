// racksim compare
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/scenario_flags.hpp"
#include "cli/study_flags.hpp"
#include "racksim/input_error.hpp"
#include "report/comparison_words.hpp"
#include "report/html/reports.hpp"
#include "report/xlsx/workbooks.hpp"

namespace racksim {
namespace {

// A scenario that is named alone is compared along its `sweep` block.
Grid grid_to_compare(const Arguments& arguments) {
  const std::vector<std::string> names = arguments.all("SCENARIO");
  const std::vector<Axis> axes = paired_axes_of(arguments);
  if (names.size() > 1 || !axes.empty()) return {axes, arguments.has("--zip")};
  Grid grid = grid_of(draft_of(arguments, names.front()), {}, arguments.has("--zip"));
  refuse_unless_paired(grid.axes(), {});
  return grid;
}

// A key in which the scenarios differ loses its range in all of them, as one that is varied does.
std::vector<std::string> ranges_to_drop(const std::vector<Draft>& drafts, const Grid& grid) {
  if (drafts.size() == 1) return {};
  std::vector<SharedScenario> scenarios;
  scenarios.reserve(drafts.size());
  for (const Draft& draft : drafts) scenarios.push_back(draft.resolve(grid.settings(0)));
  return keys_with_one_sided_ranges(scenarios);
}

struct PairedPlans {
  std::vector<NamedPlan> plans;
  std::vector<std::string> dropped_ranges;
};

// Each scenario, at each point of --vary. All are checked before any is run.
PairedPlans plan_pairs(const Arguments& arguments, const RunOptions& options) {
  const std::vector<std::string> names = arguments.all("SCENARIO");
  const Grid grid = grid_to_compare(arguments);
  if (arguments.has("--zip") && grid.axes().empty())
    refuse(Origin::in("--zip"), "", "it has no effect alone. Add --vary KEY=A,B");
  if (names.size() * grid.size() < 2)
    refuse({}, "", "compare needs two things. Name a second scenario, or add --vary KEY=A,B");
  std::vector<Draft> drafts;
  drafts.reserve(names.size());
  for (const std::string& scenario : names) drafts.push_back(draft_of(arguments, scenario));
  const std::vector<std::string> dropped = ranges_to_drop(drafts, grid);
  std::vector<Setting> like_for_like;
  like_for_like.reserve(dropped.size());
  for (const std::string& key : dropped) like_for_like.push_back({"uncertain." + key + "=null"});
  std::vector<NamedPlan> plans;
  std::set<std::string> shown;
  for (int place = 0; const std::string& scenario : names) {
    const Draft& draft = drafts[place];
    std::string name = shown_name(scenario, draft, ++place);
    if (!shown.insert(name).second) name += fmt::format(" ({})", place);
    for (int point = 0; point < grid.size(); ++point) {
      std::vector<Setting> settings = plans.empty()
                                          ? std::vector<Setting>{}
                                          : settings_to_pair_with(*plans.front().plan->scenario);
      for (const Setting& setting : grid.settings(point)) settings.push_back(setting);
      std::ranges::copy(like_for_like, back_inserter(settings));
      const std::string values = grid.describe(point);
      const std::string both = values.empty() ? name : join({name, values}, " ");
      try {
        plans.push_back(
            {names.size() == 1 ? values : both, make_plan(draft.resolve(settings), options)});
      } catch (const InputError& error) {
        if (values.empty()) throw;
        throw InputError(fmt::format("{}\nThat is at {}.", error.what(), printable(values)));
      }
    }
  }
  return {std::move(plans), dropped};
}

void refuse_several_currencies(const std::vector<NamedPlan>& plans) {
  const std::string* first = nullptr;
  for (const auto& [name, plan] : plans) {
    const std::string& currency = plan->scenario->cost.currency;
    if (currency.empty()) continue;
    if (first == nullptr) first = &currency;
    if (same_name(*first, currency)) continue;
    plan->scenario->refuse_key(
        "cost.currency",
        fmt::format(
            "prices in {} cannot be compared with those in {}. Convert them to one currency",
            quote(currency), quote(*first)));
  }
}

// The scenarios' own names, if no two are the same.
void label_by_names(std::vector<Contender>& contenders) {
  std::set<std::string> labels;
  for (const Contender& each : contenders) labels.insert(each.result.scenario().label);
  for (Contender& each : contenders)
    each.label = labels.size() == contenders.size() ? each.result.scenario().label : each.name;
}

ExitStatus compare(const Arguments& arguments) {
  RunOptions options = run_options_of(arguments);
  const bool names_outlook = std::exchange(options.outlook, true);
  const auto [plans, dropped_ranges] = plan_pairs(arguments, options);
  options.outlook = names_outlook || std::ranges::any_of(plans, [](const NamedPlan& named) {
                      return !named.plan->scenario->uncertain.empty();
                    });
  const bool names_figure = arguments.has("--figure");
  const Statistic named = names_figure
                              ? parse_statistic(arguments.text("--figure"), Origin::in("--figure"))
                              : Statistic{};
  refuse_several_currencies(plans);
  ResultFiles output(arguments);
  SideFile html(arguments, "--html");
  std::vector<Contender> contenders;
  contenders.reserve(plans.size());
  for (const auto& [name, plan] : plans)
    contenders.push_back({name, run_with_progress(plan, options), {}, dropped_ranges});
  label_by_names(contenders);
  for (const std::string& warning : warnings_on(contenders)) log_warning(warning);
  const Ranking ranking =
      rank_by(names_figure ? named : Statistic{figure_for_all(contenders), {}}, contenders);
  if (html) deliver(*html, compare_html(contenders, ranking, arguments.words));
  output.deliver([&](Format format) {
    if (format == Format::xlsx) return compare_xlsx(contenders, ranking, arguments.words);
    if (format == Format::json) return compare_json(contenders, ranking);
    if (format == Format::csv) return compare_csv(contenders, ranking);
    return contenders.size() == 2 && !names_figure
               ? compare_text(contenders[0], contenders[1], ranking)
               : ranking_text(ranking);
  });
  return ExitStatus::done;
}

}  // namespace

Command compare_command() {
  return {"compare", "Compare two scenarios or rank many, on the same faults",
          "racksim compare prometheus-32k what-if.yaml",
          with_workbook(with_run_flags(
              {{"SCENARIO", "", "The first gives the seed and the replications", true, true},
               vary_flag(),
               zip_flag(),
               {"--figure", "NAME",
                "What to rank by, such as outlook.goodput.p5. Default: goodput, effective_gpus or "
                "the cost of a GPU-hour"},
               html_flag()})),
          compare};
}

}  // namespace racksim

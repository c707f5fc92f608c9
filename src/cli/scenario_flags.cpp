#include "cli/scenario_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "racksim/input_error.hpp"
#include "results/expectations.hpp"
#include "results/warnings.hpp"
#include "scenario/schema/types.hpp"
#include "study/goal.hpp"

namespace racksim {
namespace {

namespace fs = std::filesystem;

// Flags take their values in the same spellings as keys do.
template <class T>
T read_flag(const Arguments& arguments, const std::string& flag, const Type<T>& type, T value) {
  if (!arguments.has(flag)) return value;
  Problems problems;
  type.shape.read(Node::of(Node::Kind::text, arguments.text(flag), Origin::in(flag)), &value,
                  {problems, ""});
  problems.throw_if_any();
  return value;
}

WantedPrecision precision_of(const std::string& text) {
  const Origin origin = Origin::in("--precision");
  const auto equals = text.find('=');
  const std::string figure =
      parse_figure(equals == std::string::npos ? "goodput" : text.substr(0, equals), origin);
  Arguments width;
  width.set("--precision", {text.substr(equals + 1)});
  return {figure, read_flag(width, "--precision", type::share("1e-12", "1e18"), 0.0),
          trim(text).ends_with('%')};
}

std::vector<std::string> scenarios_in(const std::string& name) {
  std::error_code error;
  if (!fs::is_directory(name, error)) return {name};
  std::vector<std::string> paths;
  for (fs::recursive_directory_iterator entry(name, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string ending = lower_case(entry->path().extension().string());
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (ending == ".yaml" || ending == ".yml" || ending == ".json") {
      paths.push_back(entry->path());
    }
  }
  if (error) refuse(Origin::in(name), "", "cannot read this directory: " + error.message());
  if (paths.empty()) {
    refuse(Origin::in(name), "",
           "this directory holds no .yaml, .yml or .json file. Name a scenario");
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace

Flag scenario_argument() {
  return {.name = "SCENARIO",
          .help = "A path, a built-in name, {the scenario itself}, or - for standard input",
          .required = true};
}

Flag jobs_flag() {
  return {.name = "--jobs",
          .value = "N",
          .help = "Replications at once. Default: all usable cores",
          .short_name = "-j"};
}

Flag set_flag() {
  return {.name = "--set",
          .value = "KEY=VALUE",
          .help = "Change a dotted key; null removes it. Repeatable",
          .repeats = true};
}

Flag encoding_flag() {
  return {"--encoding", "NAME", "Of the files to read, such as windows-1252. Default: UTF-8"};
}

Flag precision_flag() {
  return {"--precision", "[FIGURE=]WIDTH",
          "Add replications until goodput, or FIGURE, is known to +- this: 0.1% of its mean, or "
          "0.001 in its own unit"};
}

double share_flag(const Arguments& arguments, const std::string& flag, const std::string& least,
                  const std::string& most, double fallback) {
  return read_flag(arguments, flag, type::share(least, most), fallback);
}

std::optional<Duration> duration_flag(const Arguments& arguments, const std::string& flag,
                                      const std::string& least, const std::string& most) {
  if (!arguments.has(flag)) return std::nullopt;
  return read_flag(arguments, flag, type::duration(least, most), no_time);
}

std::vector<Flag> joined(std::initializer_list<std::vector<Flag>> groups) {
  std::vector<Flag> flags;
  for (const std::vector<Flag>& group : groups)
    flags.insert(flags.end(), group.begin(), group.end());
  return flags;
}

std::vector<Flag> with_run_flags(std::vector<Flag> own) {
  own.insert(own.end(),
             {set_flag(),
              {"--replications", "N", "Short for --set replications=N"},
              {"--seed", "N", "Short for --set seed=N"},
              jobs_flag(),
              {"--max-events", "N", "Lift the limit of 1e9 expected events"},
              {"--no-shortcuts", "", "Simulate each step and flow in full, as a slow cross-check"},
              encoding_flag(),
              format_flag(),
              also_flag(),
              output_flag()});
  return own;
}

std::string encoding_of(const Arguments& arguments) {
  return arguments.text("--encoding", default_encoding);
}

std::vector<Setting> settings_of(const Arguments& arguments) {
  std::vector<Setting> settings;
  for (const std::string& assignment : arguments.all("--set")) settings.push_back({assignment});
  for (const std::string key : {"replications", "seed"}) {
    const std::string flag = "--" + key;
    if (arguments.has(flag)) settings.push_back({key + "=" + arguments.text(flag), flag});
  }
  return settings;
}

Draft draft_of(const Arguments& arguments, const std::string& name) {
  Draft draft(name, settings_of(arguments), encoding_of(arguments));
  refuse_to_overwrite(arguments, draft.files());
  return draft;
}

std::int64_t count_flag(const Arguments& arguments, const std::string& flag, std::int64_t least,
                        std::int64_t most, std::int64_t fallback) {
  return read_flag(arguments, flag, type::big_count(least, most), fallback);
}

RunOptions run_options_of(const Arguments& arguments) {
  RunOptions options;
  options.execution.processes = static_cast<int>(count_flag(arguments, "--jobs", 1, 1000, 0));
  if (arguments.has("--precision")) options.precision = precision_of(arguments.text("--precision"));
  options.outlook = (options.precision && is_of_outlook(options.precision->figure)) ||
                    is_of_outlook(trim(arguments.text("--figure")));
  options.shortcuts = !arguments.has("--no-shortcuts");
  options.most_events =
      read_flag(arguments, "--max-events", type::quantity(Dimension::amount, "1", "1e30"),
                options.most_events);
  return options;
}

std::string shown_name(const std::string& scenario, const Draft& draft, int place) {
  if (!is_inline_scenario(scenario)) return scenario;
  return draft.label() == inline_scenario_label ? fmt::format("scenario {}", place) : draft.label();
}

std::vector<NamedPlan> plan_all(const Arguments& arguments, const RunOptions& options) {
  std::vector<NamedPlan> plans;
  std::vector<std::string> errors;
  for (int place = 0; const std::string& argument : arguments.all("SCENARIO")) {
    ++place;
    for (const std::string& name : scenarios_in(argument)) {
      try {
        const Draft draft = draft_of(arguments, name);
        plans.push_back({shown_name(name, draft, place), make_plan(draft.resolve(), options)});
      } catch (const InputError& error) {
        // A file that others extend would be reported once for each of them.
        if (std::count(errors.begin(), errors.end(), error.what()) == 0) {
          errors.emplace_back(error.what());
        }
      }
    }
  }
  if (!errors.empty()) throw InputError(join(errors, "\n"));
  return plans;
}

void log_warnings_on_input(const NamedPlan& named) {
  for (const std::string& warning : warnings_on_input(*named.plan))
    log_warning(join({printable(named.name), warning}, ": "));
}

Result run_with_progress(const std::shared_ptr<Plan>& plan, RunOptions options) {
  ProgressBar bar("replications");
  options.execution.on_progress = [&](int done, int all) { bar.show(done, all); };
  options.outlook = options.outlook || expects_of_outlook(*plan->scenario);
  return run_plan(plan, options);
}

}  // namespace racksim

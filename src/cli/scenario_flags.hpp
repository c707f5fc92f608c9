// The flags that change a scenario or how it is run, which several commands share.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "run/run.hpp"
#include "scenario/load.hpp"

namespace racksim {

Flag scenario_argument();
Flag set_flag();
Flag encoding_flag();
Flag jobs_flag();
Flag precision_flag();

std::vector<Flag> joined(std::initializer_list<std::vector<Flag>> groups);
// `own`, followed by the flags of every command that simulates.
std::vector<Flag> with_run_flags(std::vector<Flag> own);

std::string encoding_of(const Arguments& arguments);
std::vector<Setting> settings_of(const Arguments& arguments);
// Reads a scenario, and makes sure that the command's outputs spare its files.
Draft draft_of(const Arguments& arguments, const std::string& name);
RunOptions run_options_of(const Arguments& arguments);
std::int64_t count_flag(const Arguments& arguments, const std::string& flag, std::int64_t least,
                        std::int64_t most, std::int64_t fallback);

double share_flag(const Arguments& arguments, const std::string& flag, const std::string& least,
                  const std::string& most, double fallback);

std::optional<Duration> duration_flag(const Arguments& arguments, const std::string& flag,
                                      const std::string& least, const std::string& most);

// The names are in the order of the enumerators.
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

// One that is written out on the command line goes by its `name`, or else by its place there.
std::string shown_name(const std::string& scenario, const Draft& draft, int place);

struct NamedPlan {
  std::string name;
  std::shared_ptr<Plan> plan;
};

// Plans each SCENARIO, where a directory stands for the scenarios in it. If any is bad, the
// InputError tells of all that are.
std::vector<NamedPlan> plan_all(const Arguments& arguments, const RunOptions& options);

void log_warnings_on_input(const NamedPlan& named);

// With a progress bar.
Result run_with_progress(const std::shared_ptr<Plan>& plan, RunOptions options);

}  // namespace racksim

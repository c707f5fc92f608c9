// The flags that change a scenario or how it is run, which several commands share.
#pragma once

#include <vector>

#include "cli/command.hpp"
#include "run/run.hpp"
#include "scenario/load.hpp"

namespace racksim {

Flag scenario_argument();
Flag set_flag();
Flag encoding_flag();
Flag jobs_flag();
Flag precision_flag();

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

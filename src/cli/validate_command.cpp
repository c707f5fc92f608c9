// racksim validate
#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/scenario_flags.hpp"
#include "report/text/run_text.hpp"

namespace racksim {
namespace {

ExitStatus validate(const Arguments& arguments) {
  std::string text;
  // How long a run may be is up to the command that runs it.
  for (const auto& [name, plan] : plan_all(arguments, {.outlook = true, .most_events = HUGE_VAL})) {
    log_warnings_on_input({name, plan});
    text += fmt::format("ok {}: {}\n", printable(name), describe_cluster(Inventory(plan->layout)));
  }
  print(text);
  return ExitStatus::done;
}

}  // namespace

Command validate_command() {
  return {"validate",
          "Check scenarios without running them",
          "racksim validate what-if.yaml",
          {{"SCENARIO", "", "Paths, directories or built-in names", true, true},
           set_flag(),
           encoding_flag()},
          validate};
}

}  // namespace racksim

// racksim serve
#include <algorithm>
#include <filesystem>

#include "cli/log.hpp"
#include "cli/log_flags.hpp"
#include "cli/scenario_flags.hpp"
#include "io/program_call.hpp"
#include "serve/server.hpp"

namespace racksim {
namespace {

std::vector<Flag> flags_of_a_dropped_log() {
  std::vector<Flag> flags = joined({logged_fleet_flags(), log_reading_flags(), {encoding_flag()}});
  std::erase_if(flags, [](const Flag& flag) { return flag.is_positional(); });
  return flags;
}

UploadedLog read_log_fields(const std::multimap<std::string, std::string>& fields) {
  Arguments arguments;
  for (const Flag& flag : flags_of_a_dropped_log()) {
    std::vector<std::string> values;
    for (auto [field, past] = fields.equal_range(flag.name); field != past; ++field)
      values.push_back(field->second);
    if (!values.empty()) arguments.set(flag.name, values);
  }
  const bool knows_fleet = arguments.has("--hosts") && arguments.has("--gpus-per-host");
  return {{},
          log_options_of(arguments),
          knows_fleet ? std::optional(logged_fleet_of(arguments)) : std::nullopt};
}

// In a session of its own, the browser outlives a Ctrl-C.
void open_in_browser(const std::string& link) {
  call_program({"sh", "-c", R"(setsid -f xdg-open "$0" >/dev/null 2>&1)", link});
}

ExitStatus serve(const Arguments& arguments) {
  const std::string name = arguments.text("SCENARIO", "prometheus-32k");
  if (name == "-" || is_inline_scenario(name))
    refuse({}, "", "what the page exports extends the scenario. Name a file or a built-in one");
  ServerOptions options{{name, draft_of(arguments, name), run_options_of(arguments)},
                        static_cast<int>(count_flag(arguments, "--port", 1, 65535, 0))};
  Start& start = options.start;
  make_plan(start.draft.resolve(), start.options);
  if (!start.draft.files().empty())
    start.name = std::filesystem::absolute(start.draft.files().front());
  for (const Flag& flag : flags_of_a_dropped_log())
    options.log_fields.push_back({flag.name, flag.value, flag.help});
  options.read_log_fields = read_log_fields;
  options.on_listening = [&](const std::string& link) {
    print(link + "\n");
    log_info("the page is at this link until you press Ctrl-C");
    if (!arguments.has("--no-open")) open_in_browser(link);
  };
  serve_page(options);
  return ExitStatus::done;
}

}  // namespace

Command serve_command() {
  std::vector<Flag> flags = with_run_flags(
      {{"SCENARIO", "", "A path or a built-in name to start from. Default: prometheus-32k"},
       {"--port", "N", "On 127.0.0.1. Default: any that is free"},
       {"--no-open", "", "Only print the link, and open no browser"}});
  std::erase_if(flags, [](const Flag& flag) {
    return std::ranges::count(std::array{"--format", "--also", "--output", "--no-shortcuts"},
                              flag.name) > 0;
  });
  return {"serve", "Open a page on which the answer follows your sliders",
          "racksim serve prometheus-32k", flags, serve};
}

}  // namespace racksim

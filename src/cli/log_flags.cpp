#include "cli/log_flags.hpp"

#include "cli/scenario_flags.hpp"

namespace racksim {

std::vector<Flag> logged_fleet_flags() {
  return {{"TRACE", "",
           "CSV, the output of `sacctmgr -P show event All_Time`, or InfiniteHBD JSON, gzipped or "
           "not. Several files are one log",
           true, true},
          {"--hosts", "N", "Hosts in the logged fleet, healthy ones included", true},
          {"--gpus-per-host", "G", "GPUs in each", true}};
}

std::vector<Flag> log_reading_flags() {
  return {
      {"--columns", "LIST", "The CSV's columns, as in host=A,start=B,end=C,cause=D"},
      {"--where", "COLUMN=VALUE", "Read only such rows, or with != only others. It can be repeated",
       false, true},
      {"--treat", "VALUE=KIND", "Count a state or a cause as fault, planned or up", false, true},
      {"--skip-bad-rows", "", "Leave out the rows that cannot be read, and count them"},
      {"--timezone", "ZONE", "Of times that name none, as in Europe/Berlin. Default: UTC"},
      {"--repair", "TIME", "How long an outage lasts, for a log that has no ends"},
      {"--date-order", "day-first|month-first", "For dates that could be either"},
      {"--time-unit", "UNIT", "Of times that are plain numbers"},
      {"--from", "TIME", "When the log begins, spelled as its own times are"},
      {"--to", "TIME", "When it ends"}};
}

std::vector<Flag> model_output_flags() {
  return {{"--format", "text|json", "Of the report on standard output. Default: text"},
          also_flag(),
          {.name = "--output",
           .value = "FILE",
           .help = "Write the model there, whole or not at all",
           .short_name = "-o"}};
}

LoggedFleet logged_fleet_of(const Arguments& arguments) {
  return {static_cast<int>(count_flag(arguments, "--hosts", 1, 2'000'000, 0)),
          static_cast<int>(count_flag(arguments, "--gpus-per-host", 1, 64, 0))};
}

LogOptions log_options_of(const Arguments& arguments) {
  const auto text_of = [&](const std::string& flag) {
    return arguments.has(flag) ? std::optional(arguments.text(flag)) : std::nullopt;
  };
  return {.columns = arguments.text("--columns"),
          .where = arguments.all("--where"),
          .treat = arguments.all("--treat"),
          .date_order = choice_flag<LogOptions::DateOrder>(arguments, "--date-order",
                                                           {"day-first", "month-first"}),
          .timezone = text_of("--timezone"),
          .time_unit = text_of("--time-unit"),
          .from = text_of("--from"),
          .to = text_of("--to"),
          .repair = duration_flag(arguments, "--repair", "0s", "10y"),
          .skip_bad_rows = arguments.has("--skip-bad-rows"),
          .encoding = encoding_of(arguments)};
}

}  // namespace racksim

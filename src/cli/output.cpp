#include "cli/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/problems.hpp"
#include "base/text.hpp"
#include "cli/file_endings.hpp"

namespace racksim {
namespace {

bool is_same_file(const std::string& left, const std::string& right) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::exists(left, error)) {
    return fs::is_regular_file(left, error) && fs::equivalent(left, right, error);
  }
  const fs::path place = fs::weakly_canonical(fs::absolute(left, error), error);
  return !error && place == fs::weakly_canonical(fs::absolute(right, error), error);
}

}  // namespace

Flag format_flag() {
  return {"--format", "text|json|csv", "Default: by the ending of the output file, or text"};
}

Flag output_flag() {
  return {.name = "--output",
          .value = "FILE",
          .help = "Write to a file, whole or not at all",
          .short_name = "-o"};
}

Flag html_flag() {
  return {"--html", "FILE", "Also write a report with charts, as one file that works offline"};
}

std::vector<Flag> with_workbook(std::vector<Flag> flags) {
  std::ranges::find(flags, "--format", &Flag::name)->value += "|xlsx";
  return flags;
}

Format format_of(const Arguments& arguments) {
  constexpr std::array all_names{"text", "json", "csv", "dot", "xlsx"};
  const std::string wanted = lower_case(arguments.text("--format", "text"));
  const std::vector<std::string> offered =
      split(std::ranges::find(arguments.flags, "--format", &Flag::name)->value, '|');
  if (std::ranges::count(offered, wanted) == 0)
    refuse(Origin::in("--format"), "",
           fmt::format("found {}; expected {}", quote(wanted), one_of(offered)));
  if (wanted == "xlsx" && !arguments.has("--output"))
    refuse(Origin::in("--format"), "", "a workbook is no text to print. Add -o FILE.xlsx");
  return static_cast<Format>(std::ranges::find(all_names, wanted) - all_names.begin());
}

void refuse_to_overwrite(const Arguments& arguments, const std::vector<std::string>& files) {
  for (const std::string flag :
       {"--output", "--events", "--outages", "--timeline", "--html", "--junit"}) {
    const std::string path = arguments.text(flag, "-");
    for (const std::string& file : files) {
      if (path == "-" || !is_same_file(path, file)) continue;
      refuse(Origin::in(flag), "",
             fmt::format("{} is the scenario, or a file that it extends. Name another file",
                         quote(path)));
    }
  }
}

std::string output_path(const Arguments& arguments, const std::string& flag) {
  std::string path = arguments.text(flag, "-");
  for (const auto& [input, noun] :
       {std::pair("TRACE", "log"), {"--history", "history"}, {"--baseline", "baseline"}}) {
    const auto is_it = [&](const std::string& file) { return is_same_file(path, file); };
    if (flag != input && std::ranges::any_of(arguments.all(input), is_it))
      refuse(Origin::in(flag), "",
             fmt::format("{} is the {} itself. Name another file", quote(path), noun));
  }
  for (const std::string other : {"--events", "--outages", "--timeline", "--html"}) {
    if (other < flag && flag != "--output" && arguments.has(other) &&
        is_same_file(path, arguments.text(other)))
      refuse(Origin::in(flag), "", other + " goes there as well. Name another file");
  }
  const bool result_is_printed = !arguments.has("--output") || arguments.writes_a_model();
  if (flag != "--output" &&
      (is_same_file(path, arguments.text("--output", "-")) || (path == "-" && result_is_printed))) {
    refuse(Origin::in(flag), "",
           "the result goes there as well. Name another file, here or with -o");
  }
  refuse_misleading_ending(arguments, flag);
  return path;
}

void deliver(OutputFile& file, std::string_view text) {
  file.write(text);
  file.commit();
}

void print(std::string_view text) {
  OutputFile standard_output("-");
  deliver(standard_output, text);
}

}  // namespace racksim

#include "cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/problems.hpp"
#include "base/text.hpp"
#include "cli/file_endings.hpp"

namespace racksim {
namespace {

constexpr std::array side_flags{"--also", "--events", "--outages", "--timeline",
                                "--html", "--junit",  "--runs"};

bool is_same_file(const std::string& left, const std::string& right) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::exists(left, error)) {
    return fs::is_regular_file(left, error) && fs::equivalent(left, right, error);
  }
  const fs::path place = fs::weakly_canonical(fs::absolute(left, error), error);
  return !error && place == fs::weakly_canonical(fs::absolute(right, error), error);
}

Format format_named(const std::string& name) {
  constexpr std::array all_names{"text", "json", "csv", "dot", "xlsx"};
  return static_cast<Format>(std::ranges::find(all_names, name) - all_names.begin());
}

Format format_of(const Arguments& arguments) {
  const std::string wanted = lower_case(arguments.text("--format", "text"));
  const std::vector<std::string> offered = offered_formats(arguments);
  if (std::ranges::count(offered, wanted) == 0)
    refuse(Origin::in("--format"), "",
           fmt::format("found {}; expected {}", quote(wanted), one_of(offered)));
  if (wanted == "xlsx" && !arguments.has("--output"))
    refuse(Origin::in("--format"), "", "a workbook is no text to print. Add -o FILE.xlsx");
  return format_named(wanted);
}

void refuse_if_taken(const Arguments& arguments, const std::string& flag, const std::string& path) {
  const auto is_named_by = [&](const std::string& other) {
    return std::ranges::any_of(arguments.all(other),
                               [&](const std::string& file) { return is_same_file(path, file); });
  };
  for (const auto& [input, noun] :
       {std::pair("TRACE", "log"), {"--history", "history"}, {"--baseline", "baseline"}}) {
    if (flag != input && is_named_by(input))
      refuse(Origin::in(flag), "",
             fmt::format("{} is the {} itself. Name another file", quote(path), noun));
  }
  if (flag == "--output") return;
  for (const std::string other : side_flags) {
    if (other < flag && is_named_by(other))
      refuse(Origin::in(flag), "", other + " goes there as well. Name another file");
  }
  const bool result_is_printed = !arguments.has("--output") || arguments.writes_a_model();
  if (is_same_file(path, arguments.text("--output", "-")) || (path == "-" && result_is_printed)) {
    refuse(Origin::in(flag), "",
           "the result goes there as well. Name another file, here or with -o");
  }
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

Flag also_flag() {
  return {.name = "--also",
          .value = "FILE",
          .help = "Also write the result there, in the format of its ending. Repeatable",
          .repeats = true};
}

Flag html_flag() {
  return {"--html", "FILE", "Also write a report with charts, as one file that works offline"};
}

std::vector<Flag> with_workbook(std::vector<Flag> flags) {
  std::ranges::find(flags, "--format", &Flag::name)->value += "|xlsx";
  return flags;
}

void refuse_to_overwrite(const Arguments& arguments, const std::vector<std::string>& files) {
  std::vector<std::string> flags{"--output"};
  flags.insert(flags.end(), side_flags.begin(), side_flags.end());
  for (const std::string& flag : flags) {
    for (const std::string& path : arguments.all(flag)) {
      const auto is_it = [&](const std::string& file) { return is_same_file(path, file); };
      if (path == "-" || std::ranges::none_of(files, is_it)) continue;
      refuse(Origin::in(flag), "",
             fmt::format("{} is the scenario, or a file that it extends. Name another file",
                         quote(path)));
    }
  }
}

std::string output_path(const Arguments& arguments, const std::string& flag) {
  std::string path = arguments.text(flag, "-");
  refuse_if_taken(arguments, flag, path);
  refuse_misleading_ending(arguments, flag);
  return path;
}

ResultFiles::ResultFiles(const Arguments& arguments) {
  const Format format = format_of(arguments);
  if (arguments.writes_a_model() && arguments.text("--output") == "-")
    refuse(Origin::in("--output"), "", "the report goes to standard output. Name a file");
  files_.emplace_back(format, arguments.writes_a_model() ? "-" : output_path(arguments));
  for (const std::string& path : arguments.all("--also")) {
    refuse_if_taken(arguments, "--also", path);
    files_.emplace_back(format_named(format_for_also(arguments, path)), path);
  }
}

bool ResultFiles::wants(Format format) const {
  return std::ranges::any_of(files_, [&](const auto& file) { return file.first == format; });
}

void ResultFiles::deliver(const std::function<std::string(Format)>& result_as) {
  for (auto& [format, file] : files_) racksim::deliver(file, result_as(format));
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

#include "cli/file_endings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "base/problems.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

struct FileFormat {
  std::string_view name;  // As --format spells it.
  std::string_view noun;
  std::string_view endings;  // The usual one comes first.
};

constexpr std::array<FileFormat, 11> file_formats = {
    {{"text", "plain text", ".txt"},
     {"json", "JSON", ".json"},
     {"csv", "CSV", ".csv"},
     {"dot", "a Graphviz graph", ".dot .gv"},
     {"markdown", "Markdown", ".md .markdown"},
     {"html", "HTML", ".html .htm"},
     {"yaml", "YAML", ".yaml .yml"},
     {"jsonl", "JSON Lines", ".jsonl .ndjson"},
     {"xml", "XML", ".xml"},
     {"xlsx", "an Excel workbook", ".xlsx"},
     {"other", "",
      ".xlsm .xls .ods .tsv .parquet .feather .arrow .h5 .hdf5 .npy .npz .pkl .sqlite .db "
      ".toml .ipynb .graphml .pftrace .pdf .docx .doc .odt .rtf .tex .pptx .ppt .svg .png .jpg "
      ".jpeg .gif .webp .eps .gz .tgz .bz2 .xz .zst .zip .tar"}}};

bool is_among(const std::vector<std::string>& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string ending_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

// Empty if it promises none.
std::string format_promised_by(const std::string& path) {
  for (const FileFormat& format : file_formats) {
    if (format.name != "text" && is_among(split(format.endings, ' '), ending_of(path)))
      return std::string(format.name);
  }
  return "";
}

const FileFormat& file_format_named(std::string_view name) {
  return *std::find_if(file_formats.begin(), file_formats.end() - 1,
                       [&](const FileFormat& format) { return format.name == name; });
}

std::string usual_endings(const std::vector<std::string>& formats) {
  std::vector<std::string> endings;
  endings.reserve(formats.size());
  for (const std::string& name : formats)
    endings.push_back(split(file_format_named(name).endings, ' ').front());
  return one_of(endings);
}

const Flag* declared_flag(const Arguments& arguments, std::string_view name) {
  const auto found = std::find_if(arguments.flags.begin(), arguments.flags.end(),
                                  [&](const Flag& flag) { return flag.name == name; });
  return found == arguments.flags.end() ? nullptr : &*found;
}

// Those among which the ending of -o chooses. The default comes first.
std::vector<std::string> formats_of_output(const Arguments& arguments) {
  // `init` has no --format, and writes a scenario.
  if (declared_flag(arguments, "--format") == nullptr || arguments.writes_a_model())
    return {"yaml"};
  std::vector<std::string> names = offered_formats(arguments);
  if (declared_flag(arguments, "--html") != nullptr) names.emplace_back("html");
  return names;
}

// Those that the file of `flag` could still have. It will have the first.
std::vector<std::string> formats_open_to(const Arguments& arguments, const std::string& flag) {
  static const std::map<std::string, std::string> fixed = {
      {"--html", "html"}, {"--events", "jsonl"},  {"--outages", "csv"},  {"--runs", "csv"},
      {"--junit", "xml"}, {"--timeline", "json"}, {"--baseline", "json"}};
  if (fixed.contains(flag)) return {fixed.at(flag)};
  std::vector<std::string> names = formats_of_output(arguments);
  const std::string chosen = lower_case(arguments.text("--format"));
  return is_among(names, chosen) ? std::vector{chosen} : names;
}

}  // namespace

std::vector<std::string> offered_formats(const Arguments& arguments) {
  return split(declared_flag(arguments, "--format")->value, '|');
}

std::string format_for_also(const Arguments& arguments, const std::string& path) {
  const std::vector<std::string> offered = offered_formats(arguments);
  std::string promised = format_promised_by(path);
  if (promised.empty()) return "text";
  if (is_among(offered, promised)) return promised;
  refuse(Origin::in("--also"), "",
         fmt::format("the ending of {} names no format of --also here. Use {}{}", quote(path),
                     usual_endings(offered), promised == "html" ? ", or the flag --html" : ""));
}

void follow_ending_of_output(Arguments& arguments) {
  const std::string path = arguments.text("--output");
  const std::vector<std::string> offered = formats_of_output(arguments);
  // JSON is also YAML.
  const std::string promised =
      format_promised_by(path) == "yaml" ? "json" : format_promised_by(path);
  if (arguments.has("--format") || offered.size() == 1 || !is_among(offered, promised)) return;
  if (promised != "html") {
    arguments.set("--format", {promised});
  } else if (arguments.has("--html")) {
    refuse(Origin::in("--output"), "",
           fmt::format("{} asks for the HTML report, as --html does. Drop one of the two",
                       quote(path)));
  } else {
    arguments.set("--html", {path});
    arguments.erase("--output");
  }
}

void refuse_misleading_ending(const Arguments& arguments, const std::string& flag) {
  const std::string path = arguments.text(flag);
  const std::string promised = format_promised_by(path);
  const std::vector<std::string> open = formats_open_to(arguments, flag);
  // JSON is also YAML.
  if (promised.empty() || promised == open.front() ||
      (promised == "yaml" && open.front() == "json"))
    return;
  std::string advice;
  if (promised == "html" && declared_flag(arguments, "--html") != nullptr)
    advice = ". --html FILE writes the report with charts";
  if ((ending_of(path).starts_with(".xls") || ending_of(path) == ".ods") && is_among(open, "csv") &&
      !is_among(open, "xlsx"))
    advice = ". A spreadsheet opens CSV";
  refuse(
      Origin::in(flag), "",
      fmt::format("{} would hold {}, and not what its ending promises. Name a file that ends in "
                  "{}{}",
                  quote(path), file_format_named(open.front()).noun, usual_endings(open), advice));
}

}  // namespace racksim

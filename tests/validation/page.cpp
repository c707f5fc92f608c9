#include "validation/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <stdexcept>

namespace racksim::testing {
namespace {

std::vector<std::string> pieces_of(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

// With as many decimals as `like`, and commas between thousands.
std::string digits_like(double value, const std::string& like) {
  const std::size_t point = like.find('.');
  std::string text =
      fmt::format("{:.{}f}", value, point == std::string::npos ? 0 : like.size() - point - 1);
  for (std::size_t end = std::min(text.find('.'), text.size()); end > (value < 0 ? 4U : 3U);)
    text.insert(end -= 3, ",");
  return text;
}

double size_of_unit(const std::string& unit) {
  static const std::map<std::string, double> sizes{
      {"", 1},           {" h", 1},    {"x", 1},     {"%", 0.01},         {" million", 1e6},
      {" billion", 1e9}, {" MW", 1e6}, {" GW", 1e9}, {" Pb/s", 1e15 / 8}, {" points", 0.01}};
  if (!sizes.contains(unit)) throw std::runtime_error("unknown unit '" + unit + "'");
  return sizes.at(unit);
}

double operated(double left, const std::string& sign, double right) {
  if (sign == "/") return left / right;
  if (sign == "*") return left * right;
  if (sign == "-") return left - right;
  if (sign == "+") return left + right;
  throw std::runtime_error("unknown operator '" + sign + "'");
}

}  // namespace

std::string PageSection::commands() const {
  std::string script;
  bool in_block = false;
  for (const std::string& line : lines) {
    if (line.starts_with("```")) {
      in_block = line == "```sh";
    } else if (in_block) {
      script += line + "\n";
    }
  }
  return script;
}

std::vector<PageSection> sections_of(const std::string& page) {
  std::vector<PageSection> sections(1);
  for (const std::string& line : pieces_of(page, '\n')) {
    if (line.starts_with("## ")) sections.emplace_back();
    sections.back().lines.push_back(line);
  }
  return sections;
}

PageResults::PageResults() {
  std::filesystem::create_directory_symlink(source_path("tests"), scratch_.path("tests"));
}

void PageResults::run(const std::string& commands) const {
  const Outcome outcome = scratch_.shell("set -e\n" + commands);
  if (outcome.status != 0) throw std::runtime_error(commands + outcome.err);
}

std::vector<std::string> PageResults::refresh(const PageSection& section) {
  // The first piece of a row is what stands before its first bar.
  constexpr std::size_t ours = 3;
  constexpr std::size_t from = 5;
  std::vector<std::string> lines = section.lines;
  bool is_other_table = false;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    std::string& line = lines[index];
    const bool is_header = index + 1 < lines.size() && lines[index + 1].starts_with("|---");
    if (is_header) is_other_table = line != "| figure | reported | racksim | kind | from |";
    if (!line.starts_with("| ") || is_header || is_other_table) continue;
    try {
      std::vector<std::string> cells = pieces_of(line, '|');
      const std::string old = cells.at(ours).substr(1, cells.at(ours).size() - 2);
      cells[ours] = " " + figure(pieces_of(cells.at(from), '`').at(1), old) + " ";
      line = fmt::format("{}|", fmt::join(cells, "|"));
      ++rows_;
    } catch (const std::exception& error) {
      throw std::runtime_error(error.what() + (" in " + line));
    }
  }
  return lines;
}

const nlohmann::json& PageResults::look_up(const std::string& term) {
  const std::string name = term.substr(0, term.find(':'));
  if (!files_.contains(name)) files_[name] = nlohmann::json::parse(scratch_.read(name + ".json"));
  const nlohmann::json* found = &files_.at(name);
  std::string key;
  // A key may have dots of its own.
  for (const std::string& piece : pieces_of(term.substr(name.size() + 1), '.')) {
    key += piece;
    if (found->is_array()) {
      found = &found->at(std::stoul(key));
    } else if (found->contains(key)) {
      found = &found->at(key);
    } else {
      key += '.';
      continue;
    }
    key.clear();
  }
  if (!key.empty()) throw std::runtime_error("no result has " + term);
  return *found;
}

std::string PageResults::figure(const std::string& formula, const std::string& like) {
  const auto value_of = [&](const std::string& term) {
    if (term.find(':') == std::string::npos) return std::stod(term);
    const nlohmann::json& found = look_up(term);
    return (found.is_object() ? found.at("mean") : found).get<double>();
  };
  const std::vector<std::string> words = pieces_of(formula, ' ');
  double value = value_of(words.at(0));
  for (std::size_t at = 1; at < words.size(); at += 2)
    value = operated(value, words[at], value_of(words.at(at + 1)));

  const std::string plus_minus = " ± ";
  const std::string mean = like.substr(0, like.find(plus_minus));
  const std::string digits = mean.substr(0, mean.find_first_not_of("-0123456789,."));
  const std::string unit = mean.substr(digits.size());
  std::string text = digits_like(value / size_of_unit(unit), digits) + unit;
  if (mean == like) return text;
  const nlohmann::json& interval = look_up(formula).at("ci95");
  const double half = (interval.at(1).get<double>() - interval.at(0).get<double>()) / 2;
  return text + plus_minus + digits_like(half / size_of_unit(unit), digits);
}

}  // namespace racksim::testing

#include "scenario/yaml/yaml_text.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/text_file.hpp"

namespace racksim {
namespace {

constexpr auto npos = std::string_view::npos;

std::size_t line_start(std::string_view text, std::size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  const char mark = text[opening];
  for (std::size_t at = opening + 1; at < text.size(); ++at) {
    const bool escape = mark == '"' ? text[at] == '\\' : text.substr(at, 2) == "''";
    if (escape) {
      ++at;
    } else if (text[at] == mark) {
      return at;
    }
  }
  return npos;
}

// The message is empty for a sound line. Between braces, indentation means nothing.
std::string_view slip_in(std::string_view line, bool is_braced) {
  const std::size_t indent = line.find_first_not_of(" \t");
  if (indent == npos || line[indent] == '#') return "";
  if (!is_braced && line.find('\t') < indent) return "this line is indented with a tab. Use spaces";
  if (line.starts_with("```")) return "this is a Markdown code fence. Remove it and its partner";
  const std::string_view content = line.substr(indent);
  if (content.starts_with("//") && (is_braced || indent == 0)) {
    return "// starts no comment here. Use #";
  }
  const std::string_view after_key = content.substr(
      std::min(content.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"), content.size()));
  if (content.starts_with("\u00a0") || after_key.starts_with(":\u00a0")) {
    return "this line has a no-break space, as pasted text does. Type plain spaces instead";
  }
  return "";
}

}  // namespace

std::optional<Slip> find_slip(std::string_view text) {
  if (trim(text).starts_with(',')) {
    return Slip{line_at(text, text.find(',')), "this comma separates nothing. Remove it"};
  }
  const bool is_braced = trim(text).starts_with('{');
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    const std::string_view message = slip_in(line, is_braced);
    if (!message.empty()) return Slip{line_at(text, start), message};
    start += line.size() + 1;
  }
  return std::nullopt;
}

std::optional<std::size_t> find_control_character(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto letter = static_cast<unsigned char>(text[at]);
    if (letter < ' ' && letter != '\n' && letter != '\t') return at;
  }
  return std::nullopt;
}

bool is_runaway_quote(std::string_view text, std::size_t opening) {
  if (opening >= text.size() || (text[opening] != '"' && text[opening] != '\'')) return false;
  const std::size_t closing = closing_quote(text, opening);
  if (closing == npos) return true;
  const std::string_view value = text.substr(0, closing + 1);
  if (value.find('\n', opening) == npos) return false;
  const std::size_t start = line_start(text, opening);
  const std::size_t indent = text.find_first_not_of(' ', start) - start;
  for (auto at = value.find('\n', opening); at != npos; at = value.find('\n', at + 1)) {
    const std::size_t content = value.find_first_not_of(' ', at + 1);
    if (value[content] != '\n' && content - (at + 1) <= indent) return true;
  }
  return false;
}

std::optional<std::size_t> find_runaway_quote(std::string_view text, std::size_t from) {
  char before = '\n';
  for (std::size_t at = line_start(text, from); at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '#' && (at == 0 || text[at - 1] == ' ' || text[at - 1] == '\n')) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if ((letter == '"' || letter == '\'') &&
               std::string_view(":-,[{\n").find(before) != npos) {
      if (is_runaway_quote(text, at)) return at;
      at = closing_quote(text, at);
    }
    if (letter != ' ') before = letter;
  }
  return std::nullopt;
}

bool spells_null(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return false;
  const std::string_view rest = text.substr(offset, 5);
  const std::string word = lower_case(rest.substr(0, rest.find_first_of(" \t\n,]}")));
  return word == "null" || word == "~";
}

}  // namespace racksim

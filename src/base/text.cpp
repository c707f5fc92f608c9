#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "base/unicode.hpp"

namespace racksim {
namespace {

constexpr std::size_t longest_quote = 60;

std::string bare_letters(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters,
                [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  return letters;
}

int edit_distance(std::string_view from, std::string_view to) {
  std::vector<int> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    int diagonal = row[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const int replaced = diagonal + (letter == to[i] ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({replaced, row[i] + 1, row[i + 1] + 1});
    }
  }
  return row.back();
}

std::string group_thousands(std::string number) {
  const int sign = number.starts_with('-') ? 1 : 0;
  const auto point = static_cast<int>(std::min(number.find('.'), number.size()));
  for (int at = point - 3; at > sign; at -= 3) number.insert(at, 1, ',');
  return number;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lowered;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) joined += separator;
    joined += parts[i];
  }
  return joined;
}

std::string one_of(const std::vector<std::string>& choices) {
  if (choices.size() < 2) return join(choices, "");
  return join({choices.begin(), choices.end() - 1}, ", ") + " or " + choices.back();
}

std::string all_of(const std::vector<std::string>& parts) {
  if (parts.size() < 2) return join(parts, "");
  return join({parts.begin(), parts.end() - 1}, ", ") + " and " + parts.back();
}

bool same_name(std::string_view left, std::string_view right) {
  return bare_letters(left) == bare_letters(right);
}

std::string nearest_name(std::string_view name, const std::vector<std::string>& known) {
  const std::string wanted = bare_letters(name.substr(0, longest_quote));
  std::string nearest;
  int least = 0;
  for (const std::string& candidate : known) {
    const std::string letters = bare_letters(candidate.substr(0, longest_quote));
    // A name that holds the other whole, as "detection" does "detect", is nearer than its edits.
    const bool nested = wanted.size() > 2 && (letters.find(wanted) != std::string::npos ||
                                              wanted.find(letters) != std::string::npos);
    const int distance = edit_distance(wanted, letters) * (nested ? 1 : 4);
    if (nearest.empty() || distance < least) {
      nearest = candidate;
      least = distance;
    }
  }
  return nearest;
}

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  constexpr std::size_t most_listed = 24;
  if (known.empty()) return "none is defined";
  std::string advice = fmt::format("did you mean {}?", quote(nearest_name(name, known)));
  if (known.size() > 1 && known.size() <= most_listed) {
    advice += " Known: " + printable(join(known, ", "));
  }
  return advice;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.is_well_formed() && !character.is_control()) {
      shown += character.bytes;
      continue;
    }
    for (const unsigned char byte : character.bytes)
      shown += byte == '\n' ? "\\n" : fmt::format("\\x{:02x}", byte);
  }
  return shown;
}

std::string quote(std::string_view text) {
  const std::string_view kept = cut_near_byte(text, longest_quote);
  return fmt::format("'{}{}'", printable(kept), kept.size() < text.size() ? "..." : "");
}

std::string with_commas(std::int64_t value) {
  return group_thousands(std::to_string(value));
}

std::string with_commas(double value, int decimals) {
  return group_thousands(fmt::format("{:.{}f}", value, decimals));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string escape_markup(std::string_view text) {
  std::string xml;
  for (const char letter : printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    xml += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
    // XML has no place for U+FFFE and U+FFFF, so they become U+FFFD.
    if (xml.ends_with("\xef\xbf\xbe") || xml.ends_with("\xef\xbf\xbf")) xml.back() = '\xbd';
  }
  return xml;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("%+,-./:=@_").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return std::string(text);
  std::string word = "'";
  for (const char letter : text) letter == '\'' ? word += "'\\''" : word += letter;
  return word + "'";
}

void add_new(std::vector<std::string>& names, const std::vector<std::string>& more) {
  for (const std::string& name : more) {
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
}

}  // namespace racksim

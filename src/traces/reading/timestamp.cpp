#include "traces/reading/timestamp.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "traces/reading/dates.hpp"
#include "traces/reading/names.hpp"

namespace racksim {
namespace {

using Kind = Timestamp::Kind;

bool means_open(std::string_view text) {
  constexpr std::array<std::string_view, 14> words{"",        "-",   "unknown", "none",    "null",
                                                   "na",      "n/a", "nan",     "nat",     "open",
                                                   "ongoing", "\\n", "<na>",    "infinity"};
  // MySQL writes a date of zeros.
  return std::find(words.begin(), words.end(), text) != words.end() ||
         text.starts_with("0000-00-00");
}

double plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? value : NAN;
}

// Any other mark must stand between groups of three digits.
double number_with(std::string_view text, char decimal_mark) {
  const std::string_view whole = text.substr(0, text.find(decimal_mark));
  const std::size_t first_mark = whole.find_first_of("., '");
  const bool grouped = first_mark != std::string_view::npos;
  if (grouped && (first_mark == 0 || first_mark > 3 || whole[0] == '0' ||
                  (whole.size() - first_mark) % 4 != 0)) {
    return NAN;
  }
  std::string digits;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (grouped && at >= first_mark && at < whole.size() && (at - first_mark) % 4 == 0) {
      if (text[at] != text[first_mark]) return NAN;
    } else {
      digits += at == whole.size() ? '.' : text[at];
    }
  }
  return plain_number(digits);
}

std::optional<Timestamp> parse_number(std::string_view text) {
  if (text.find_first_not_of("0123456789., 'e+-") != std::string_view::npos) return {};
  if (text.starts_with('+')) text.remove_prefix(1);
  const Timestamp number{{number_with(text, '.'), number_with(text, ',')}, Kind::number};
  if (std::isnan(number.readings[0]) && std::isnan(number.readings[1])) return {};
  return number;
}

// [days-]hours:minutes[:seconds] in seconds, or NaN. The days may also be spelled out.
double clock_length(std::string_view text) {
  double seconds = 0;
  if (const auto mark = text.find_last_of("- "); mark != std::string_view::npos) {
    const std::string_view days = text.substr(0, text.find_last_not_of(", ", mark) + 1);
    seconds = text[mark] == '-' ? plain_number(text.substr(0, mark)) * 86400
                                : parse_quantity(days, Dimension::time);
    text.remove_prefix(mark + 1);
  }
  double unit = 3600;
  for (const std::string& part : split(text, ':')) {
    const double value = plain_number(part);
    if (unit < 1 || value < 0 || (unit < 3600 && value >= 60)) return NAN;
    seconds += value * unit;
    unit /= 60;
  }
  return seconds;
}

// ISO 8601's P1DT12H is 1d12h. Before the T, an M would be months.
std::string without_iso_marks(std::string text) {
  if (text.find('m') < text.find('t')) return text;
  std::erase_if(text, [](char letter) { return letter == 'p' || letter == 't'; });
  return text;
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view text, const Zone& zone) {
  const std::string cell = lower_case(single_spaced(text));
  if (means_open(cell)) return Timestamp{};
  if (const auto number = parse_number(cell)) return number;
  return parse_date(cell, zone);
}

std::optional<Timestamp> parse_length(std::string_view text) {
  const std::string cell = lower_case(single_spaced(text));
  if (means_open(cell)) return Timestamp{};
  if (const auto number = parse_number(cell)) return number;
  try {
    const double seconds = cell.find(':') == std::string::npos
                               ? parse_quantity(cell.starts_with('p') ? without_iso_marks(cell)
                                                                      : std::string(trim(text)),
                                                Dimension::time)
                               : clock_length(cell);
    if (!std::isfinite(seconds)) return {};
    return Timestamp::certain(Kind::length, seconds);
  } catch (const BadQuantity&) {
    return {};
  }
}

}  // namespace racksim

#include "base/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/text.hpp"
#include "base/units.hpp"

namespace racksim {
namespace {

// A number as written, with its power of ten apart.
struct Decimal {
  std::string digits;
  int exponent = 0;
};

bool is_digit(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

std::size_t count_digits(std::string_view text, std::size_t from) {
  std::size_t past = from;
  while (is_digit(text, past)) ++past;
  return past - from;
}

// Text pasted from a document or a spreadsheet brings no-break spaces along.
std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  for (const std::string_view space : {"\u00a0", "\u202f", "\u2009"}) {
    for (auto at = plain.find(space); at != std::string::npos; at = plain.find(space, at)) {
      plain.replace(at, space.size(), " ");
    }
  }
  return std::string(trim(plain));
}

[[noreturn]] void refuse_comma(std::string_view text) {
  std::string pointed(text);
  std::erase(pointed, '.');
  std::replace(pointed.begin(), pointed.end(), ',', '.');
  if (std::count(pointed.begin(), pointed.end(), '.') > 1) {
    throw BadQuantity("write the number without commas");
  }
  throw BadQuantity(fmt::format("write {}, with a decimal point", quote(pointed)));
}

// The digits before the point, which may be grouped in threes or by underscores.
std::string take_whole_part(std::string_view& text) {
  std::string digits(text.substr(0, count_digits(text, 0)));
  const bool may_group = !digits.empty() && digits.size() <= 3 && digits[0] != '0';
  std::size_t at = digits.size();
  while (at > 0 && is_digit(text, at + 1)) {
    const std::size_t run = count_digits(text, at + 1);
    const bool thousands = (text[at] == ',' || text[at] == ' ') && run == 3 && may_group;
    if (text[at] != '_' && !thousands) break;
    digits += text.substr(at + 1, run);
    at += run + 1;
  }
  text.remove_prefix(at);
  return digits;
}

int take_exponent(std::string_view& text) {
  if (text.size() < 2 || (text[0] != 'e' && text[0] != 'E')) return 0;
  const std::size_t first = text[1] == '-' || text[1] == '+' ? 2 : 1;
  const std::size_t length = count_digits(text, first);
  if (length == 0) return 0;
  if (length > 3) throw BadQuantity();
  const int size = std::stoi(std::string(text.substr(first, length)));
  const int exponent = text[1] == '-' ? -size : size;
  text.remove_prefix(first + length);
  return exponent;
}

// Takes the number that opens `text`, and the blanks after it.
Decimal take_decimal(std::string_view& text) {
  const std::string_view whole_text = text;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::string digits = take_whole_part(text);
  if (text.starts_with('.')) {
    const std::size_t length = 1 + count_digits(text, 1);
    if (length > 1) digits += text.substr(0, length);
    text.remove_prefix(length);
  }
  if (digits.empty()) throw BadQuantity();
  if (text.starts_with(',') && is_digit(text, 1)) refuse_comma(whole_text);
  Decimal decimal{(negative ? "-" : "") + digits, take_exponent(text)};
  text = trim(text);
  return decimal;
}

double value_of(const Decimal& decimal, const Unit& unit) {
  const std::string spelled =
      fmt::format("{}e{}", decimal.digits, decimal.exponent + unit.exponent);
  double value = 0;
  const auto outcome = std::from_chars(spelled.data(), spelled.data() + spelled.size(), value);
  if (outcome.ec != std::errc{} || !std::isfinite(value * unit.factor)) throw BadQuantity();
  return value * unit.factor + 0.0;  // Adding 0 turns -0 into 0.
}

[[noreturn]] void refuse_missing_unit(const Decimal& decimal, Dimension dimension) {
  const auto units = written_units(dimension);
  std::vector<std::string> spellings;
  for (const Unit& unit : units.last(std::min<std::size_t>(units.size(), 4))) {
    spellings.push_back(fmt::format("{}{}", value_of(decimal, {}), unit.symbol));
  }
  throw BadQuantity("it needs a unit: write " + one_of(spellings));
}

double with_unit(const Decimal& decimal, std::string_view spelling, Dimension dimension) {
  if (spelling.empty()) {
    if (dimension != Dimension::number && dimension != Dimension::amount &&
        dimension != Dimension::share) {
      refuse_missing_unit(decimal, dimension);
    }
    return value_of(decimal, {});
  }
  if (const auto unit = find_unit(spelling, dimension)) return value_of(decimal, *unit);
  if (dimension == Dimension::number) throw BadQuantity();
  std::vector<std::string> symbols;
  for (const Unit& unit : written_units(dimension)) {
    if (!trim(unit.symbol).empty()) symbols.emplace_back(trim(unit.symbol));
  }
  throw BadQuantity(fmt::format("{} is no unit for it: use {}", quote(spelling), one_of(symbols)));
}

// The power of ten for the k or M that ends a count.
int exponent_of_count(const Decimal& decimal, std::string_view suffix) {
  const std::optional<Unit> unit = find_unit(suffix, Dimension::amount);
  if (!unit || unit->exponent > 6) throw BadQuantity();
  const double number = value_of(decimal, {});
  if (lower_case(suffix) == "k" && could_count_in_1024s(number)) {
    throw BadQuantity(fmt::format("{}k is written for both {} and {}: write the one that you mean",
                                  number, number * 1000, number * 1024));
  }
  return unit->exponent;
}

// A sum of parts, as in "1h30min".
double parse_seconds(std::string_view text) {
  const double sign = text.starts_with('-') ? -1 : 1;
  double seconds = 0;
  do {
    const Decimal decimal = take_decimal(text);
    const std::size_t length = std::min(text.find_first_of("0123456789"), text.size());
    const std::string_view unit = trim(text.substr(0, length));
    if (unit == ":") throw BadQuantity("write the units out, as in 8h or 1h30min");
    seconds += std::abs(with_unit(decimal, unit, Dimension::time));
    text.remove_prefix(length);
  } while (!text.empty());
  if (!std::isfinite(seconds)) throw BadQuantity();
  return sign * seconds + 0.0;
}

double unit_size(const Unit& unit) {
  return unit.factor * std::pow(10.0, unit.exponent);
}

// The largest unit that `value` has at least one of.
std::size_t fitting_unit(double value, Dimension dimension) {
  const auto units = written_units(dimension);
  if (value == 0 && dimension == Dimension::time) return 2;
  std::size_t index = units.size() - 1;
  while (index > 0 && std::abs(value) < unit_size(units[index]) * (1 - 1e-12)) --index;
  return index;
}

// Tries few decimals in large units first.
template <class ReadsBack>
std::optional<std::string> shortest_spelling(double value, Dimension dimension,
                                             ReadsBack reads_back) {
  const auto units = written_units(dimension);
  for (const int most_decimals : {2, 17}) {
    for (auto index = static_cast<int>(fitting_unit(value, dimension)); index >= 0; --index) {
      for (int decimals = 0; decimals <= most_decimals; ++decimals) {
        const Unit& unit = units[index];
        auto text = fmt::format("{:.{}f}{}", value / unit_size(unit), decimals, unit.symbol);
        if (reads_back(text)) return text;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool could_count_in_1024s(double thousands) {
  int exponent = 0;
  return thousands >= 8 && thousands <= 512 && std::frexp(thousands, &exponent) == 0.5;
}

double parse_quantity(std::string_view text, Dimension dimension) {
  const std::string plain = with_plain_spaces(text);
  std::string_view rest = plain;
  if (dimension == Dimension::time) return parse_seconds(rest);
  const Decimal decimal = take_decimal(rest);
  if (dimension == Dimension::share && rest.starts_with('/')) {
    const double ratio = value_of(decimal, {}) / parse_quantity(rest.substr(1), Dimension::number);
    if (!std::isfinite(ratio)) throw BadQuantity();
    return ratio;
  }
  return with_unit(decimal, rest, dimension);
}

std::int64_t parse_count(std::string_view text) {
  const std::string plain = with_plain_spaces(text);
  std::string_view rest = plain;
  Decimal decimal = take_decimal(rest);
  if (!rest.empty()) decimal.exponent += exponent_of_count(decimal, rest);
  std::int64_t count = 0;
  const char* const past = decimal.digits.data() + decimal.digits.size();
  const auto outcome = std::from_chars(decimal.digits.data(), past, count);
  if (decimal.exponent == 0 && outcome.ec == std::errc{} && outcome.ptr == past) return count;
  // In much of Europe "1.000" is a thousand.
  if (decimal.exponent == 0 && past - outcome.ptr == 4 && count != 0) {
    throw BadQuantity("write a whole number, without a point");
  }
  const double value = value_of(decimal, {});
  if (std::abs(value) > 0x1p53 || value != std::floor(value)) throw BadQuantity();
  return static_cast<std::int64_t>(value);
}

Duration parse_duration(std::string_view text) {
  const double seconds = parse_quantity(text, Dimension::time);
  const Duration length = from_seconds(std::abs(seconds));
  if (length == no_time && seconds != 0) throw BadQuantity("time is counted in whole microseconds");
  return seconds < 0 ? -length : length;
}

std::string spell_quantity(double value, Dimension dimension) {
  const auto reads_back = [&](const std::string& text) {
    try {
      return parse_quantity(text, dimension) == value;
    } catch (const BadQuantity&) {
      return false;  // It was rounded up past the largest number.
    }
  };
  if (auto text = shortest_spelling(value, dimension, reads_back)) return *text;
  for (const Unit& unit : written_units(dimension)) {
    if (unit_size(unit) == 1) return fmt::format("{}{}", value, unit.symbol);
  }
  return fmt::format("{}", value);
}

std::string spell_duration(Duration duration) {
  const auto reads_back = [&](const std::string& text) { return parse_duration(text) == duration; };
  return shortest_spelling(to_seconds(duration), Dimension::time, reads_back)
      .value_or(fmt::format("{}us", duration.count()));
}

std::string spell_value(double value, Dimension dimension, int digits) {
  const double rounded = std::stod(fmt::format("{:.{}g}", value, digits));
  return dimension == Dimension::time ? spell_duration(from_seconds(std::max(0.0, rounded)))
                                      : spell_quantity(rounded, dimension);
}

std::string round_quantity(double value, Dimension dimension) {
  const Unit& unit = written_units(dimension)[fitting_unit(value, dimension)];
  const double amount = value / unit_size(unit);
  const std::string digits =
      std::abs(amount) >= 100 ? with_commas(std::llround(amount)) : fmt::format("{:.3g}", amount);
  const bool spaced = dimension != Dimension::share && dimension != Dimension::amount &&
                      dimension != Dimension::number;
  return fmt::format("{}{}{}", digits, spaced ? " " : "", trim(unit.symbol));
}

}  // namespace racksim

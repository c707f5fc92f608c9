// One cell of a log read as a time or a length, before the rest of the log settles its meaning.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "traces/reading/zone.hpp"

namespace racksim {

struct Timestamp {
  enum class Kind : std::uint8_t { open, date, date_in_unknown_zone, number, length };

  // A date in seconds since 1970, day first and month first. A number with a decimal point and
  // with a decimal comma. A length in seconds, twice. NaN where a reading is impossible.
  std::array<double, 2> readings{};
  Kind kind = Kind::open;
  bool zoned = false;  // A date without a zone is a local time.

  static Timestamp certain(Kind kind, double value) { return {{value, value}, kind}; }
};

// A date, a number, or a word for "not yet", which includes an empty cell.
std::optional<Timestamp> parse_timestamp(std::string_view text, const Zone& zone = Zone());

// "90 min", "1:30", "2-01:30:00", "2 days 01:30:00", "PT90M", a number, or a word for "not yet".
std::optional<Timestamp> parse_length(std::string_view text);

}  // namespace racksim

// Dates in UTC, as text and as the time since the start of 1970. Formats are those of cctz, which
// extends strftime.
#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"

namespace racksim {

// "2026-03-31".
inline constexpr const char* iso_date = "%E4Y-%m-%d";
// "2026-03-31T14:00:00.000000Z".
inline constexpr const char* iso_date_and_time = "%E4Y-%m-%dT%H:%M:%E6SZ";

std::string spell_utc(const std::string& format, Duration since_1970);

// Absent unless all of `text` has the format and names a day that exists.
std::optional<Duration> parse_utc(const std::string& format, const std::string& text);

}  // namespace racksim

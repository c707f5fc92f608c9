#include "base/date.hpp"

#include <cctz/time_zone.h>

namespace racksim {

std::string spell_utc(const std::string& format, Duration since_1970) {
  return cctz::format(format, cctz::time_point<Duration>(since_1970), cctz::utc_time_zone());
}

std::optional<Duration> parse_utc(const std::string& format, const std::string& text) {
  cctz::time_point<Duration> time;
  if (!cctz::parse(format, text, cctz::utc_time_zone(), &time)) return std::nullopt;
  return time.time_since_epoch();
}

}  // namespace racksim

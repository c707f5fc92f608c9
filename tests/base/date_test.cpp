// Dates in UTC, read and written.
#include "base/date.hpp"

#include <gtest/gtest.h>

namespace racksim {
namespace {

// 30 years with 7 leap days, then January and 28 days of February.
constexpr Duration leap_day_of_2000 = std::chrono::days{30 * 365 + 7 + 31 + 28};

TEST(Date, IsWrittenToTheDayOrTheMicrosecond) {
  EXPECT_EQ(spell_utc(iso_date, leap_day_of_2000 - one_tick), "2000-02-28");
  EXPECT_EQ(spell_utc(iso_date_and_time, leap_day_of_2000 + one_hour + one_tick),
            "2000-02-29T01:00:00.000001Z");
}

TEST(Date, IsReadOnlyIfItExists) {
  EXPECT_EQ(parse_utc(iso_date, "2000-2-29"), leap_day_of_2000);
  for (const char* text : {"2100-02-29", "2000-13-01", "00-02-29", "2000-02-29x", ""})
    EXPECT_FALSE(parse_utc(iso_date, text)) << text;
}

}  // namespace
}  // namespace racksim

// The unit of a log's plain numbers.
#pragma once

#include <optional>
#include <string_view>

namespace racksim {

// Seconds in "ms", "h", "days" and the like.
std::optional<double> seconds_in(std::string_view unit);

// A way to write a date as a number.
struct NumberedDates {
  std::string_view name;
  double unit = 1;   // Seconds.
  double epoch = 0;  // The number for the start of 1970.
};

// The way to write dates that puts `number` in the years 1990 to 2099.
std::optional<NumberedDates> numbered_dates_for(double number);

}  // namespace racksim

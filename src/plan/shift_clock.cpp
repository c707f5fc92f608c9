#include "plan/shift_clock.hpp"

#include <algorithm>

namespace racksim {
namespace {

constexpr Duration a_day = std::chrono::days{1};
constexpr Duration a_week = std::chrono::weeks{1};

// Rounded down, also in the warm-up.
std::int64_t whole_times(Duration length, Duration unit) {
  return length / unit - (length % unit < no_time ? 1 : 0);
}

Duration since_monday(const Scenario& scenario) {
  if (!scenario.start) return no_time;
  const std::chrono::sys_days day{std::chrono::floor<std::chrono::days>(scenario.start->offset)};
  return std::chrono::weekday{day} - std::chrono::Monday;
}

}  // namespace

ShiftClock::ShiftClock(const Scenario& scenario)
    : always_(!scenario.faults.shop.shift),
      shift_(scenario.faults.shop.shift.value_or(CrewShift{no_time, a_day, 7})),
      first_begins_(time_zero - since_monday(scenario) + shift_.from) {}

double ShiftClock::share_of_week() const {
  return to_hours(shift_.length * shift_.days) / to_hours(a_week);
}

Duration ShiftClock::reading_at(Instant now) const {
  const std::int64_t weeks = whole_times(now - first_begins_, a_week);
  const Duration in_week = now - first_begins_ - a_week * weeks;
  const std::int64_t days = std::min<std::int64_t>(in_week / a_day, shift_.days);
  const Duration in_day = days < shift_.days ? std::min(in_week % a_day, shift_.length) : no_time;
  return shift_.length * (weeks * shift_.days + days) + in_day;
}

// The clock has a shift's last reading until the next begins, which is the time that this gives.
Instant ShiftClock::time_of(Duration reading) const {
  const std::int64_t weeks = whole_times(reading, shift_.length * shift_.days);
  if (weeks > forever / a_week) return time_zero + forever;
  const Duration in_week = reading - shift_.length * shift_.days * weeks;
  return first_begins_ + a_week * weeks + a_day * (in_week / shift_.length) +
         in_week % shift_.length;
}

}  // namespace racksim

// A date is cut into its day, its time of day and the name of its zone. cctz reads the first two,
// by the tables of formats here.
#include "traces/reading/dates.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/date.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

struct DayFormat {
  std::string day_first;
  std::string month_first;  // Empty where the order is certain.
};

// Whichever marks stood between the fields, they are slashes here.
const std::vector<DayFormat>& day_formats() {
  static const std::vector<DayFormat> formats{{"%E4Y/%m/%d"},
                                              {"%d/%m/%E4Y", "%m/%d/%E4Y"},
                                              {"%d/%m/%y", "%m/%d/%y"},
                                              {"%d/%b/%E4Y"},
                                              {"%b/%d/%E4Y"},
                                              {"%E4Y/%b/%d"},
                                              {"%d/%b/%y"},
                                              {"%b/%d/%y"},
                                              {"%E4Y%m%d"}};
  return formats;
}

// An offset from UTC may follow each.
const std::vector<std::string>& clock_formats() {
  static const std::vector<std::string> formats{
      "%H:%M:%E*S", "%H:%M", "%I:%M:%E*S %p", "%I:%M %p", "%I %p", "%H%M%E*S", "%H%M"};
  return formats;
}

// Seconds since 1970, or unknown.
double parse_as(const std::string& format, const std::string& text) {
  const auto since_1970 = format.empty() ? std::nullopt : parse_utc(format, text);
  return since_1970 ? to_seconds(*since_1970) : unknown;
}

constexpr std::string_view digits_of_a_date = "0123456789";
constexpr std::string_view letters_of_a_date = "abcdefghijklmnopqrstuvwxyz";

std::string_view take_run(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

// Removes the last word if it has only these letters, and returns it.
std::string_view take_last_word(std::string_view& text, std::string_view letters) {
  const std::size_t space = text.rfind(' ');
  const std::string_view word = text.substr(space + 1);
  if (space == std::string_view::npos || word.find_first_not_of(letters) != std::string_view::npos)
    return {};
  text = text.substr(0, space);
  return word;
}

// Leaves what follows the day in `text`.
std::string take_day(std::string_view& text) {
  std::string_view after_weekday = text;
  const std::string_view weekday = take_run(after_weekday, letters_of_a_date);
  if (!weekday.empty() && !std::isnan(parse_as("%a", std::string(weekday.substr(0, 3)))))
    text = after_weekday;

  std::string day;
  for (int index = 0; index < 3; ++index) {
    take_run(text, " ,./-");
    std::string_view rest = text;
    std::string_view field = take_run(rest, digits_of_a_date);
    if (field.empty()) field = take_run(rest, letters_of_a_date);
    if (index == 2 && field.size() <= 2 && rest.starts_with(':')) {
      // The `date` command puts the year last.
      field = take_last_word(text, digits_of_a_date);
      rest = text;
    }
    text = rest;
    for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) {
      if (text.starts_with(ordinal)) text.remove_prefix(ordinal.size());
    }
    day += index > 0 ? "/" : "";
    day += field == "sept" ? "sep" : field;
    if (field.size() == 8 && index == 0 && field.front() <= '9') break;
  }
  return day;
}

struct Clock {
  std::string time;  // With its offset, if it has one.
  bool has_offset = false;
  std::string zone_name;
};

Clock clock_in(std::string_view text) {
  take_run(text, " ,t_:");
  if (text.starts_with("at ")) text.remove_prefix(3);
  // JavaScript adds the zone's name in brackets.
  Clock clock{std::string(trim(text.substr(0, text.find('('))))};
  std::string& time = clock.time;
  std::ranges::replace(time, ',', '.');
  for (const auto& [spelled, plain] : {std::pair<std::string_view, std::string_view>("a.m.", "am"),
                                       {"p.m.", "pm"},
                                       {"utc+", "+"},
                                       {"utc-", "-"},
                                       {"gmt+", "+"},
                                       {"gmt-", "-"}}) {
    if (const auto at = time.find(spelled); at != std::string::npos)
      time.replace(at, spelled.size(), plain);
  }
  if (const auto sign = time.find_first_of("+-"); sign != std::string::npos) {
    // Go repeats the zone after its offset.
    time.resize(std::min(time.size(), time.find(' ', sign)));
    if (std::min(time.find(':', sign), time.size()) == sign + 2) time.insert(sign + 1, "0");
    clock.has_offset = true;
    return clock;
  }
  const std::size_t name = time.find_last_not_of(letters_of_a_date) + 1;
  clock.has_offset = time.substr(name) == "z";
  if (clock.has_offset) {
    time.back() = 'Z';
  } else if (time.size() - name > 2) {
    clock.zone_name = time.substr(name);
    time.resize(name);
  }
  return clock;
}

// Seconds since midnight, less the offset.
double seconds_on(Clock clock) {
  // ISO 8601 lets a day end at 24:00.
  const bool ends_the_day = clock.time.starts_with("24:00");
  if (ends_the_day) clock.time.replace(0, 2, "00");
  for (const std::string& format : clock_formats()) {
    const double seconds = parse_as(clock.has_offset ? format + " %Ez" : format, clock.time);
    if (!std::isnan(seconds)) return seconds + (ends_the_day ? 86400 : 0);
  }
  return unknown;
}

}  // namespace

std::optional<Timestamp> parse_date(std::string_view text, const Zone& zone) {
  const std::string day = take_day(text);
  const Clock clock = clock_in(text);
  const double seconds = text.empty() ? 0 : seconds_on(clock);
  if (std::isnan(seconds)) return {};
  for (const DayFormat& format : day_formats()) {
    Timestamp date{{parse_as(format.day_first, day), parse_as(format.month_first, day)},
                   Timestamp::Kind::date,
                   clock.has_offset || !clock.zone_name.empty()};
    if (format.month_first.empty()) date.readings[1] = date.readings[0];
    if (std::isnan(date.readings[0]) && std::isnan(date.readings[1])) continue;
    for (double& reading : date.readings) {
      reading += seconds;
      if (clock.zone_name.empty() || std::isnan(reading)) continue;
      reading = zone.instant_of(reading, clock.zone_name);
      if (std::isnan(reading)) date.kind = Timestamp::Kind::date_in_unknown_zone;
    }
    return date;
  }
  return {};
}

}  // namespace racksim

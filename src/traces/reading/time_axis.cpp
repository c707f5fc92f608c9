#include "traces/reading/time_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "traces/reading/dates.hpp"

namespace racksim {
namespace {

// A packed date is 20260331, with or without the time of day. No unit makes sense of their gaps.
bool looks_like_packed_date(double number) {
  const std::string digits = fmt::format("{}", number);
  return (digits.size() == 8 || digits.size() == 12 || digits.size() == 14) &&
         digits.starts_with("20") && parse_date(digits.substr(0, 8), Zone()).has_value();
}

std::string no_unit_for(std::string_view what) {
  return fmt::format(
      "the {} is a plain number of no known unit. Add --time-unit with ms, s, min, h or d", what);
}

// A mark such as the year 9999 stays far off, and sums of such times cannot overflow.
Duration clamped_duration(double seconds) {
  constexpr double reach = 1000 * 365.25 * 86400;
  return from_seconds(std::clamp(seconds, -reach, reach));
}

}  // namespace

void ReadingVotes::add(const Timestamp& time, RowId row) {
  ++count;
  const auto [first, second] = time.readings;
  if (std::isnan(first) || std::isnan(second)) {
    const int only = std::isnan(first) ? 1 : 0;
    if (votes[only]++ == 0) first_voter[only] = row;
  } else if (first != second && !doubtful_row) {
    doubtful_row = row;
    doubtful = time;
  }
}

LogTimeAxis::LogTimeAxis(const RawLog& log, const ReadingVotes& all_dates, LogContents& contents,
                         const LogOptions& options)
    : log_(log), contents_(contents), options_(options) {
  for (const RawRow& row : log.rows) {
    for (const Timestamp* time : {&row.start, &row.end}) {
      if (time->kind == Timestamp::Kind::date) dates_.add(*time, row.id);
      if (time->kind == Timestamp::Kind::number) numbers_.add(*time, row.id);
    }
  }
  settle_readings(all_dates);
  settle_units();
}

std::array<Duration, 2> LogTimeAxis::instants(const Timestamp& time) const {
  if (time.kind == Timestamp::Kind::date) {
    if (numbers_count_from_zero())
      throw BadTime("this is a date, and the log's times are plain numbers. Write a number");
    return in_zone(date_seconds(time), !time.zoned);
  }
  const double value = number(time);
  if (!time_unit_ && value > 0)
    throw BadTime("this is a plain number, and the log's times are dates. Write a date");
  if (!numbered_dates_) return in_zone(value * time_unit_.value_or(0), false);
  if (const auto own = numbered_dates_for(value); own && own->name != numbered_dates_->name) {
    throw BadTime(fmt::format("{} is in {}, and the log's other times are in {}. Mend it", value,
                              own->name, numbered_dates_->name));
  }
  const double seconds = (value - numbered_dates_->epoch) * numbered_dates_->unit;
  // A spreadsheet's days are local. Their fractions have too few digits to hit the second, and rows
  // would cease to touch.
  const bool is_serial_day = numbered_dates_->unit > 1;
  return in_zone(is_serial_day ? std::round(seconds) : seconds, is_serial_day);
}

Duration LogTimeAxis::length(const Timestamp& time) const {
  return clamped_duration(time.kind == Timestamp::Kind::length ? time.readings[0]
                                                               : number(time) * length_unit_);
}

std::array<Duration, 2> LogTimeAxis::in_zone(double seconds, bool is_local) const {
  const Duration time = clamped_duration(seconds);
  if (!is_local || !contents_.zone.is_given()) return {time, time};
  const auto [earlier, later] = contents_.zone.instants_of(to_seconds(time));
  return {from_seconds(earlier), from_seconds(later)};
}

// Without the answer no row can be checked further.
void LogTimeAxis::stop(RowId row, const std::string& message) {
  contents_.book.stop(contents_.book.origin_of(row), message);
}

void LogTimeAxis::settle_readings(const ReadingVotes& all_dates) {
  const bool others_agree = (all_dates.votes[0] == 0) != (all_dates.votes[1] == 0);
  if (!dates_.has_votes() && others_agree) {
    dates_.votes = all_dates.votes;
    dates_.first_voter = all_dates.first_voter;
  }
  if (!options_.date_order && dates_.is_unsettled()) {
    stop(dates_.doubtful_row.value_or(RowId{}),
         "this date could be day or month first, and no row settles it. Add --date-order "
         "day-first or --date-order month-first");
  }
  date_reading_ = dates_.reading();
  if (options_.date_order)
    date_reading_ = *options_.date_order == LogOptions::DateOrder::day_first ? 0 : 1;
  // 1.250 is taken as it stands, but 1,250 is as likely to be either.
  const auto [with_point, with_comma] = numbers_.doubtful.readings;
  if (numbers_.is_unsettled() && std::abs(with_point) > std::abs(with_comma)) {
    stop(numbers_.doubtful_row.value_or(RowId{}),
         fmt::format("a number here could be {} or {}, and no row settles it. Save numbers with a "
                     "decimal point and no mark between thousands",
                     with_comma, with_point));
  }
}

void LogTimeAxis::settle_units() {
  std::optional<double> flag;
  if (options_.time_unit) {
    flag = seconds_in(trim(*options_.time_unit));
    if (!flag) {
      refuse(Origin::in("--time-unit"), "",
             fmt::format("{} is no unit. Use ms, s, min, h or d", quote(*options_.time_unit)));
    }
  }
  std::vector<double> starts;
  RowId first_row{};
  std::optional<RowId> length_row;
  for (const RawRow& row : log_.rows) {
    if (log_.ending == RawLog::Ending::length && row.end.kind == Timestamp::Kind::number &&
        !length_row)
      length_row = row.id;
    const double start = row.start.readings[numbers_.reading()];
    if (row.start.kind != Timestamp::Kind::number || std::isnan(start)) continue;
    if (starts.empty()) first_row = row.id;
    starts.push_back(start);
  }
  if (!starts.empty()) settle_time_unit(starts, flag, length_row && !log_.end_unit, first_row);
  if (!length_row) return;
  std::optional<double> unit = log_.end_unit ? log_.end_unit : flag;
  if (!unit) unit = log_.time_unit;
  if (!unit) stop(*length_row, no_unit_for("duration"));
  length_unit_ = *unit;
}

void LogTimeAxis::settle_time_unit(std::vector<double>& starts, std::optional<double> flag,
                                   bool lengths_take_flag, RowId first_row) {
  // The middle one decides, so that a mistyped row is the one that gets the error.
  const auto middle = starts.begin() + std::ssize(starts) / 2;
  std::nth_element(starts.begin(), middle, starts.end());
  const auto dates = numbered_dates_for(*middle);
  if (!dates && 2 * starts.size() <= log_.rows.size() && dates_.count > 0) return;

  time_unit_ = flag ? flag : log_.time_unit;
  if (lengths_take_flag && (log_.time_unit || dates)) time_unit_ = log_.time_unit;
  // Seconds from 0 pass through the range of serial days too, but do not stay within it.
  const auto strays = std::count_if(starts.begin(), starts.end(),
                                    [](double start) { return !numbered_dates_for(start); });
  const bool dated = dates && (dates->unit <= 1 || strays == 0);
  if (dated && (!time_unit_ || std::abs(*time_unit_ / dates->unit - 1) < 1e-9)) {
    numbered_dates_ = dates;
    time_unit_ = dates->unit;
  }
  if (time_unit_) return;
  stop(first_row, looks_like_packed_date(*middle)
                      ? "the start looks like a date without marks, and would be read as a plain "
                        "number. Write it as 2026-03-31 14:00, or add --time-unit if it is none"
                      : no_unit_for("start"));
}

double LogTimeAxis::date_seconds(const Timestamp& time) const {
  const auto [day_first, month_first] = time.readings;
  if (!options_.date_order && !dates_.has_votes()) {
    // Only a date from --from or --to can still be in doubt.
    if (std::isnan(day_first) || std::isnan(month_first)) return std::fmax(day_first, month_first);
    if (day_first != month_first)
      throw BadTime("this date could be day or month first. Add --date-order");
  }
  if (!std::isnan(time.readings[date_reading_])) return time.readings[date_reading_];
  throw BadTime(fmt::format(
      "this date cannot be {} first, as {} has it. Write all dates in one order, and name it with "
      "--date-order",
      date_reading_ == 0 ? "day" : "month",
      options_.date_order
          ? "the flag"
          : contents_.book.origin_of(dates_.first_voter[date_reading_]).describe_briefly()));
}

double LogTimeAxis::number(const Timestamp& time) const {
  const int reading = numbers_.reading();
  if (!std::isnan(time.readings[reading])) return time.readings[reading];
  // Either mark is safe while no number in the log could be read both ways.
  if (!numbers_.doubtful_row) return time.readings[1 - reading];
  throw BadTime(fmt::format("this number's decimal mark is not the log's. Write it with a {}",
                            reading == 0 ? "point" : "comma"));
}

}  // namespace racksim

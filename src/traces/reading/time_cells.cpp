#include "traces/reading/time_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "racksim/input_error.hpp"

namespace racksim {
namespace {

constexpr double seconds_a_day = 86400;

bool is_readable(const std::optional<Timestamp>& time) {
  return time && time->kind != Timestamp::Kind::date_in_unknown_zone;
}

// `Start (PST)` has pst. Empty if it names no zone.
std::string zone_in_header(std::string_view header, const Zone& zone) {
  const std::vector<std::string> words = words_of(header);
  if (words.size() < 2 || std::isnan(zone.instant_of(0, words.back()))) return "";
  return words.back();
}

// A spreadsheet's day can come with midnight, and its time of day as a fraction.
std::optional<Timestamp> joined(Timestamp day, std::string_view clock_text, const Zone& zone) {
  auto clock = parse_timestamp(clock_text);
  if (clock && clock->kind == Timestamp::Kind::number) {
    const double fraction = std::fmin(clock->readings[0], clock->readings[1]);
    if (fraction < 0 || fraction > 1) return std::nullopt;
    clock = Timestamp::certain(Timestamp::Kind::date, std::round(fraction * seconds_a_day));
  } else {
    clock = parse_timestamp(fmt::format("1970-01-01 {}", clock_text), zone);
  }
  if (!is_readable(clock)) return clock;
  const double unit = day.kind == Timestamp::Kind::number ? seconds_a_day : 1;
  for (double& reading : day.readings) reading += clock->readings[0] / unit;
  day.zoned = day.zoned || clock->zoned;
  return day;
}

bool may_be_of_minutes(const std::string& header) {
  const std::string name = lower_case(header);
  return unit_in_name(header).value_or(3600) <= 60 ||
         (name.find("m:ss") != std::string::npos && name.find("h:m") == std::string::npos);
}

}  // namespace

TimeCells::TimeCells(const TableLayout& table, const Zone& zone, RawLog& log)
    : table_(table),
      columns_(table.columns),
      zone_(zone),
      log_(log),
      zone_column_(find_column(table.header, {"timezone", "tz"})) {
  const int ending = columns_.end_or_duration();
  log.ending = ending < 0          ? RawLog::Ending::none
               : columns_.end >= 0 ? RawLog::Ending::end
                                   : RawLog::Ending::length;
  log.time_unit = unit_in_name(table.header[columns_.start]);
  if (ending >= 0) log.end_unit = unit_in_name(table.header[ending]);
  for (const std::string& name : table.header)
    zones_in_headers_.push_back(zone_in_header(name, zone));
  if (columns_.end >= 0 && zones_in_headers_[columns_.end].empty())
    zones_in_headers_[columns_.end] = zones_in_headers_[columns_.start];
}

RowTimes TimeCells::read(const Cells& cells, bool is_ongoing) {
  RowTimes times;
  const auto start = time_in(cells, columns_.start, columns_.start_day);
  if (is_readable(start) && start->kind != Timestamp::Kind::open) {
    times.start = *start;
  } else {
    times.problems.push_back(
        complaint_of(cells, "start", columns_.start, columns_.start_day, start));
  }
  const bool has_ends = log_.ending == RawLog::Ending::end;
  auto end =
      has_ends ? end_in(cells, times.start) : parse_length(cell_at(cells, columns_.duration));
  // An export gives an outage that goes on the duration that it has reached.
  const bool takes_length = has_ends && end && end->kind == Timestamp::Kind::open &&
                            cell_at(cells, columns_.end).empty() && !is_ongoing;
  if (takes_length) end = length_beside_end(cells);
  const std::string_view length = cell_at(cells, columns_.duration);
  if ((takes_length || !has_ends) && is_readable(end) && std::ranges::count(length, ':') == 1 &&
      may_be_of_minutes(table_.header[columns_.duration])) {
    times.problems.push_back(
        fmt::format("{} could be hours and minutes, or minutes and seconds. Write it as H:MM:SS, "
                    "or as a plain number",
                    quote(length)));
  } else if (is_readable(end)) {
    times.end = *end;
  } else if (has_ends && !takes_length) {
    times.problems.push_back(complaint_of(cells, "end", columns_.end, columns_.end_day, end));
  } else {
    times.problems.push_back(complaint_of(cells, "duration", columns_.duration, -1, end));
  }
  return times;
}

// A time of day is joined to its date, unless it has one of its own.
std::optional<Timestamp> TimeCells::time_in(const Cells& cells, int column, int day_column) {
  const std::string_view text = cell_at(cells, column);
  auto time = parse_timestamp(text, zone_);
  const bool is_whole = time && (time->kind == Timestamp::Kind::date ||
                                 (time->kind == Timestamp::Kind::number && time->readings[0] > 1));
  if (day_column >= 0 && !is_whole) {
    const auto day = parse_timestamp(cell_at(cells, day_column), zone_);
    const bool lacks_clock = time && time->kind == Timestamp::Kind::open;
    const bool has_own_day = column == columns_.start || day_column != columns_.start_day;
    if (!lacks_clock) {
      time = day && day->kind != Timestamp::Kind::open ? joined(*day, text, zone_) : std::nullopt;
    } else if (has_own_day) {
      time = day;
    }
  }
  if (time && time->kind == Timestamp::Kind::date && !time->zoned) {
    const std::string& in_header = zones_in_headers_[column];
    put_in_zone(*time, in_header.empty() ? cell_at(cells, zone_column_) : in_header);
  }
  return time;
}

std::optional<Timestamp> TimeCells::end_in(const Cells& cells, const Timestamp& start) {
  auto end = time_in(cells, columns_.end, columns_.end_day);
  if (!end) return end;
  const bool is_number = end->kind == Timestamp::Kind::number;
  const bool shares_day = columns_.end_day >= 0 && columns_.end_day == columns_.start_day &&
                          !parse_timestamp(cell_at(cells, columns_.end));
  for (std::size_t index = 0; index < end->readings.size(); ++index) {
    double& reading = end->readings[index];
    if (is_number && log_.time_unit && log_.end_unit) reading *= *log_.end_unit / *log_.time_unit;
    // With one date for both, an outage that ends at an earlier hour lasts overnight.
    if (shares_day && end->kind == start.kind && reading < start.readings[index])
      reading += is_number ? 1 : seconds_a_day;
  }
  return end;
}

std::optional<Timestamp> TimeCells::length_beside_end(const Cells& cells) const {
  const auto length = parse_length(cell_at(cells, columns_.duration));
  if (!length || length->kind != Timestamp::Kind::number) return length;
  // A formula gives 0 or less where the end is empty.
  const double number = std::fmin(length->readings[0], length->readings[1]);
  if (number <= 0) return Timestamp{};
  const auto unit = unit_in_name(table_.header[columns_.duration]);
  if (!unit) return std::nullopt;
  return Timestamp::certain(Timestamp::Kind::length, number * *unit);
}

void TimeCells::put_in_zone(Timestamp& time, std::string_view name) {
  if (name.empty()) return;
  auto known = zones_.find(name);
  if (known == zones_.end()) {
    known = zones_.emplace(name, std::nullopt).first;
    try {
      if (name.find_first_of("/+-") != std::string_view::npos) known->second.emplace(known->first);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the row is then rejected.
    }
  }
  time.zoned = true;
  for (double& reading : time.readings) {
    if (std::isnan(reading)) continue;
    reading = known->second ? known->second->instants_of(reading)[0]
                            : zone_.instant_of(reading, lower_case(name));
    if (std::isnan(reading)) time.kind = Timestamp::Kind::date_in_unknown_zone;
  }
}

std::string TimeCells::complaint_of(const Cells& cells, std::string_view what, int column,
                                    int day_column, const std::optional<Timestamp>& time) const {
  std::string remedy = fmt::format(
      "Write it as {}, or {}", what == "duration" ? "90 min or 1:30:00" : "2026-03-31 14:00",
      what == "start" ? "remove the row" : "leave it empty if the host is still down");
  if (time && !is_readable(time)) {
    remedy = "Its zone is not known by that name alone. Add --timezone, as in America/Chicago";
  } else if (table_.slurm && what != "duration") {
    remedy =
        fmt::format("If SLURM_TIME_FORMAT is set, unset it and run {} again", sacctmgr_command);
  }
  const std::string text = fmt::format("{} {}", cell_at(cells, day_column), cell_at(cells, column));
  return fmt::format("cannot read the {} {}. {}", what, quote(trim(text)), remedy);
}

}  // namespace racksim

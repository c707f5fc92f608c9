#include "traces/reading/log_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "traces/reading/time_axis.hpp"

namespace racksim {
namespace {

using std::chrono::years;

// Databases write 0 or 1970 or the year 1 for a time that they do not have.
constexpr Duration last_mark = years{1};
constexpr Duration first_real_date = years{10};

bool is_local_date(const Timestamp& time) {
  return time.kind == Timestamp::Kind::date && !time.zoned;
}

void note_dates_without_zone(const std::vector<RawLog>& files, RowBook& book) {
  const auto has_zone = [](const RawRow& row) { return row.start.zoned || row.end.zoned; };
  const auto has_zones = [&](const RawLog& file) {
    return std::ranges::any_of(file.rows, has_zone);
  };
  if (std::ranges::none_of(files, has_zones)) return;
  for (const RawLog& file : files) {
    for (const RawRow& row : file.rows) {
      if (is_local_date(row.start) || is_local_date(row.end))
        book.remark(row.id, Remark::without_zone);
    }
  }
}

class FileTimer {
 public:
  FileTimer(const RawLog& file, const LogTimeAxis& axis, LogContents& contents)
      : file_(file), axis_(axis), contents_(contents), book_(contents.book) {}

  void add_rows(std::vector<TimedRow>& rows) {
    const std::size_t first = rows.size();
    has_marks_ = !axis_.numbers_count_from_zero() && has_real_dates();
    for (const RawRow& row : file_.rows) {
      try {
        if (const auto timed = timed_row(row)) rows.push_back(*timed);
      } catch (const BadTime& error) {
        if (row.kind != RowKind::filtered) book_.reject(row.id, error.what());
      }
    }
    const std::span own = std::span(rows).subspan(first);
    if (file_.is_from_slurm && file_.ending == RawLog::Ending::length) reopen_at_printing(own);
    if (file_.ending != RawLog::Ending::none) return;
    // With rows for hosts that come up, a log without ends has a row for each change of state.
    const bool has_changes =
        std::ranges::any_of(own, [](const TimedRow& row) { return row.kind == RowKind::up; });
    for (TimedRow& row : own) {
      row.open = row.ends_at_up_row = has_changes;
      row.lacks_end = !has_changes;
    }
  }

 private:
  bool has_real_dates() const {
    return std::ranges::any_of(file_.rows, [&](const RawRow& row) {
      try {
        return axis_.instants(row.start)[0] > first_real_date;
      } catch (const BadTime&) {
        return false;
      }
    });
  }

  std::optional<TimedRow> timed_row(const RawRow& raw) {
    const auto [start, later_start] = axis_.instants(raw.start);
    if (has_marks_ && start < last_mark) {
      book_.remark(raw.id, Remark::unknown_start);
      return std::nullopt;
    }
    if (raw.start.kind == Timestamp::Kind::number && !axis_.numbers_count_from_zero())
      book_.remark(raw.id, Remark::numbered_date);
    if (later_start != start) book_.remark(raw.id, Remark::repeated_hour);
    TimedRow row{raw.id, raw.host, raw.cause, raw.kind, true, file_.is_from_slurm,
                 false,  start,    start};
    if (raw.end.kind == Timestamp::Kind::open) return row;

    if (file_.ending == RawLog::Ending::length || raw.end.kind == Timestamp::Kind::length) {
      row.end = start + axis_.length(raw.end);
    } else {
      const auto [end, later_end] = axis_.instants(raw.end);
      if (end < start && (has_marks_ ? end < last_mark : end <= no_time)) {
        book_.remark(raw.id, Remark::marked_open);
        return row;
      }
      if (later_end != end) book_.remark(raw.id, Remark::repeated_hour);
      row.end = end < start ? later_end : end;
    }
    row.open = false;
    if (row.end >= start) return row;
    const bool clocks_went_back =
        start - row.end <= one_hour && is_local_date(raw.end) && !contents_.zone.is_given();
    throw BadTime(clocks_went_back ? "the outage ends before it starts. If the clocks went back in "
                                     "between, add --timezone, as in Europe/Berlin"
                                   : "the outage ends before it starts. Mend or remove the row");
  }

  // sacctmgr gives an open event the duration that it has reached when it is printed.
  static void reopen_at_printing(std::span<TimedRow> rows) {
    if (rows.empty()) return;
    const Duration printed = std::ranges::max(rows, {}, &TimedRow::end).end;
    for (TimedRow& row : rows) row.open = row.open || printed - row.end <= std::chrono::seconds{1};
  }

  const RawLog& file_;
  const LogTimeAxis& axis_;
  LogContents& contents_;
  RowBook& book_;
  bool has_marks_ = false;
};

std::optional<Duration> flag_time(const char* flag, const std::optional<std::string>& text,
                                  const LogTimeAxis& axis, const Zone& zone) {
  if (!text) return {};
  const auto time = parse_timestamp(*text, zone);
  if (!time || (time->kind != Timestamp::Kind::date && time->kind != Timestamp::Kind::number)) {
    refuse(Origin::in(flag), "",
           fmt::format("cannot read {}. Spell it as the log spells its times", quote(*text)));
  }
  try {
    return axis.instants(*time)[0];
  } catch (const BadTime& error) {
    refuse(Origin::in(flag), "", error.what());
  }
}

void check_repair_flag(const TimedLog& log, LogContents& contents) {
  RowBook& book = contents.book;
  const auto lacking = std::ranges::find_if(log.rows, &TimedRow::lacks_end);
  if (lacking != log.rows.end() && contents.kinds.unknown_states().size() > 1)
    contents.kinds.refuse_unknown_states(book);
  if (lacking != log.rows.end() && !log.repair) {
    book.stop({book.origin_of(lacking->id).source},
              "no column has the end or the duration. Name one, as in --columns end=3. If the log "
              "has only the times of its faults, say how long a repair takes, as in --repair 4h");
  }
  if (lacking == log.rows.end() && log.repair && !log.rows.empty())
    refuse(Origin::in("--repair"), "", "the log says itself when its outages end. Leave this out");
}

}  // namespace

TimedLog settle_times(std::vector<RawLog> files, LogContents& contents, const LogOptions& options) {
  if (!contents.zone.is_given()) note_dates_without_zone(files, contents.book);
  ReadingVotes all_dates;
  std::size_t rows = 0;
  for (const RawLog& file : files) {
    rows += file.rows.size();
    for (const RawRow& row : file.rows) {
      for (const Timestamp* time : {&row.start, &row.end}) {
        if (time->kind == Timestamp::Kind::date) all_dates.add(*time, row.id);
      }
    }
  }

  TimedLog log{.repair = options.repair};
  log.rows.reserve(rows);
  bool is_first = true;
  for (const RawLog& file : files) {
    if (file.rows.empty()) continue;
    const LogTimeAxis axis(file, all_dates, contents, options);
    if (std::exchange(is_first, false)) {
      log.is_dated = !axis.numbers_count_from_zero();
      log.from = flag_time("--from", options.from, axis, contents.zone);
      log.to = flag_time("--to", options.to, axis, contents.zone);
    } else if (log.is_dated == axis.numbers_count_from_zero()) {
      refuse(file.origin, "",
             "of the files, some have dates and others plain numbers. Write dates in all of them");
    }
    FileTimer(file, axis, contents).add_rows(log.rows);
  }
  files.clear();  // The raw rows of a large log take as much memory as all else.
  contents.book.refuse_if_any_is_bad();
  check_repair_flag(log, contents);
  std::erase_if(log.rows, [](const TimedRow& row) { return row.kind == RowKind::cluster_event; });
  return log;
}

}  // namespace racksim

// A site's outages as read from its log, whatever form that had.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "io/text_file.hpp"

namespace racksim {

struct LoggedOutage {
  int host = 0;
  int cause = 0;
  Duration start{};  // From the beginning of the log.
  Duration length{};
  bool open = false;           // It outlasts the log, so `length` is only a lower bound.
  bool began_earlier = false;  // Its host is down as the log begins, so its fault is not the log's.
};

// A stretch in which some hosts were down by plan.
struct LoggedStop {
  Duration start{};
  Duration length{};
  int hosts = 0;
  double host_hours = 0;
  std::string cause;  // The cause of the stop's first row.
};

// Rows that were left out, or kept in a way that a reader should know of.
struct RowNote {
  std::string reason;  // One word for programs, such as `power_saving`.
  bool left_out = false;
  std::int64_t rows = 0;
  std::string text;
};

// How the files became outages.
struct LogReading {
  std::string form;  // "CSV", "sacctmgr" or "InfiniteHBD JSON", or several of them.
  std::string columns;
  std::int64_t rows = 0;
  std::vector<RowNote> notes;
  std::string from;  // `from` and `to` are dates with their zone, or empty if times are numbers.
  std::string to;
  bool is_of_a_job = false;

  std::int64_t rows_kept() const;
};

// The same rows in any order and spelling give the same log.
struct OutageLog {
  std::vector<std::string> hosts;     // The hosts with an outage, in natural order of their names.
  std::vector<std::string> causes;    // At least one, sorted.
  std::vector<LoggedOutage> outages;  // At least one begins in the log. By start and then by host.
  Duration span{};

  std::optional<Duration> given_repair;  // Where the log has only the times of its faults.
  std::vector<LoggedStop> planned_stops;
  LogReading reading;
};

// Whether these times, which are in order, are dates without a time of day.
bool are_only_days(std::span<const Duration> times);

struct LogOptions {
  enum class DateOrder { day_first, month_first };

  std::string columns;                   // --columns host=A,start=B,end=C,cause=D
  std::vector<std::string> where;        // --where COLUMN=VALUE
  std::vector<std::string> treat;        // --treat VALUE=fault
  std::optional<DateOrder> date_order;   // --date-order day-first|month-first
  std::optional<std::string> timezone;   // --timezone Europe/Berlin
  std::optional<std::string> time_unit;  // --time-unit, of times that are plain numbers
  std::optional<std::string> from;       // --from, spelled as the log's own times are
  std::optional<std::string> to;         // --to, spelled as the log's own times are
  std::optional<Duration> repair;        // --repair, for a log without ends
  bool skip_bad_rows = false;
  std::string encoding = default_encoding;
  // Repairs that go on long after the last fault do not show that faults were still being logged.
  bool ends_with_its_watch = false;
  bool is_of_a_job = false;  // Its rows are interruptions, and read as the outages of one host.
};

// Reads the files as one log. Throws InputError, which names each bad row by its line.
OutageLog read_outage_log(const std::vector<std::string>& paths, const LogOptions& options);

}  // namespace racksim

// Puts the rows of all of a log's files on one time axis.
#pragma once

#include <optional>
#include <vector>

#include "base/time.hpp"
#include "traces/outage_log.hpp"
#include "traces/reading/raw_log.hpp"

namespace racksim {

struct TimedRow {
  RowId id{};
  int host = 0;
  int cause = 0;
  RowKind kind = RowKind::fault;
  bool open = false;              // It goes on after `end`, which is as far as the log shows it.
  bool ends_at_next_row = false;  // It is a state, and a host has one state at a time.
  bool lacks_end = false;         // It lasts as long as --repair says.
  Duration start{};
  Duration end{};
  bool ends_at_up_row = false;  // It lasts until a later row says that its host is up.
};

struct TimedLog {
  std::vector<TimedRow> rows;
  bool is_dated = false;  // Its times count from 1970.
  // The values of --from, --to and --repair.
  std::optional<Duration> from;
  std::optional<Duration> to;
  std::optional<Duration> repair;
  bool ends_with_its_watch = false;  // As in LogOptions.
};

// Throws InputError with all the log's bad rows, those found earlier included.
TimedLog settle_times(std::vector<RawLog> files, LogContents& contents, const LogOptions& options);

}  // namespace racksim

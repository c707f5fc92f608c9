// The rows of a log in any form, as they were written.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "traces/reading/names.hpp"
#include "traces/reading/row_book.hpp"
#include "traces/reading/row_filter.hpp"
#include "traces/reading/row_kinds.hpp"
#include "traces/reading/timestamp.hpp"

namespace racksim {

// A row that lists several hosts makes one of these for each.
struct RawRow {
  RowId id{};
  int host = -1;  // A row that is filtered or of the whole cluster has no host and no cause.
  int cause = -1;
  RowKind kind = RowKind::fault;
  Timestamp start;
  Timestamp end;  // It holds the length if the log gives lengths.
};

// The rows of one file of a log.
struct RawLog {
  enum class Ending { end, length, none };

  Origin origin;
  std::string form;
  std::string columns;  // Says which columns were read as what.
  std::vector<RawRow> rows;
  Ending ending = Ending::end;
  bool is_from_slurm = false;

  // Seconds in one unit of a plain number, where the form or a header tells.
  std::optional<double> time_unit;
  std::optional<double> end_unit;  // It is the unit of lengths if the log gives lengths.
};

// What all files of a log share.
struct LogContents {
  RowBook book;
  Zone zone;
  RowFilter filter;
  RowKinds kinds;
  HostNames hosts;
  Names causes;

  int cause_number(std::string_view text) {
    return causes.number_of(trim(text).empty() ? "unknown" : text);
  }
};

}  // namespace racksim

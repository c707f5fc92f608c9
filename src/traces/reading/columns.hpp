// Which column of a table holds what: from --columns, or from the usual names.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace racksim {

// Places from 0, or -1.
struct Columns {
  int host = -1;
  int start = -1;
  int end = -1;
  int duration = -1;
  int cause = -1;
  int state = -1;
  int cluster = -1;
  int start_day = -1;  // Where `start` has only the time of day.
  int end_day = -1;    // Where `end` has only the time of day.

  int end_or_duration() const { return end >= 0 ? end : duration; }
};

class ColumnChoice {
 public:
  // Throws InputError.
  ColumnChoice(const std::string& flag, bool is_of_a_job);

  struct Match {
    Columns columns;
    int found = 0;
    std::vector<std::string> missing;  // "host", or "cause ('Why')".
  };
  Match match(const std::vector<std::string>& header) const;

  // Whether the flag gives all that is needed by position, so that a table needs no header.
  bool by_position() const;
  // The columns to give by position, for an error to show.
  std::string example() const {
    return is_of_a_job_ ? "start=1,duration=2,cause=3, or with end= for the time of resuming"
                        : "host=1,start=2,end=3,cause=4";
  }

 private:
  std::array<std::string, 7> chosen_;  // In the order of Columns.
  bool is_of_a_job_;
};

// Trimmed, and empty for the column -1.
std::string_view cell_at(const std::vector<std::string>& cells, int column);

// The place of a header name or of a position from 1, or -1.
int chosen_column(const std::vector<std::string>& header, const std::string& choice);

// The place of the first of `names` that the header has, or -1.
int find_column(const std::vector<std::string>& header, const std::vector<std::string_view>& names);

// Seconds in the unit of a name such as "Duration (h)", "start_ms" or "Minutes lost".
std::optional<double> unit_in_name(std::string_view name);

}  // namespace racksim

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
  explicit ColumnChoice(const std::string& flag);

  struct Match {
    Columns columns;
    int found = 0;
    std::vector<std::string> missing;  // "host", or "cause ('Why')".
  };
  Match match(const std::vector<std::string>& header) const;

  // Whether the flag gives all that is needed by position, so that a table needs no header.
  bool by_position() const;

 private:
  std::array<std::string, 7> chosen_;  // In the order of Columns.
};

// Trimmed, and empty for the column -1.
std::string_view cell_at(const std::vector<std::string>& cells, int column);

// The place of a header name or of a position from 1, or -1.
int chosen_column(const std::vector<std::string>& header, const std::string& choice);

// The place of the first of `names` that the header has, or -1.
int find_column(const std::vector<std::string>& header, const std::vector<std::string_view>& names);

// Seconds in the unit that ends a name such as "Duration (h)" or "start_ms".
std::optional<double> unit_in_name(std::string_view name);

}  // namespace racksim

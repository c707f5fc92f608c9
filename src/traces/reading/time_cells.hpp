// Reads the start and the end of a table's rows, whichever columns they are spread over.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "traces/reading/raw_log.hpp"
#include "traces/reading/table_layout.hpp"

namespace racksim {

struct RowTimes {
  Timestamp start;
  Timestamp end;                      // It holds the length if the log gives lengths.
  std::vector<std::string> problems;  // Each problem names its remedy.
};

class TimeCells {
 public:
  // Tells the log how its rows end, and in which units.
  TimeCells(const TableLayout& table, const Zone& zone, RawLog& log);

  // `is_ongoing` is whether the row's state says that its outage goes on.
  RowTimes read(const std::vector<std::string>& cells, bool is_ongoing);

 private:
  using Cells = std::vector<std::string>;

  std::optional<Timestamp> time_in(const Cells& cells, int column, int day_column);
  std::optional<Timestamp> end_in(const Cells& cells, const Timestamp& start);
  std::optional<Timestamp> length_beside_end(const Cells& cells) const;
  void put_in_zone(Timestamp& time, std::string_view name);
  std::string complaint_of(const Cells& cells, std::string_view what, int column, int day_column,
                           const std::optional<Timestamp>& time) const;

  const TableLayout& table_;
  const Columns& columns_;
  const Zone& zone_;
  const RawLog& log_;
  int zone_column_;
  std::vector<std::string> zones_in_headers_;
  std::map<std::string, std::optional<Zone>, std::less<>> zones_;
};

}  // namespace racksim

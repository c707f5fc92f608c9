// How the times of one file are meant, as the whole log and the flags settle it.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <vector>

#include "base/time.hpp"
#include "traces/outage_log.hpp"
#include "traces/reading/raw_log.hpp"
#include "traces/reading/time_unit.hpp"

namespace racksim {

// what() has the remedy.
struct BadTime : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What the dates, or the numbers, say about which of their two readings is meant.
struct ReadingVotes {
  std::int64_t count = 0;
  std::array<std::int64_t, 2> votes{};  // Cells that have only this reading.
  std::array<RowId, 2> first_voter{};
  std::optional<RowId> doubtful_row;  // The first row with a cell that has two different readings.
  Timestamp doubtful;

  void add(const Timestamp& time, RowId row);
  bool has_votes() const { return votes[0] + votes[1] > 0; }
  bool is_unsettled() const { return doubtful_row && !has_votes(); }
  int reading() const { return votes[1] > votes[0] ? 1 : 0; }
};

class LogTimeAxis {
 public:
  // `all_dates` are those of all files, for a file whose own leave their order open. Throws
  // InputError if the times are ambiguous.
  LogTimeAxis(const RawLog& log, const ReadingVotes& all_dates, LogContents& contents,
              const LogOptions& options);

  // A time has an earlier and a later instant, which differ in the hour that the clocks repeat.
  // Dates count from 1970. instants() and length() throw BadTime.
  std::array<Duration, 2> instants(const Timestamp& time) const;
  Duration length(const Timestamp& time) const;

  bool numbers_count_from_zero() const { return time_unit_ && !numbered_dates_; }

 private:
  void settle_readings(const ReadingVotes& all_dates);
  void settle_units();
  void settle_time_unit(std::vector<double>& starts, std::optional<double> flag,
                        bool lengths_take_flag, RowId first_row);
  [[noreturn]] void stop(RowId row, const std::string& message);
  std::array<Duration, 2> in_zone(double seconds, bool is_local) const;
  double date_seconds(const Timestamp& time) const;
  double number(const Timestamp& time) const;

  const RawLog& log_;
  LogContents& contents_;
  const LogOptions& options_;
  ReadingVotes dates_;
  ReadingVotes numbers_;
  int date_reading_ = 0;
  std::optional<double> time_unit_;  // Empty if the times are dates.
  std::optional<NumberedDates> numbered_dates_;
  double length_unit_ = 1;
};

}  // namespace racksim

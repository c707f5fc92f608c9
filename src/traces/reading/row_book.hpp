// Where each row of a log stands, and what became of it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/problems.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

enum class RowId : int {};

// The remarks up to `outside` leave their row out.
enum class Remark : std::uint8_t {
  title,
  header,
  filtered,
  bad,
  cluster_event,
  up,
  planned,
  power_saving,
  not_installed,
  slurm_restart,
  reboot,
  false_alarm,
  duplicate,
  superseded,
  lone_end,
  unknown_start,
  far_off,
  outside,

  several_hosts,
  unknown_state,
  undecoded,
  numbered_date,
  without_zone,
  repeated_hour,
  marked_open,
  merged,
  merged_into_open,
  began_earlier,
  open,
  other_cause,
  count
};

class RowBook {
 public:
  explicit RowBook(bool skips_bad_rows) : skips_bad_rows_(skips_bad_rows) {}

  // The rows that are added next are in this file.
  Origin open_file(const std::string& path);
  RowId add_row(int line);
  Origin origin_of(RowId row) const;

  // A row that names several hosts can get a remark for each. It counts once, and as left out only
  // if none of them is kept.
  void remark(RowId row, Remark remark);
  void keep(RowId row) { is_kept_[static_cast<int>(row)] = true; }
  const std::vector<RowId>& rows_with(Remark remark) const;

  // The row is bad. `message` has the remedy.
  void reject(RowId row, const std::string& message);
  // Throws InputError with the bad rows, unless they are to be left out.
  void refuse_if_any_is_bad() const;
  // Throws InputError with the bad rows so far, and with a problem that no row can get past.
  [[noreturn]] void stop(const Origin& origin, const std::string& message);
  [[noreturn]] void refuse_log_without_outages();

  std::int64_t rows() const { return std::ssize(places_); }
  std::vector<RowNote> notes() const;

 private:
  struct Place {
    int file = 0;
    int line = 0;
  };

  std::string describe(const std::vector<RowId>& rows) const;

  bool skips_bad_rows_;
  std::vector<Origin> files_;
  std::vector<Place> places_;
  std::vector<bool> is_kept_;
  std::array<std::vector<RowId>, static_cast<std::size_t>(Remark::count)> remarked_;
  Problems problems_;
};

}  // namespace racksim

#include "traces/outage_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "traces/reading/job_stops.hpp"
#include "traces/reading/json_log.hpp"
#include "traces/reading/log_text.hpp"
#include "traces/reading/log_times.hpp"
#include "traces/reading/outages.hpp"
#include "traces/reading/table_log.hpp"

namespace racksim {
namespace {

class LogReader {
 public:
  explicit LogReader(const LogOptions& options)
      : options_(options),
        columns_(options.columns, options.is_of_a_job),
        contents_{RowBook(options.skip_bad_rows), Zone(options.timezone), RowFilter(options.where),
                  RowKinds(options.treat)} {}

  OutageLog read(const std::vector<std::string>& paths) {
    try {
      for (const std::string& path : paths) read_file(path);
      TimedLog timed = settle_times(std::move(files_), contents_, options_);
      if (options_.is_of_a_job) settle_job_stops(timed, contents_.book);
      timed.ends_with_its_watch = options_.ends_with_its_watch;
      contents_.filter.refuse_if_unmatched();
      contents_.kinds.refuse_if_unused();
      OutageLog log = assemble_outages(std::move(timed), contents_);
      log.reading.form = join(forms_, " and ");
      log.reading.columns = join(columns_read_, "; ");
      log.reading.is_of_a_job = options_.is_of_a_job;
      return log;
    } catch (const InputError& error) {
      if (!undecoded_) throw;
      throw InputError(fmt::format("{}\n{}: a byte here cannot be decoded. {}", error.what(),
                                   undecoded_->describe(), encoding_advice));
    }
  }

 private:
  void read_file(const std::string& path) {
    LogText read = read_log_text(path, options_.encoding);
    if (read.undecoded_line > 0 && !undecoded_) undecoded_ = Origin::in(path, read.undecoded_line);
    RawLog& file = files_.emplace_back(RawLog{contents_.book.open_file(path)});
    if (!is_json(read.text)) {
      read_table_log(read.text, columns_, file, contents_);
    } else if (options_.columns.empty()) {
      read_json_log(std::move(read.text), file, contents_);
    } else {
      refuse(file.origin, "", "this is JSON, which has no columns. Leave out --columns");
    }
    add_new(forms_, {file.form});
    if (!file.columns.empty()) add_new(columns_read_, {file.columns});
    if (read.undecoded_line > 0) note_undecoded_names(file);
  }

  // An undecoded byte matters only in a host or a cause, which then differs from its right
  // spelling.
  void note_undecoded_names(const RawLog& file) {
    const std::vector<std::string> hosts = contents_.hosts.all();
    for (const RawRow& row : file.rows) {
      if (row.kind != RowKind::fault) continue;
      if (hosts[row.host].find("\\x") != std::string::npos ||
          contents_.causes.all()[row.cause].find("\\x") != std::string::npos)
        contents_.book.remark(row.id, Remark::undecoded);
    }
  }

  const LogOptions& options_;
  ColumnChoice columns_;
  LogContents contents_;
  std::vector<RawLog> files_;
  std::vector<std::string> forms_;
  std::vector<std::string> columns_read_;
  std::optional<Origin> undecoded_;
};

}  // namespace

std::int64_t LogReading::rows_kept() const {
  std::int64_t kept = rows;
  for (const RowNote& note : notes) kept -= note.left_out ? note.rows : 0;
  return kept;
}

// A day has 23 to 25 hours where the clocks change.
bool are_only_days(std::span<const Duration> times) {
  using namespace std::chrono_literals;
  return std::ranges::adjacent_find(times, [](Duration earlier, Duration later) {
           const Duration gap = later - earlier;
           return gap % 1h != no_time || (gap + 1h) % 24h > 2h || (gap > no_time && gap < 23h);
         }) == times.end();
}

OutageLog read_outage_log(const std::vector<std::string>& paths, const LogOptions& options) {
  return LogReader(options).read(paths);
}

}  // namespace racksim

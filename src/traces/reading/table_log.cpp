#include "traces/reading/table_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "traces/reading/host_list.hpp"
#include "traces/reading/table_layout.hpp"
#include "traces/reading/time_cells.hpp"

namespace racksim {
namespace {

using Cells = std::vector<std::string>;

// Without the empty cells at its end.
std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && trim(cells[width - 1]).empty()) --width;
  return width;
}

bool is_among(std::string_view cell, std::initializer_list<std::string_view> words) {
  return !cell.empty() && std::ranges::count(words, lower_case(cell)) > 0;
}

// "host from 'Node', start from column 2".
std::string describe_columns(const TableLayout& table) {
  const Columns& at = table.columns;
  std::vector<std::string> parts;
  for (const auto& [role, column] : {std::pair("cluster", at.cluster),
                                     {"host", at.host},
                                     {"start", at.start},
                                     {"end", at.end},
                                     {"duration", at.duration},
                                     {"state", at.state},
                                     {"cause", at.cause}}) {
    if (column < 0) continue;
    const std::string_view name = cell_at(table.header, column);
    parts.push_back(same_name(name, role) ? role
                    : name.empty()        ? fmt::format("{} from column {}", role, column + 1)
                                          : fmt::format("{} from {}", role, quote(name)));
  }
  return join(parts, ", ");
}

class TableReader {
 public:
  TableReader(TableLayout table, RawLog& log, LogContents& contents)
      : table_(std::move(table)),
        columns_(table_.columns),
        log_(log),
        contents_(contents),
        book_(contents.book),
        times_(table_, contents.zone, log),
        resolution_(find_column(table_.header, {"resolution"})),
        reason_(table_.dialect.quotes ? -1 : find_column(table_.header, {"reason"})),
        type_(find_column(table_.header, {"type", "outagetype", "eventtype", "kind", "category"})),
        planned_(find_column(table_.header, {"planned", "isplanned", "scheduled"})) {
    const int ending = columns_.end_or_duration();
    log_.form = table_.slurm ? "sacctmgr" : "CSV";
    log_.is_from_slurm = table_.slurm;
    log_.columns = describe_columns(table_);
    if (columns_.start == ending || columns_.start == columns_.host ||
        (columns_.host == ending && ending >= 0)) {
      refuse(Origin::in("--columns"), "",
             "two of the host, the start and the end are in the same column. Give each its own");
    }
    const int last =
        std::max({columns_.host, columns_.start, ending, columns_.cause, columns_.state,
                  columns_.cluster, columns_.start_day, columns_.end_day});
    least_width_ = std::max<std::size_t>(filled_width(table_.header), last + 1);
    contents.filter.bind(table_.header, log.origin);
  }

  void read(std::string_view text) {
    Records records(text, table_.dialect);
    TextRecord next;
    for (bool has_next = records.next(next); has_next;) {
      std::swap(record_, next);
      for (has_next = records.next(next); has_next && continues_reason(next);
           has_next = records.next(next)) {
        record_.cells.back() += ' ';
        record_.cells.back() += next.cells.front();
        record_.cells.insert(record_.cells.end(), next.cells.begin() + 1, next.cells.end());
      }
      read_record();
    }
    // A monitor writes a row when an alert fires, and another when it is resolved.
    if (!has_firing_rows_) return;
    for (const std::size_t index : resolved_rows_) {
      log_.rows[index].kind = RowKind::up;
      book_.remark(log_.rows[index].id, Remark::up);
    }
  }

 private:
  // Slurm does not escape a line break in a reason.
  bool continues_reason(const TextRecord& next) const {
    const auto cells = std::ssize(record_.cells);
    if (reason_ < 0 || cells <= reason_ || record_.line < table_.first_line || is_header(record_))
      return false;
    const auto width = static_cast<std::ptrdiff_t>(least_width_);
    if (std::ssize(next.cells) >= width) return false;
    // A delimiter in the reason can make its first line look whole. The next then has the user.
    const bool ends_a_row = std::ssize(next.cells) == width - reason_ &&
                            (next.cells.size() == 1 || next.cells.back().ends_with(')'));
    return cells < width || ends_a_row;
  }

  void read_record() {
    if (record_.line < table_.first_line) {
      if (record_.cells.empty() || !lower_case(record_.cells[0]).starts_with("sep="))
        book_.remark(book_.add_row(record_.line), Remark::title);
    } else if (is_header(record_)) {
      if (record_.line > table_.first_line)
        book_.remark(book_.add_row(record_.line), Remark::header);
    } else if (const RowId id = book_.add_row(record_.line); fit_to_header(id)) {
      columns_.host >= 0 && contents_.filter.names(columns_.host) ? add_each_host(id)
                                                                  : add_row(id, record_.cells);
    }
  }

  bool is_header(const TextRecord& record) const {
    const auto same = [](std::string_view cell, std::string_view name) {
      return trim(cell) == trim(name);
    };
    return !record.open_quote && std::ranges::equal(record.cells, table_.header, same);
  }

  bool fit_to_header(RowId id) {
    if (record_.open_quote) {
      book_.reject(id, "a quote opens here and does not close. Close or remove it");
      return false;
    }
    Cells& cells = record_.cells;
    const std::size_t width = table_.header.size();
    if (reason_ >= 0 && cells.size() > width) {
      // Slurm does not escape the delimiter in a reason.
      const auto first = cells.begin() + reason_;
      const auto last = first + static_cast<int>(cells.size() - width) + 1;
      *first = join({first, last}, "|");
      cells.erase(first + 1, last);
    }
    if (cells.size() >= least_width_ && filled_width(cells) <= width) return true;
    book_.reject(
        id, fmt::format("this row has {} and the table has {}. {}",
                        counted(std::ssize(cells), "field"), width,
                        cells.size() > width ? "Put quotes around text that holds the delimiter"
                                             : "Complete the row or remove it"));
    return false;
  }

  // Each host gets a row, so that --where can choose among the hosts of one cell.
  void add_each_host(RowId id) {
    try {
      for (const std::string& host : hosts_in(cell_at(record_.cells, columns_.host))) {
        record_.cells[columns_.host] = host;
        add_row(id, record_.cells);
      }
    } catch (const BadHosts&) {
      add_row(id, record_.cells);
    }
  }

  bool is_filtered(RowId id, const Cells& cells, const RowTimes& times) {
    const int against = contents_.filter.first_failing_column(cells);
    if (against < 0) return false;
    const bool is_of_other_hosts = against == columns_.host || against == columns_.cluster;
    // In a log of changes, the chosen faults need the rows that end them.
    if (!is_of_other_hosts && log_.ending == RawLog::Ending::none &&
        contents_.kinds.of(cell_at(cells, columns_.state), "") == RowKind::up)
      return false;
    book_.remark(id, Remark::filtered);
    // A filtered row still shows that the log covers its time.
    if (times.problems.empty() && !is_of_other_hosts)
      log_.rows.push_back({id, -1, -1, RowKind::filtered, times.start, times.end});
    return true;
  }

  void add_row(RowId id, const Cells& cells) {
    const std::string_view state = cell_at(cells, columns_.state);
    const bool is_over = is_among(state, {"closed", "resolved", "cleared", "fixed", "repaired"});
    const RowTimes times = times_.read(cells, !state.empty() && !is_over);
    if (is_filtered(id, cells, times)) return;
    for (const std::string& problem : times.problems) book_.reject(id, problem);
    if (table_.slurm && cell_at(cells, columns_.host).empty()) {
      book_.remark(id, Remark::cluster_event);
      if (times.problems.empty())
        log_.rows.push_back({id, -1, -1, RowKind::cluster_event, times.start, times.end});
      return;
    }
    const std::vector<int>& hosts = hosts_of(id, cells);
    if (!times.problems.empty() || hosts.empty()) return;
    const std::string_view cause = columns_.cause < 0 ? "outage" : cell_at(cells, columns_.cause);
    RawRow row{id, -1, contents_.cause_number(cause), kind_of(id, cells), times.start, times.end};
    const bool has_ends = log_.ending != RawLog::Ending::none;
    if (is_over && has_ends && row.kind == RowKind::fault &&
        row.end.kind == Timestamp::Kind::open) {
      book_.reject(id, fmt::format("this outage is {} and has no end. Give that", quote(state)));
      return;
    }
    has_firing_rows_ = has_firing_rows_ || is_among(state, {"firing", "triggered", "down"});
    if (hosts.size() > 1) book_.remark(id, Remark::several_hosts);
    for (const int host : hosts) {
      if (is_over && !has_ends) resolved_rows_.push_back(log_.rows.size());
      log_.rows.emplace_back(row).host = host;
    }
    constexpr std::size_t most_rows = 10'000'000;
    if (log_.rows.size() > most_rows) {
      book_.stop(book_.origin_of(id), fmt::format("the log has over {} outages by here. Fit a part "
                                                  "of it, or mend its ranges of hosts",
                                                  with_commas(most_rows)));
    }
  }

  // Empty if the cell is bad. Most cells come many times, and are expanded once.
  const std::vector<int>& hosts_of(RowId id, const Cells& cells) {
    const std::string_view cluster = cell_at(cells, columns_.cluster);
    const std::string_view listed = columns_.host < 0 ? "job" : cell_at(cells, columns_.host);
    std::vector<int>& hosts = hosts_by_cell_[fmt::format("{}\n{}", cluster, listed)];
    if (!hosts.empty()) return hosts;
    try {
      for (const std::string& host : hosts_in(listed))
        hosts.push_back(contents_.hosts.number_of(cluster, host));
    } catch (const BadHosts& error) {
      book_.reject(id, error.what());
    }
    return hosts;
  }

  RowKind kind_of(RowId id, const Cells& cells) {
    RowKinds& kinds = contents_.kinds;
    const std::string_view type = type_ == columns_.cause ? "" : cell_at(cells, type_);
    const bool is_planned = is_among(cell_at(cells, planned_), {"yes", "y", "true", "1"}) ||
                            (!type.empty() && kinds.of("", type) == RowKind::planned);
    RowKind kind =
        kinds.of(cell_at(cells, columns_.state), cell_at(cells, columns_.cause), is_planned);
    if (is_withdrawn(cell_at(cells, resolution_))) kind = RowKind::false_alarm;
    // To choose rows by a state is to say that it is an outage.
    const bool is_chosen =
        kind == RowKind::unknown_state && contents_.filter.chooses_in(columns_.state);
    if (const auto remark = remark_for(kind); remark && !is_chosen) book_.remark(id, *remark);
    return kind == RowKind::unknown_state ? RowKind::fault : kind;
  }

  TableLayout table_;
  const Columns& columns_;
  RawLog& log_;
  LogContents& contents_;
  RowBook& book_;
  TimeCells times_;
  int resolution_;
  int reason_;  // Only where Slurm wrote the file, which has no quotes.
  int type_;
  int planned_;
  std::size_t least_width_ = 0;
  TextRecord record_;
  bool has_firing_rows_ = false;
  std::vector<std::size_t> resolved_rows_;
  std::unordered_map<std::string, std::vector<int>> hosts_by_cell_;
};

}  // namespace

void read_table_log(std::string_view text, const ColumnChoice& choice, RawLog& log,
                    LogContents& contents) {
  TableReader(find_table(text, choice, log.origin), log, contents).read(text);
}

}  // namespace racksim

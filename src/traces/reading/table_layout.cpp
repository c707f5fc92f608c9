#include "traces/reading/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/text.hpp"
#include "traces/reading/timestamp.hpp"

namespace racksim {
namespace {

constexpr int most_title_rows = 100;
constexpr std::size_t most_bytes_searched = 1 << 20;

std::string delimiters_to_try(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.size() > 4 && lower_case(text.substr(0, 4)) == "sep=") return {text[4]};
  return "\t;,|";
}

bool is_time(const std::string& cell) {
  const auto time = parse_timestamp(cell);
  return time && time->kind != Timestamp::Kind::open;
}

bool is_slurm_header(const std::vector<std::string>& header, char delimiter) {
  return find_column(header, {"nodename"}) >= 0 &&
         (find_column(header, {"timestart"}) >= 0 ||
          (delimiter == '|' && find_column(header, {"start"}) >= 0));
}

// Whether the row is as `sacctmgr --noheader` prints an event.
bool is_slurm_row(const std::vector<std::string>& cells) {
  return cells.size() >= 7 && cells[2].find('T') != std::string::npos && is_time(cells[2]) &&
         (cells[3] == "Unknown" || is_time(cells[3]));
}

// The table that opens with this record, given that it has all the columns.
std::optional<TableLayout> table_from(const TextRecord& record, char delimiter,
                                      const Columns& columns, bool by_position) {
  TableLayout table{{delimiter}, record.line, record.cells, columns};
  if (by_position) {
    const std::string& start = record.cells[columns.start];
    const std::string& end =
        columns.end_or_duration() < 0 ? start : record.cells[columns.end_or_duration()];
    // A first row with a mistyped date must not pass for a header.
    const auto digits = std::count_if(start.begin(), start.end(),
                                      [](char letter) { return letter >= '0' && letter <= '9'; });
    if (digits > 2 || is_time(start) || is_time(end)) {
      table.header.assign(record.cells.size(), "");
    } else if (start.empty() || end.empty()) {
      return {};  // A title.
    }
  }
  table.slurm = is_slurm_header(table.header, delimiter);
  return table;
}

// A row of data can hold a word such as `down` too, but a header holds no date.
auto likeness_to_header(const TextRecord& record, const ColumnChoice::Match& match) {
  const auto is_date = [](const std::string& cell) {
    return is_time(cell) && cell.find_first_not_of("0123456789") != std::string::npos;
  };
  const bool has_cells = record.cells.size() > 1;
  return std::tuple(has_cells, has_cells && std::ranges::none_of(record.cells, is_date),
                    match.found, record.cells.size(), -record.line);
}

void refuse_if_of_jobs(const TableLayout& table, const Origin& file) {
  const std::vector<std::string>& header = table.header;
  const bool has_job = find_column(header, {"jobid", "jobidraw", "jobname", "exitcode"}) >= 0;
  if (!has_job || find_column(header, {"nodelist"}) < 0) return;
  refuse({file.source, table.first_line}, "",
         fmt::format("these are jobs, as `sacct` lists them, and not outages of nodes. Run {}",
                     sacctmgr_command));
}

[[noreturn]] void refuse_header(const TextRecord& record, const ColumnChoice::Match& match,
                                const ColumnChoice& choice, const Origin& file) {
  const Origin origin{file.source, record.line};
  const std::string all = join(record.cells, " ");
  if (record.cells.size() == 1 && all.find(" NodeName ") != std::string::npos) {
    refuse(origin, "",
           fmt::format("sacctmgr cuts names short in this layout. Run {}", sacctmgr_command));
  }
  constexpr std::size_t most_names_shown = 20;
  std::vector<std::string> names;
  for (const std::string& cell : record.cells) {
    if (names.size() < most_names_shown) names.push_back(quote(cell));
  }
  refuse(origin, "",
         fmt::format("no column for {} among {}. Give header names or positions from 1, as in "
                     "--columns {}",
                     one_of(match.missing), join(names, ", "), choice.example()));
}

}  // namespace

TableLayout find_table(std::string_view text, const ColumnChoice& choice, const Origin& file) {
  text = text.substr(0, most_bytes_searched);
  std::optional<TableLayout> best;
  TextRecord nearest;
  ColumnChoice::Match nearest_match;
  for (const char delimiter : delimiters_to_try(text)) {
    Records records(text, {delimiter});
    TextRecord record;
    for (int row = 0; row <= most_title_rows && records.next(record); ++row) {
      if (best && record.line >= best->first_line) break;
      if (delimiter == '|' && row == 0 && is_slurm_row(record.cells)) {
        const std::vector<std::string> usual =
            split("Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User", '|');
        const ColumnChoice::Match match = choice.match(usual);
        if (match.missing.empty()) return {{'|', false}, record.line, usual, match.columns, true};
      }
      const ColumnChoice::Match match = choice.match(record.cells);
      if (match.missing.empty()) {
        const auto table = table_from(record, delimiter, match.columns, choice.by_position());
        if (table) best = table;
      } else if (nearest.line == 0 ||
                 likeness_to_header(record, match) > likeness_to_header(nearest, nearest_match)) {
        nearest = record;
        nearest_match = match;
      }
    }
  }
  if (best) {
    refuse_if_of_jobs(*best, file);
    // Slurm quotes nothing, but a spreadsheet that saved its output may have.
    best->dialect.quotes = !best->slurm || best->dialect.delimiter != '|' ||
                           lower_case(text).find("\"nodename\"") != std::string::npos;
    return *best;
  }
  if (nearest.line == 0) refuse(file, "", "it holds no outages. Is it the right file?");
  refuse_header(nearest, nearest_match, choice, file);
}

}  // namespace racksim

#include "traces/reading/row_book.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "racksim/input_error.hpp"

namespace racksim {
namespace {

struct RemarkWords {
  const char* reason;
  const char* sentence;
};

// In the order of Remark.
constexpr std::array<RemarkWords, static_cast<std::size_t>(Remark::count)> remark_words{{
    {"title", "Left out above the table"},
    {"header", "Left out as repeats of the header"},
    {"where", "Left out by --where"},
    {"bad", "Left out as bad, by --skip-bad-rows"},
    {"cluster_event", "Left out as cluster events, which have no node"},
    {"up", "Left out as the host is up"},
    {"planned", "Left out as planned maintenance"},
    {"power_saving", "Left out as power saving"},
    {"not_installed", "Left out as nodes that are yet to be installed"},
    {"cold_start", "Left out as cold starts of Slurm"},
    {"reboot", "Left out as requested reboots"},
    {"false_alarm", "Left out as false alarms or withdrawn tickets"},
    {"duplicate", "Left out as exact duplicates"},
    {"superseded", "Left out as another row has the same outage with its end"},
    {"lone_end", "Left out as ends of faults whose start is not in the log"},
    {"unknown_start", "Left out as the start is a mark for unknown, such as 1970"},
    {"far_off", "Left out as far off in time from all other rows"},
    {"outside", "Left out as outside --from and --to"},
    {"several_hosts", "Read as an outage of each host that they list"},
    {"unknown_state", "Counted as faults, in a state that racksim does not know"},
    {"undecoded", "Kept with a byte that cannot be decoded, for want of the right --encoding"},
    {"numbered_date", "Read as Unix times or a spreadsheet's serial days"},
    {"without_zone", "Taken as UTC, since they alone name no zone and there is no --timezone"},
    {"repeated_hour", "Put at the earliest that fits, in the hour that the clocks repeat"},
    {"marked_open", "Taken as open, since the end is a mark such as 0 or 9999"},
    {"merged", "Merged into an earlier outage that they overlap or continue"},
    {"merged_into_open", "Merged into an earlier outage of their host that was never closed"},
    {"began_earlier", "Down as the log begins, so counted as hosts down and not as faults"},
    {"open", "Still open at the log's end, so counted as lasting at least until then"},
    {"other_cause", "Given the cause 'other', since only the 20 commonest are kept"},
}};

}  // namespace

Origin RowBook::open_file(const std::string& path) {
  return files_.emplace_back(Origin::in(path));
}

RowId RowBook::add_row(int line) {
  places_.push_back({static_cast<int>(files_.size()) - 1, line});
  is_kept_.push_back(false);
  return RowId{static_cast<int>(places_.size()) - 1};
}

Origin RowBook::origin_of(RowId row) const {
  const Place& place = places_[static_cast<int>(row)];
  return {files_[place.file].source, place.line};
}

void RowBook::remark(RowId row, Remark remark) {
  std::vector<RowId>& rows = remarked_.at(static_cast<std::size_t>(remark));
  if (rows.empty() || rows.back() != row) rows.push_back(row);
}

const std::vector<RowId>& RowBook::rows_with(Remark remark) const {
  return remarked_.at(static_cast<std::size_t>(remark));
}

void RowBook::reject(RowId row, const std::string& message) {
  remark(row, Remark::bad);
  problems_.add(origin_of(row), "", message);
}

void RowBook::refuse_if_any_is_bad() const {
  if (skips_bad_rows_) return;
  try {
    problems_.throw_if_any();
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) +
                     "\n--skip-bad-rows leaves such rows out, and counts them");
  }
}

void RowBook::stop(const Origin& origin, const std::string& message) {
  if (problems_.count() > 0 && !skips_bad_rows_) {
    problems_.add(origin, "", message);
    problems_.throw_if_any();
  }
  refuse(origin, "", message);
}

void RowBook::refuse_log_without_outages() {
  std::string message = "it holds no outages. ";
  bool is_explained = false;
  for (const RowNote& note : notes()) {
    if (note.left_out) message += note.text + " ";
    is_explained = is_explained || note.left_out;
  }
  if (!rows_with(Remark::outside).empty()) {
    message += "Widen --from and --to";
  } else {
    message += is_explained ? "--treat VALUE=fault counts a state or a cause as one"
                            : "Is it the right file?";
  }
  // If most rows are bad, their problems explain why no outage is left.
  if (std::ssize(rows_with(Remark::bad)) * 2 > rows()) problems_.throw_if_any();
  refuse(files_.front(), "", message);
}

std::vector<RowNote> RowBook::notes() const {
  std::vector<RowNote> notes;
  std::vector<bool> is_settled = is_kept_;
  std::vector<bool> is_left_out(places_.size());
  for (std::size_t index = 0; index < remarked_.size(); ++index) {
    const bool leaves_out = static_cast<Remark>(index) <= Remark::outside;
    const std::vector<bool>& passed_over = leaves_out ? is_settled : is_left_out;
    std::vector<RowId> rows = remarked_.at(index);
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    std::erase_if(rows, [&](RowId row) { return passed_over[static_cast<int>(row)]; });
    if (rows.empty()) continue;
    for (const RowId row : rows) {
      if (leaves_out) is_settled[static_cast<int>(row)] = is_left_out[static_cast<int>(row)] = true;
    }
    const RemarkWords& words = remark_words.at(index);
    notes.push_back({words.reason, leaves_out, std::ssize(rows),
                     fmt::format("{}: {}.", words.sentence, describe(rows))});
  }
  return notes;
}

// "5 rows (lines 2, 3, 8, ...)", or with the files' names if there are several.
std::string RowBook::describe(const std::vector<RowId>& rows) const {
  constexpr std::size_t most_shown = 3;
  std::vector<std::string> shown;
  for (std::size_t index = 0; index < std::min(rows.size(), most_shown); ++index) {
    const Origin origin = origin_of(rows[index]);
    shown.push_back(files_.size() > 1 ? origin.describe_briefly() : std::to_string(origin.line));
  }
  if (rows.size() > most_shown) shown.emplace_back("...");
  const char* const lines = files_.size() > 1 ? "" : rows.size() == 1 ? "line " : "lines ";
  return fmt::format("{} ({}{})", counted(std::ssize(rows), "row"), lines, join(shown, ", "));
}

}  // namespace racksim

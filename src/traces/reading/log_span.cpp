#include "traces/reading/log_span.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/quantity.hpp"

namespace racksim {
namespace {

using Times = std::vector<Duration>;

// Fewer tell too little of how often the log has a row.
constexpr std::size_t fewest_starts = 4;

// Rows of one instant, such as those of a rack, count once.
Times distinct_starts(const std::vector<TimedRow>& rows) {
  Times starts;
  starts.reserve(rows.size());
  for (const TimedRow& row : rows) starts.push_back(row.start);
  std::ranges::sort(starts);
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  return starts;
}

// The starts that are not cut off from the bulk by a gap of most of a year, and of several times
// the bulk's own span. A mistyped year makes such a gap.
LogSpan near_starts(const Times& starts) {
  if (starts.size() <= fewest_starts) return {starts.front(), starts.back()};
  std::size_t first = std::max<std::size_t>(1, starts.size() / 20);
  std::size_t last = starts.size() - 1 - first;
  const Duration longest_gap =
      std::max<Duration>(3 * (starts[last] - starts[first]), std::chrono::days{300});
  while (first > 0 && starts[first] - starts[first - 1] <= longest_gap) --first;
  while (last + 1 < starts.size() && starts[last + 1] - starts[last] <= longest_gap) ++last;
  return {starts[first], starts[last]};
}

void leave_out_far_off(TimedLog& log, RowBook& book) {
  const LogSpan near = near_starts(distinct_starts(log.rows));
  std::erase_if(log.rows, [&](const TimedRow& row) {
    const bool is_far_off =
        (!log.from && !row.open && row.end < near.from) || (!log.to && row.start > near.to);
    if (is_far_off) book.remark(row.id, Remark::far_off);
    return is_far_off;
  });
  for (TimedRow& row : log.rows) {
    if (row.end - near.to < std::chrono::years{10}) continue;
    book.remark(row.id, Remark::marked_open);
    row.open = true;
    row.end = row.start;
  }
}

// The longest that the log could go by chance without a row that starts, or one that ends. Seven
// mean gaps come once in a thousand times.
Duration longest_quiet(std::span<const Duration> starts, const std::vector<TimedRow>& rows) {
  if (starts.size() < fewest_starts) return forever;
  Duration quiet = 7 * ((starts.back() - starts.front()) / (std::ssize(starts) - 1));
  for (std::size_t index = 1; index < starts.size(); ++index)
    quiet = std::max(quiet, starts[index] - starts[index - 1]);
  Times lengths;
  for (const TimedRow& row : rows) {
    if (!row.open && row.start >= starts.front()) lengths.push_back(row.end - row.start);
  }
  if (lengths.empty()) return forever;
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::nth_element(lengths.begin(), median, lengths.end());
  return std::max(quiet, 2 * *median);
}

// An export has each outage that reaches into its window, and none that ended before. So a start
// long before the first end is older than the log, and an end long after the last start is later.
LogSpan covered_by(const std::vector<TimedRow>& rows) {
  const Times starts = distinct_starts(rows);
  Duration first_end = starts.back();
  for (const TimedRow& row : rows) {
    if (!row.open) first_end = std::min(first_end, row.end);
  }
  const auto last_before = std::ranges::upper_bound(starts, first_end) - 1;
  const Duration quiet = longest_quiet({last_before, starts.end()}, rows);
  const auto first = std::ranges::lower_bound(starts, first_end - quiet);
  LogSpan span{std::min(first == starts.end() ? first_end : *first, first_end), starts.back()};
  for (const TimedRow& row : rows) {
    if (row.end - starts.back() <= quiet) span.to = std::max(span.to, row.end);
  }
  return span;
}

// A long quiet that parts two files, or a few rows from the rest, may be no part of the log.
void refuse_if_coverage_is_unclear(const TimedLog& log, const LogSpan& span, const RowBook& book) {
  constexpr double telling_rows = 20;
  Times starts = distinct_starts(log.rows);
  std::erase_if(starts, [&](Duration start) { return start < span.from || start > span.to; });
  if (starts.size() <= fewest_starts) return;
  std::size_t after = 1;
  for (std::size_t index = 2; index < starts.size(); ++index) {
    if (starts[index] - starts[index - 1] > starts[after] - starts[after - 1]) after = index;
  }
  const double quiet = to_seconds(starts[after] - starts[after - 1]);
  const double rest = to_seconds(starts.back() - starts.front()) - quiet;
  if (quiet < rest / 4 || quiet * static_cast<double>(starts.size()) < telling_rows * rest) return;

  const bool few_are_early = 2 * after < starts.size();
  const bool parts_a_few = std::min(after, starts.size() - after) <= 1 + starts.size() / 20;
  std::array<std::set<const void*>, 2> files;
  for (const TimedRow& row : log.rows)
    files.at(row.start < starts[after] ? 0 : 1).insert(book.origin_of(row.id).source.get());
  const bool parts_files =
      std::ranges::none_of(files[0], [&](const void* file) { return files[1].contains(file); });
  const bool is_settled =
      parts_files ? log.from && log.to : (few_are_early ? log.from : log.to).has_value();
  if ((!parts_a_few && !parts_files) || is_settled) return;
  const Duration named = starts[few_are_early ? after - 1 : after];
  refuse(book.origin_of(std::ranges::find(log.rows, named, &TimedRow::start)->id), "",
         fmt::format("no row starts in the {} {} this one, which is far too long for chance. If a "
                     "file is missing, add it. Otherwise say what time the log covers, with --from "
                     "and --to",
                     round_quantity(quiet, Dimension::time), few_are_early ? "after" : "before"));
}

}  // namespace

LogSpan settle_span(TimedLog& log, RowBook& book) {
  leave_out_far_off(log, book);
  LogSpan span = covered_by(log.rows);
  if (const Times starts = distinct_starts(log.rows);
      log.ends_with_its_watch && starts.size() >= fewest_starts &&
      span.to - starts.back() > 3 * ((starts.back() - starts.front()) / (std::ssize(starts) - 1)))
    span.to = starts.back();
  // Numbers that begin near 0 count from the start of the watch. Others have some other origin.
  if (!log.is_dated && span.from > no_time && span.from <= span.to / 10) span.from = no_time;
  span = {log.from.value_or(span.from), log.to.value_or(span.to)};
  if (span.to <= span.from) {
    refuse({book.origin_of(log.rows.front().id).source}, "",
           log.to && !log.from ? "the log begins after --to. Give a later one"
                               : "the log covers no time. Give a --from that is earlier than --to");
  }
  refuse_if_coverage_is_unclear(log, span, book);
  return span;
}

}  // namespace racksim

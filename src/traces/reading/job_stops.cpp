#include "traces/reading/job_stops.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace racksim {
namespace {

using namespace std::chrono_literals;

bool tells_only_days(const std::vector<TimedRow*>& stops) {
  std::vector<Duration> starts(stops.size());
  std::ranges::transform(stops, starts.begin(), &TimedRow::start);
  return are_only_days(starts);
}

// The stops of one day are taken to follow each other, and the history to cover all of its last
// day.
void lay_out_days(const std::vector<TimedRow*>& stops, TimedLog& log) {
  const Duration last_day = stops.back()->start;
  if (std::ranges::adjacent_find(stops, {}, &TimedRow::start) == stops.end()) return;
  Duration free_from = stops.front()->start;
  for (TimedRow* stop : stops) {
    const Duration delay = std::max(free_from - stop->start, no_time);
    stop->start += delay;
    stop->end += delay;
    free_from = stop->end + 1min;
  }
  if (!log.to) log.to = std::max<Duration>(last_day + 24h, free_from);
}

void refuse_if_most_overlap(const std::vector<TimedRow*>& stops, const RowBook& book) {
  std::int64_t overlapping = 0;
  const TimedRow* longest = stops.front();
  for (const TimedRow* stop : stops) {
    // Rows of one instant are the hosts of one fault.
    if (stop->start > longest->start && stop->start < longest->end) ++overlapping;
    if (stop->end > longest->end) longest = stop;
  }
  if (2 * overlapping < std::ssize(stops)) return;
  refuse(book.origin_of(longest->id), "",
         fmt::format("{} of the {} begin while the job is already stopped. Check the ends, or the "
                     "unit of the time lost",
                     with_commas(overlapping), counted(std::ssize(stops), "row")));
}

}  // namespace

void settle_job_stops(TimedLog& log, RowBook& book) {
  std::vector<TimedRow*> stops;
  for (TimedRow& row : log.rows) {
    if (row.kind == RowKind::fault && !row.ends_at_up_row && !row.lacks_end) stops.push_back(&row);
  }
  if (stops.empty()) return;
  std::ranges::stable_sort(stops, {}, &TimedRow::start);
  const Duration last_start = stops.back()->start;
  std::erase_if(stops, [&](TimedRow* stop) {
    if (!stop->open || stop->start == last_start) return false;
    book.reject(
        stop->id,
        "this stop has no end, though the job stopped again later. Give its end or its length");
    stop->kind = RowKind::false_alarm;
    return true;
  });
  book.refuse_if_any_is_bad();
  if (log.is_dated && tells_only_days(stops)) lay_out_days(stops, log);
  refuse_if_most_overlap(stops, book);
}

}  // namespace racksim

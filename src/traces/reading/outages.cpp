#include "traces/reading/outages.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "traces/reading/log_span.hpp"
#include "traces/reading/merging.hpp"

namespace racksim {
namespace {

using Rows = std::vector<TimedRow>;

constexpr std::size_t most_causes = 20;

bool in_natural_order(const std::string& left, const std::string& right) {
  return strverscmp(left.c_str(), right.c_str()) < 0;
}

// Returns the distinct names that rows use, in order, and points the rows into that list.
template <typename Less>
std::vector<std::string> renumber(Rows& rows, int TimedRow::*field, std::vector<std::string> names,
                                  Less less) {
  std::vector<int> numbers(names.size(), -1);
  std::vector<int> used;
  for (const TimedRow& row : rows) {
    if (std::exchange(numbers[row.*field], 0) < 0) used.push_back(row.*field);
  }
  std::sort(used.begin(), used.end(),
            [&](int left, int right) { return less(names[left], names[right]); });
  std::vector<std::string> sorted;
  for (const int old : used) {
    if (sorted.empty() || sorted.back() != names[old]) sorted.push_back(std::move(names[old]));
    numbers[old] = static_cast<int>(sorted.size()) - 1;
  }
  for (TimedRow& row : rows) row.*field = numbers[row.*field];
  return sorted;
}

// Maintenance of one cause is planned if most of its rows start together with another.
void settle_maintenance(Rows& rows, RowBook& book) {
  std::map<int, std::vector<Duration>> starts_by_cause;
  for (const TimedRow& row : rows) {
    if (row.kind == RowKind::maintenance) starts_by_cause[row.cause].push_back(row.start);
  }
  std::set<int> planned;
  for (auto& [cause, starts] : starts_by_cause) {
    std::ranges::sort(starts);
    std::size_t together = 0;
    for (std::size_t index = 1; index < starts.size(); ++index)
      together += starts[index] - starts[index - 1] <= std::chrono::minutes{1} ? 1 : 0;
    if (2 * together >= starts.size()) planned.insert(cause);
  }
  for (TimedRow& row : rows) {
    if (row.kind != RowKind::maintenance) continue;
    row.kind = planned.contains(row.cause) ? RowKind::planned : RowKind::fault;
    if (row.kind == RowKind::planned) book.remark(row.id, Remark::planned);
  }
}

// A table with a row for each state of a host is not one of outages alone, and a state that racksim
// does not know could then be either.
void refuse_if_states_are_unclear(const LogContents& contents, std::size_t rows) {
  const RowBook& book = contents.book;
  const bool follow_each_other = 3 * book.rows_with(Remark::merged).size() > rows;
  if (!book.rows_with(Remark::up).empty() || follow_each_other)
    contents.kinds.refuse_unknown_states(book);
}

bool is_outside(const TimedRow& row, const LogSpan& span) {
  return row.start > span.to || (row.start < span.from && !row.open && row.end <= span.from);
}

Duration end_within(const TimedRow& row, const LogSpan& span) {
  return row.open ? span.to : std::min(row.end, span.to);
}

// Takes the planned rows out. Those that overlap in time make one stop.
std::vector<LoggedStop> take_planned_stops(Rows& rows, const LogSpan& span,
                                           const std::vector<std::string>& causes) {
  const auto planned = std::ranges::stable_partition(
      rows, [](const TimedRow& row) { return row.kind != RowKind::planned; });
  std::ranges::sort(planned, {},
                    [](const TimedRow& row) { return std::pair(row.start, row.cause); });
  std::vector<LoggedStop> stops;
  std::set<int> hosts;
  for (const TimedRow& row : planned) {
    if (is_outside(row, span)) continue;
    const Duration start = std::max(row.start, span.from) - span.from;
    const Duration end = end_within(row, span) - span.from;
    if (stops.empty() || start > stops.back().start + stops.back().length) {
      stops.push_back({.start = start, .cause = causes[row.cause]});
      hosts.clear();
    }
    hosts.insert(row.host);
    LoggedStop& stop = stops.back();
    stop.length = std::max(stop.length, end - stop.start);
    stop.hosts = static_cast<int>(hosts.size());
    stop.host_hours += to_hours(end - start);
  }
  rows.erase(planned.begin(), planned.end());
  return stops;
}

void cut_to_span(Rows& rows, const LogSpan& span, RowBook& book) {
  std::erase_if(rows, [&](const TimedRow& row) {
    if (is_outside(row, span)) {
      book.remark(row.id, Remark::outside);
      return true;
    }
    book.keep(row.id);
    if (row.start < span.from) book.remark(row.id, Remark::began_earlier);
    if (!row.lacks_end && (row.open || row.end > span.to)) book.remark(row.id, Remark::open);
    return false;
  });
}

// `causes` is sorted, so ties go by name.
void pool_rare_causes(const Rows& rows, std::vector<std::string>& causes, RowBook& book) {
  std::vector<int> counts(causes.size());
  for (const TimedRow& row : rows) ++counts[row.cause];
  std::vector<int> ranked(causes.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::erase_if(ranked, [&](int cause) { return counts[cause] == 0 || causes[cause] == "other"; });
  if (ranked.size() <= most_causes) return;
  std::stable_sort(ranked.begin(), ranked.end(),
                   [&](int left, int right) { return counts[left] > counts[right]; });
  std::vector<bool> rare(causes.size());
  for (std::size_t rank = most_causes; rank < ranked.size(); ++rank) {
    rare[ranked[rank]] = true;
    causes[ranked[rank]] = "other";
  }
  for (const TimedRow& row : rows) {
    if (rare[row.cause]) book.remark(row.id, Remark::other_cause);
  }
}

std::vector<LoggedOutage> outages_in(const Rows& rows, const LogSpan& span) {
  std::vector<LoggedOutage> outages;
  outages.reserve(rows.size());
  for (const TimedRow& row : rows) {
    const Duration start = std::max(row.start, span.from);
    outages.push_back({row.host, row.cause, start - span.from, end_within(row, span) - start,
                       row.open || row.end > span.to, row.start < span.from});
  }
  std::ranges::sort(
      outages, {}, [](const LoggedOutage& outage) { return std::pair(outage.start, outage.host); });
  return outages;
}

}  // namespace

OutageLog assemble_outages(TimedLog timed, LogContents& contents) {
  RowBook& book = contents.book;
  Rows& rows = timed.rows;
  if (rows.empty()) book.refuse_log_without_outages();
  const LogSpan span = settle_span(timed, book);
  std::erase_if(rows, [](const TimedRow& row) { return row.kind == RowKind::filtered; });

  // Causes break ties from here on, so their numbers must not depend on the order of the rows.
  auto causes = renumber(rows, &TimedRow::cause, contents.causes.all(), std::less{});
  auto hosts = renumber(rows, &TimedRow::host, contents.hosts.all(), in_natural_order);
  settle_maintenance(rows, book);
  const std::size_t unmerged = rows.size();
  merge_rows(rows, timed.repair.value_or(no_time), book);
  refuse_if_states_are_unclear(contents, unmerged);

  OutageLog log{.span = span.to - span.from,
                .planned_stops = take_planned_stops(rows, span, causes)};
  cut_to_span(rows, span, book);
  if (std::ranges::none_of(rows, [&](const TimedRow& row) { return row.start >= span.from; }))
    book.refuse_log_without_outages();
  if (std::ranges::all_of(rows, &TimedRow::lacks_end)) log.given_repair = timed.repair;
  pool_rare_causes(rows, causes, book);
  log.causes = renumber(rows, &TimedRow::cause, std::move(causes), std::less{});
  log.hosts = renumber(rows, &TimedRow::host, std::move(hosts), in_natural_order);
  log.outages = outages_in(rows, span);
  log.reading = {.rows = book.rows(), .notes = book.notes()};
  if (timed.is_dated) {
    log.reading.from = contents.zone.spell(to_seconds(span.from));
    log.reading.to = contents.zone.spell(to_seconds(span.to));
  }
  return log;
}

}  // namespace racksim

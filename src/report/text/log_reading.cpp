// What was read from a log, so that a misreading shows at a glance.
#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/log_report.hpp"

namespace racksim {
namespace {

std::string spelled_length(Duration length) {
  return round_quantity(to_seconds(length), Dimension::time);
}

std::string first_and_last_hosts(const std::vector<std::string>& hosts) {
  constexpr std::size_t longest_name = 30;
  std::vector<std::string> shown;
  for (std::size_t index = 0; index < hosts.size(); ++index) {
    if (index == 3 && hosts.size() > 5) {
      shown.emplace_back("...");
      index = hosts.size() - 1;
    }
    shown.push_back(shortened(hosts[index], longest_name));
  }
  return fmt::format("{} with outages: {}", with_commas(std::ssize(hosts)), join(shown, ", "));
}

std::string commonest_causes(const OutageLog& log) {
  constexpr std::size_t most_shown = 5;
  constexpr std::size_t longest_name = 40;
  const auto causes = causes_by_count(log);
  std::vector<std::string> shown;
  for (const auto& [name, count] : causes) {
    if (shown.size() == most_shown) break;
    shown.push_back(fmt::format("{} ({})", shortened(name, longest_name), with_commas(count)));
  }
  if (causes.size() > most_shown)
    shown.push_back(fmt::format("and {} more", causes.size() - most_shown));
  return join(shown, ", ");
}

std::string describe_stops(const OutageLog& log) {
  const std::vector<LoggedStop>& stops = log.planned_stops;
  const LoggedStop largest = std::ranges::max(stops, {}, &LoggedStop::host_hours);
  double host_hours = 0;
  for (const LoggedStop& stop : stops) host_hours += stop.host_hours;
  const bool has_hosts = !log.reading.is_of_a_job;
  return fmt::format(
      "{} of {} {} in all, {}{}for {} ({}). The model has none: add them under `maintenance`",
      counted(std::ssize(stops), "planned stop"), readable(host_hours),
      has_hosts ? "host-hours" : "hours", stops.size() > 1 ? "the largest " : "",
      has_hosts ? "with " + counted(largest.hosts, "host") + " " : "",
      spelled_length(largest.length), shortened(largest.cause, 40));
}

}  // namespace

std::vector<std::pair<std::string, std::int64_t>> causes_by_count(const OutageLog& log) {
  std::vector<std::pair<std::string, std::int64_t>> causes;
  causes.reserve(log.causes.size());
  for (const std::string& name : log.causes) causes.emplace_back(name, 0);
  for (const LoggedOutage& outage : log.outages) ++causes[outage.cause].second;
  std::ranges::stable_sort(causes, std::greater{}, [](const auto& cause) { return cause.second; });
  return causes;
}

std::string describe_log(const OutageLog& log, const LoggedFleet& fleet) {
  return fmt::format("{} on {} of {} in {} ({})", counted(std::ssize(log.outages), "outage"),
                     with_commas(std::ssize(log.hosts)), counted(fleet.hosts, "host"),
                     spelled_length(log.span), log.reading.form);
}

Rows reading_rows(const OutageLog& log) {
  const LogReading& read = log.reading;
  Rows rows{{"rows",
             fmt::format("{} read: {} kept, {} left out", with_commas(read.rows),
                         with_commas(read.rows_kept()), with_commas(read.rows - read.rows_kept()))},
            {"span", spelled_length(log.span) +
                         (read.from.empty() ? "" : ", from " + read.from + " to " + read.to)},
            {"hosts", first_and_last_hosts(log.hosts)},
            {"causes", commonest_causes(log)}};
  if (!read.columns.empty()) rows.insert(rows.begin() + 1, {"columns", read.columns});
  if (!log.planned_stops.empty()) rows.push_back({"planned", describe_stops(log)});
  // A job's history reads as the log of one host.
  if (log.reading.is_of_a_job)
    std::erase_if(rows, [](const auto& row) { return row.front() == "hosts"; });
  return rows;
}

std::string reading_text(const OutageLog& log) {
  std::string text = "\nWhat was read\n";
  for (const auto& row : reading_rows(log)) {
    const std::string label = fmt::format("  {:9}", row.at(0));
    text += wrap(row.at(1), std::string(label.size(), ' ')).replace(0, label.size(), label);
  }
  for (const RowNote& note : log.reading.notes) text += wrap(note.text, "    ").replace(2, 1, "-");
  return text;
}

}  // namespace racksim

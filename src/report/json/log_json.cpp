#include <nlohmann/json.hpp>

#include <algorithm>

#include "report/log_report.hpp"

namespace racksim {

Json reading_json(const OutageLog& log) {
  const LogReading& read = log.reading;
  Json json{{"from", read.from.empty() ? Json() : Json(read.from)},
            {"to", read.to.empty() ? Json() : Json(read.to)},
            {"open_outages", std::ranges::count_if(log.outages, &LoggedOutage::open)},
            {"earlier_outages", std::ranges::count_if(log.outages, &LoggedOutage::began_earlier)},
            {"rows", read.rows},
            {"rows_kept", read.rows_kept()},
            {"rows_left_out", Json::object()},
            {"causes", Json::object()},
            {"planned_stops", Json::array()}};
  for (const RowNote& note : read.notes) {
    if (note.left_out) json["rows_left_out"][note.reason] = note.rows;
  }
  for (const auto& [name, count] : causes_by_count(log)) json["causes"][name] = count;
  for (const LoggedStop& stop : log.planned_stops) {
    json["planned_stops"].push_back({{"start_hours", to_hours(stop.start)},
                                     {"length_hours", to_hours(stop.length)},
                                     {"hosts", stop.hosts},
                                     {"host_hours", stop.host_hours},
                                     {"cause", stop.cause}});
  }
  return json;
}

}  // namespace racksim

#include "traces/reading/json_log.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.hpp"
#include "io/line_counting_stream.hpp"

namespace racksim {
namespace {

using Json = nlohmann::json;

struct Event {
  int host = 0;
  int fault_type = 0;
  double time = 0;
  bool ends = false;
  int cause = 0;
  RowId row{};
  RowKind kind = RowKind::fault;

  auto key() const { return std::tie(host, fault_type, time, ends); }
};

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text_of(const Json& value) {
  if (value.is_string()) return std::string(trim(value.get_ref<const std::string&>()));
  return value.is_number() ? value.dump() : "";
}

// Only the parts that name a fault, since an end may carry more than its start.
std::string fault_name(const Json& fault) {
  if (!fault.is_object()) return text_of(fault);
  return fmt::format("{}/{}/{}", text_of(member(fault, "Level")), text_of(member(fault, "Class")),
                     text_of(member(fault, "Desc")));
}

// NaN unless it is a number, with or without quotes.
double number_in(const Json& value) {
  if (value.is_number()) return value.get<double>();
  const auto time = parse_timestamp(text_of(value));
  return time && time->kind == Timestamp::Kind::number ? time->readings[0] : NAN;
}

class EventReader {
 public:
  EventReader(std::string text, const Origin& file, LogContents& contents)
      : stream_(std::move(text)), file_(file), contents_(contents) {
    contents.filter.bind({"node_id", "Level", "Class", "Desc"}, file);
  }

  // Each event is dropped once it is read, since a whole document takes many times its size.
  std::vector<Event> read() {
    const auto on_part = [&](int depth, Json::parse_event_t part, const Json& value) {
      using Part = Json::parse_event_t;
      constexpr int deepest = 20;
      if (depth > deepest || (depth == 0 && part == Part::object_start)) {
        refuse({file_.source, stream_.line()}, "",
               "this JSON is not a list of events with node_id, event_time and event_type. "
               "Export the log as CSV");
      }
      if (depth != 1) return true;
      if (part == Part::object_start || part == Part::array_start) {
        event_line_ = stream_.line();
        return true;
      }
      if (part == Part::value) event_line_ = stream_.line();
      add(value);
      return false;
    };
    try {
      std::ignore = Json::parse(stream_, on_part);
    } catch (const Json::exception&) {
      contents_.book.stop({file_.source, stream_.line()},
                          "the JSON breaks off or is malformed here. Mend it or export again");
    }
    return std::move(events_);
  }

 private:
  void add(const Json& event) {
    const std::string host = text_of(member(event, "node_id"));
    const std::string type = text_of(member(event, "event_type"));
    const double time = number_in(member(event, "event_time"));
    const Json& fault = member(event, "fault_type");
    const std::string cause = text_of(fault.is_object() ? member(fault, "Class") : fault);
    RowBook& book = contents_.book;
    const RowId row = book.add_row(event_line_);
    const bool is_filtered =
        contents_.filter.first_failing_column(
            {host, text_of(member(fault, "Level")), cause, text_of(member(fault, "Desc"))}) >= 0;
    if (host.empty()) {
      book.reject(row, "this event has no node_id. Add one or remove the event");
    } else if (std::isnan(time)) {
      book.reject(row, "this event needs an event_time that is a number, as in 3.5");
    } else if (type != "fault_start" && type != "fault_end") {
      book.reject(row, fmt::format("the event_type is {}. Write fault_start or fault_end, or "
                                   "remove the event",
                                   quote(type)));
    } else {
      const RowKind kind = is_filtered ? RowKind::filtered : contents_.kinds.of("", cause);
      if (const auto remark = remark_for(kind)) book.remark(row, *remark);
      events_.push_back({contents_.hosts.number_of("", host),
                         fault_types_.number_of(fault_name(fault)), time, type == "fault_end",
                         contents_.cause_number(cause), row, kind});
    }
  }

  LineCountingStream stream_;
  Origin file_;
  LogContents& contents_;
  Names fault_types_;
  std::vector<Event> events_;
  int event_line_ = 1;
};

// An end closes the oldest open start of the same node and fault type.
void pair_events(std::vector<Event> events, RawLog& log, RowBook& book) {
  std::stable_sort(events.begin(), events.end(),
                   [](const Event& left, const Event& right) { return left.key() < right.key(); });
  std::size_t oldest_open = 0;
  const Event* previous = nullptr;
  for (const Event& event : events) {
    if (previous == nullptr || previous->host != event.host ||
        previous->fault_type != event.fault_type) {
      oldest_open = log.rows.size();
    }
    const Timestamp time = Timestamp::certain(Timestamp::Kind::number, event.time);
    if (previous != nullptr && previous->key() == event.key()) {
      book.remark(event.row, Remark::duplicate);
    } else if (!event.ends) {
      log.rows.push_back({event.row, event.host, event.cause, event.kind, time, {}});
    } else if (oldest_open < log.rows.size()) {
      log.rows[oldest_open++].end = time;
    } else {
      book.remark(event.row, Remark::lone_end);
    }
    previous = &event;
  }
}

}  // namespace

void read_json_log(std::string text, RawLog& log, LogContents& contents) {
  log.form = "InfiniteHBD JSON";
  log.time_unit = 86400;
  std::vector<Event> events = EventReader(std::move(text), log.origin, contents).read();
  pair_events(std::move(events), log, contents.book);
}

}  // namespace racksim

// The keys under `faults.trace`.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>

#include "base/text.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

constexpr const char* outage_form =
    "a line for each outage: HOST START LENGTH [CAUSE], with times in seconds";

template <class Number>
bool take_number(std::string_view& line, Number& value) {
  const auto [past, error] = std::from_chars(line.data(), line.data() + line.size(), value);
  line.remove_prefix(past - line.data());
  const bool ends = line.empty() || line.front() == ' ' || line.front() == '\t';
  line = trim(line);
  return error == std::errc{} && ends && value >= 0 && value < 2e9;
}

std::optional<Outage> parse_outage(std::string_view line) {
  Outage outage;
  double start = 0;
  double length = 0;
  if (!take_number(line, outage.host) || !take_number(line, start) || !take_number(line, length) ||
      (!line.empty() && !take_number(line, outage.cause)) || !line.empty()) {
    return std::nullopt;
  }
  outage.start = from_seconds(start);
  outage.length = from_seconds(length);
  return outage;
}

// One block of text, since a million outages would be too many as YAML values.
Type<std::vector<Outage>> outage_lines() {
  Shape shape;
  shape.accepts = outage_form;
  shape.read = [](const Node& node, void* target, const Reading& reading) {
    if (!node.is_scalar())
      return mismatch(node, std::string("text after `|`, with ") + outage_form, reading);
    auto& outages = *static_cast<std::vector<Outage>*>(target);
    Node line_node = Node::of(Node::Kind::text, "", node.origin);
    for (std::string_view rest = node.text; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
      ++line_node.origin.line;
      const std::string_view content = trim(line.substr(0, line.find('#')));
      if (const auto outage = parse_outage(content)) {
        outages.push_back(*outage);
      } else if (!content.empty()) {
        line_node.text = content;
        mismatch(line_node, outage_form, reading);
      }
    }
    std::stable_sort(outages.begin(), outages.end(), [](const Outage& left, const Outage& right) {
      return left.start < right.start;
    });
    return Node::of(Node::Kind::text, spell_outages(outages));
  };
  return {std::move(shape)};
}

Trace consistent_trace(Trace trace, const Node& node, const Reading& reading) {
  const auto complain = [&](const std::string& key, const std::string& message) {
    reading.below(key).complain(nearest_node(node, key), message);
  };
  if (trace.causes.empty()) trace.causes = {"trace"};
  if (trace.block > trace.span) complain("block", "it is longer than `span`. Shorten it");
  if (trace.offset >= trace.span) complain("offset", "it is not within `span`. Shorten it");
  for (const Outage& outage : trace.outages) {
    if (outage.host < trace.hosts && outage.start <= trace.span &&
        outage.cause < std::ssize(trace.causes))
      continue;
    complain("outages", fmt::format("found {}; expected a host from 0 to {}, a start within `span` "
                                    "and a cause from 0 to {}",
                                    quote(trim(spell_outages({outage}))), trace.hosts - 1,
                                    trace.causes.size() - 1));
  }
  if (trace.scale) {
    const auto speed_up = [&](Duration& time) { time = scaled(time, 1 / *trace.scale); };
    speed_up(trace.span);
    if (trace.block) speed_up(*trace.block);
    if (trace.offset) speed_up(*trace.offset);
    for (Outage& outage : trace.outages) speed_up(outage.start);
  }
  if (trace.repair_scale) {
    for (Outage& outage : trace.outages) outage.length = scaled(outage.length, *trace.repair_scale);
  }
  return trace;
}

}  // namespace

std::string spell_outages(const std::vector<Outage>& outages) {
  std::string text;
  for (const Outage& outage : outages) {
    text +=
        fmt::format("{} {} {}", outage.host, to_seconds(outage.start), to_seconds(outage.length));
    text += outage.cause == 0 ? "\n" : fmt::format(" {}\n", outage.cause);
  }
  return text;
}

Type<Trace> trace_keys() {
  Record<Trace> record;
  record
      .key("hosts", &Trace::hosts, type::count(1, most_gpus),
           "The number of hosts in the fleet that the log covers, including those that never "
           "failed.")
      .required();
  record
      .key("gpus_per_host", &Trace::gpus_per_host, type::count(1, 1024),
           "The number of GPUs in each host of the logged fleet. The simulated fleet gets as many "
           "faults for each GPU as the logged one had.")
      .required();
  record
      .key("span", &Trace::span, type::duration("1s", "60y"),
           "The length of time that the log covers.")
      .required();
  record
      .key("block", &Trace::block, type::duration("1min"),
           "The length of the stretches that are played from random points of the log. Giving it "
           "resamples the log in place of replaying it.")
      .otherwise("the log is replayed");
  record
      .key("offset", &Trace::offset, type::duration(),
           "The point in the log at which a replay starts.")
      .otherwise("`0s`");
  record
      .key("repeat", &Trace::repeat, type::flag(),
           "Whether a replay starts over each time that the log ends. If so, the log also plays "
           "during the warm-up.")
      .otherwise("`true`");
  record.alternatives({"block", "offset"});
  record.alternatives({"block", "repeat"});
  record
      .key(
          "scale", &Trace::scale, type::number("0.0001", "10000"),
          "A factor on the rate of the log's outages. The log plays so many times as fast, and its "
          "outages keep their lengths. Each resampled block then falls on other hosts, and an "
          "outage whose host is down falls on a neighbour.")
      .otherwise("1")
      .labelled("Factor on the logged rate");
  record
      .key("repair_scale", &Trace::repair_scale, type::number("0.0001", "10000"),
           "A factor on the length of each of the log's outages.")
      .otherwise("1")
      .labelled("Factor on the logged repair times");
  record
      .key("tiles", &Trace::tiles, type::choice<Trace::Tiles>({"together", "apart"}),
           "Whether the copies of the log that cover a larger fleet have their bad weeks "
           "`together` or `apart`.")
      .by_default("together", "assumed: the safe side for spares");
  record
      .key("shuffle", &Trace::shuffle, type::flag(),
           "Whether the log's hosts are mapped onto the simulated fleet at random, and not in "
           "order.")
      .by_default("true", assumed);
  record
      .key("causes", &Trace::causes, type::list(type::text(), 256),
           "The names of the log's causes. Each outage refers to one by its position, counted from "
           "0.")
      .otherwise("one, named `trace`");
  record
      .key("outages", &Trace::outages, outage_lines(),
           "The outages of the log, which `racksim fit` writes.")
      .required();
  return type::converted<Trace>(record.type(), consistent_trace);
}

}  // namespace racksim

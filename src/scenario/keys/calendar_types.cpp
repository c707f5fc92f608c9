// Dates, and moments that may be dates.
#include "base/date.hpp"
#include "base/quantity.hpp"
#include "scenario/schema/types.hpp"

namespace racksim {
namespace {

constexpr const char* date_form = "a date, as in 2026-03-31";

bool looks_like_date(const Node& node) {
  return node.text.find_first_of("-/", 1) != std::string::npos &&
         node.text.find_first_not_of("0123456789-/ ") == std::string::npos;
}

Node read_date(const Node& node, Moment& moment, const Reading& reading) {
  constexpr std::chrono::sys_days first_day{std::chrono::year{1970} / 1 / 1};
  constexpr std::chrono::sys_days last_day{std::chrono::year{2200} / 12 / 31};
  const std::optional<Duration> date = parse_utc(iso_date, node.text);
  if (!date || *date < first_day.time_since_epoch() || *date > last_day.time_since_epoch())
    return mismatch(node, date_form, reading);
  moment = {true, *date};
  return Node::of(Node::Kind::text, spell_utc(iso_date, *date));
}

}  // namespace

Type<Moment> type::date() {
  Shape shape;
  shape.accepts = date_form;
  shape.read = [](const Node& node, void* target, const Reading& reading) {
    return read_date(node, *static_cast<Moment*>(target), reading);
  };
  return {std::move(shape)};
}

Type<Moment> type::moment() {
  Shape shape;
  shape.dimension = Dimension::time;
  shape.accepts = std::string("a duration from the start, or ") + date_form;
  shape.read = [length = duration().shape.read, accepts = shape.accepts](
                   const Node& node, void* target, const Reading& reading) {
    Moment& moment = *static_cast<Moment*>(target);
    if (looks_like_date(node)) return read_date(node, moment, reading);
    try {
      parse_duration(node.text);
    } catch (const BadQuantity& error) {
      // It may have been meant as either.
      return mismatch(node, accepts, reading, node.is_scalar() ? error.what() : "");
    }
    return length(node, &moment.offset, reading);
  };
  return {std::move(shape)};
}

}  // namespace racksim

// The keys under `expect`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/keys/keys.hpp"
#include "scenario/statistic.hpp"

namespace racksim {
namespace {

// Any figure can be written as a share, and is kept as a number.
Type<double> figure(const std::string& least) {
  Type<double> type = type::share(least, "1e300");
  type.shape.accepts = least == "0" ? "a number or a share, from 0" : "a number or a share";
  type.shape.read = [share = type.shape.read, accepts = type.shape.accepts](
                        const Node& node, void* target, const Reading& reading) {
    Problems found;
    share(node, target, {found, ""});
    if (found.count() > 0) return mismatch(node, accepts, reading);
    const double value = *static_cast<double*>(target);
    return Node::of(Node::Kind::number, fmt::format("{}", value));
  };
  return type;
}

Expectation consistent(const Expectation& given, const Node& node, const Reading& reading) {
  if (!given.value && (given.abs || given.rel)) {
    reading.complain(node, "a tolerance needs a value. Add `value`");
  } else if (!given.min && !given.max && !given.value) {
    reading.complain(node, "it expects nothing. Give min, max or value");
  } else if (given.min && given.max && *given.min > *given.max) {
    reading.complain(node, "min is above max, so nothing could pass. Swap them");
  }
  return given;
}

// A plain 5 where 5% was meant would make a check that can never fail.
void check_at_most_whole(const Node& value, const Reading& reading) {
  try {
    if (!value.is_scalar() || parse_quantity(value.text, Dimension::share) <= 1) return;
  } catch (const BadQuantity&) {
    return;  // Reading it reports that.
  }
  double unused = 0;
  type::share().shape.read(value, &unused, reading);
}

Type<Expectation> entry_keys() {
  Record<Expectation> record;
  record.key("min", &Expectation::min, figure("-1e300"),
             "The lowest value of the figure that passes `racksim check`.");
  record.key("max", &Expectation::max, figure("-1e300"),
             "The highest value of the figure that passes `racksim check`.");
  record.key("value", &Expectation::value, figure("-1e300"),
             "The value that the figure has to have. It has to match exactly, unless `abs` or "
             "`rel` gives a tolerance.");
  record.key("abs", &Expectation::abs, figure("0"),
             "How far the figure may lie from the expected `value`, in the figure's own unit.");
  record.key("rel", &Expectation::rel, figure("0"),
             "How far the figure may lie from the expected `value`, as a share of that value.");
  record.alternatives({"abs", "rel"});

  Shape shape = type::converted<Expectation>(record.type(), consistent).shape;
  shape.replaces_with = "*";
  shape.shorthand = std::make_shared<const Shape>(figure("-1e300").shape);
  shape.read = [read = shape.read](const Node& node, void* target, const Reading& reading) {
    if (!node.is_scalar()) return read(node, target, reading);
    Node entry = Node::of(Node::Kind::map, "", node.origin);
    entry.set("value", node);
    return read(entry, target, reading);
  };
  return {std::move(shape)};
}

}  // namespace

// The names are those of figures, which check_expectations() knows.
Type<std::vector<Expectation>> expectation_keys() {
  Shape shape = type::named(entry_keys(), 1000).shape;
  shape.dotted_names = true;
  shape.name_pattern =
      fmt::format("^outlook[.]|^jobs[.][^.]+[.]|[.]p({})$", fmt::join(kept_percentiles, "|"));
  shape.read = [read = shape.read](const Node& node, void* target, const Reading& reading) {
    for (const Node& entry : node.children) {
      if (const Node* const tolerance = entry.find("rel"))
        check_at_most_whole(*tolerance, reading.below(entry.name).below("rel"));
    }
    return read(node, target, reading);
  };
  return {std::move(shape)};
}

}  // namespace racksim

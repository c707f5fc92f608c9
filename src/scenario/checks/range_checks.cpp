// The checks on `uncertain`, whose values are read by the keys that they are for.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/checks/checks.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

// What is wrong with the first part of the key that the scenario lacks. Only its last may be
// absent.
std::string doubt_about_path(const Node& document, const std::string& key) {
  const Shape* shape = &scenario_shape();
  const Node* section = &document;
  std::string path;
  for (const std::string& part : split(key, '.')) {
    if (section == nullptr || section->is_null())
      return fmt::format("this scenario has no `{}`. Give that, or remove the range",
                         printable(path));
    if (section->is_scalar())
      return fmt::format("`{}` is a single value here. Give the range to that key",
                         printable(path));
    std::vector<std::string> known = section->keys();
    if (!shape->element) {
      known.clear();
      for (const Key& each : shape->keys) known.push_back(each.name);
    }
    path += (path.empty() ? "" : ".") + part;
    const Node* const next = node_at(document, path);
    if (next == nullptr && section->is_list())
      return fmt::format("that list has no entry {}. They are numbered from 0", quote(part));
    if (next == nullptr && std::ranges::count(known, part) == 0)
      return fmt::format("unknown key {}; {}", quote(part), suggest(part, known));
    shape = shape->shape_of(part);
    section = next;
  }
  return "";
}

std::string doubt_about_key(const Node& document, const std::string& key) {
  const std::string first = split(key, '.').front();
  for (const char* name : {"version", "seed", "replications", "uncertain", "expect", "sweep"}) {
    if (first == name) return "this key is no input of the model. Remove the range";
  }
  if (std::string doubt = doubt_about_path(document, key); !doubt.empty()) return doubt;
  if (quantity_shape_of(key) != nullptr) return "";
  return "this key is no quantity, so it has no range. Name a time, a rate or another number, or "
         "try its choices with `racksim compare --vary`";
}

std::string doubt_about_stated(const Node* stated, const Shape& shape, const RangeValue& drawn) {
  if (stated != nullptr && stated->is_map()) {
    return drawn.is_factor ? ""
                           : "this key holds a distribution or a table. Give factors on it, as in "
                             "{low: 0.5x, high: 2x}, or name one of its parts, such as `mean`";
  }
  try {
    if (!drawn.is_factor ||
        (stated != nullptr && RangeValue::parse(stated->text, shape).amount > 0))
      return "";
  } catch (const BadQuantity&) {  // NOLINT(bugprone-empty-catch): one message serves for both.
  }
  return "a factor needs a stated value above 0. Give the range in the key's own unit";
}

std::string doubt_about_values(const UncertainInput& input, const Node& document) {
  if (input.values.empty() && (!input.low || !input.high))
    return "a range needs both `low` and `high`, or `values`";
  const Shape& shape = *quantity_shape_of(input.name);
  std::vector<RangeValue> values;
  for (const std::string& text :
       input.values.empty() ? std::vector{input.low.value(), input.high.value()} : input.values) {
    try {
      if (!values.emplace_back(RangeValue::parse(text, shape)).is_like(values.front()))
        return "its values are of different kinds. Write all as factors, or all in one kind of "
               "unit";
    } catch (const BadQuantity& error) {
      return fmt::format("found {}; expected {}, or a factor such as 2x{}{}", quote(text),
                         shape.accepts, *error.what() == '\0' ? "" : ": ", error.what());
    }
  }
  if (input.values.empty() && values[0].amount > values[1].amount)
    return "low is above high. Swap them";
  if (input.values.empty() && input.spread != UncertainInput::Spread::uniform &&
      values[0].amount <= 0)
    return "a lognormal range lies above 0. Raise `low`, or add `distribution: uniform`";
  return doubt_about_stated(node_at(document, input.name), shape, values.front());
}

}  // namespace

void check_ranges(const Scenario& scenario, Problems& problems) {
  for (const UncertainInput& input : scenario.uncertain) {
    std::string doubt = doubt_about_key(scenario.document, input.name);
    if (doubt.empty()) doubt = doubt_about_values(input, scenario.document);
    for (const UncertainInput& other : scenario.uncertain) {
      if (doubt.empty() && input.name.starts_with(other.name + "."))
        doubt = fmt::format("`{}` has a range too, which covers this key. Set one to null",
                            printable(other.name));
    }
    if (!doubt.empty()) problems.add(scenario.origin_of(input), "uncertain." + input.name, doubt);
  }
}

}  // namespace racksim

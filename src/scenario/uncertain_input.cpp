#include "scenario/uncertain_input.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/random.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

const Shape* shape_of_key(const std::string& dotted_key) {
  const Shape* shape = &scenario_shape();
  for (const std::string& part : split(dotted_key, '.'))
    shape = shape == nullptr ? nullptr : shape->shape_of(part);
  return shape;
}

// A distribution or a table is scaled in each of its times.
void scale_value(Node& node, const Shape& shape, double factor) {
  for (Node& child : node.children) {
    const Shape& below = *shape.shape_of(child.name);
    if (below.dimension == Dimension::time || below.element) scale_value(child, below, factor);
  }
  if (!node.is_scalar()) return;
  RangeValue value = RangeValue::parse(node.text, shape.shorthand ? *shape.shorthand : shape);
  value.amount *= factor;
  node.text = value.spell();
}

}  // namespace

RangeValue RangeValue::parse(const std::string& text, const Shape& of_key) {
  if (text.ends_with('x')) {
    return {.amount = parse_quantity(text.substr(0, text.size() - 1), Dimension::number),
            .is_factor = true};
  }
  if (text.ends_with('%')) return {parse_quantity(text, Dimension::share), Dimension::share};
  const Dimension dimension = of_key.dimension.value();
  return {of_key.whole ? static_cast<double>(parse_count(text)) : parse_quantity(text, dimension),
          dimension, of_key.whole};
}

std::string RangeValue::spell(int digits) const {
  if (is_factor) return fmt::format("{:.{}g}x", amount, digits);
  if (dimension == Dimension::share) return fmt::format("{:.{}g}%", 100 * amount, digits);
  return is_whole ? fmt::format("{:.0f}", amount) : spell_value(amount, dimension, digits);
}

std::string RangeValue::spell_roughly() const {
  if (is_factor || dimension != Dimension::time || amount < 1) return spell(4);
  std::string text = round_quantity(amount, dimension);
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == ','; });
  return text;
}

std::vector<RangeValue> UncertainInput::draw(const std::vector<double>& uniforms) const {
  const Shape& shape = *quantity_shape_of(name);
  std::vector<RangeValue> given;
  for (const std::string& text : values.empty() ? std::vector{low.value(), high.value()} : values)
    given.push_back(RangeValue::parse(text, shape));
  std::vector<RangeValue> drawn(uniforms.size());
  std::ranges::transform(uniforms, drawn.begin(), [&](double uniform) {
    if (!values.empty()) return given[pick(uniform, static_cast<int>(given.size()))];
    RangeValue value = given.front();
    const double top = given.back().amount;
    if (spread != Spread::uniform) {
      value.amount *=
          std::pow(top / value.amount, (1 + normal_quantile(uniform) / normal_quantile(0.95)) / 2);
    } else if (value.is_whole) {
      value.amount += std::floor(uniform * (top - value.amount + 1));
    } else {
      value.amount = std::lerp(value.amount, top, uniform);
    }
    return value;
  });
  return drawn;
}

bool UncertainInput::leaves_out_value_in(const Node& document) const {
  const Node* const stated = node_at(document, name);
  if (!low || !high || stated == nullptr) return false;
  const Shape& shape = *quantity_shape_of(name);
  const RangeValue least = RangeValue::parse(*low, shape);
  try {
    const RangeValue value = RangeValue::parse(least.is_factor ? "1x" : stated->text, shape);
    return value.is_like(least) &&
           (value.amount < least.amount || value.amount > RangeValue::parse(*high, shape).amount);
  } catch (const BadQuantity&) {
    return false;  // A word, such as `auto`.
  }
}

const Shape* quantity_shape_of(const std::string& dotted_key) {
  const Shape* shape = shape_of_key(dotted_key);
  if (shape != nullptr && shape->shorthand) shape = shape->shorthand.get();
  return shape != nullptr && shape->dimension ? shape : nullptr;
}

void put_drawn_value(Node& document, const std::string& dotted_key, const RangeValue& value,
                     const Origin& origin) {
  Node* node = node_at(document, dotted_key);
  if (value.is_factor) return scale_value(*node, *shape_of_key(dotted_key), value.amount);
  if (node == nullptr) {
    const auto dot = dotted_key.rfind('.');
    Node& section =
        dot == std::string::npos ? document : *node_at(document, dotted_key.substr(0, dot));
    node = &section.set(dotted_key.substr(dot + 1), {});
  }
  *node = {Node::Kind::text, node->name, value.spell(), {}, origin};
}

}  // namespace racksim

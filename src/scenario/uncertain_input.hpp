// An input that is known only to lie within a range.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/quantity.hpp"
#include "scenario/schema/shape.hpp"

namespace racksim {

// A value as a range writes it: in its key's unit, or as a factor on the stated value, as in `2x`.
struct RangeValue {
  double amount = 0;
  Dimension dimension = Dimension::number;
  bool is_whole = false;
  bool is_factor = false;

  // Throws BadQuantity.
  static RangeValue parse(const std::string& text, const Shape& of_key);
  std::string spell(int digits = 6) const;
  // With three or four digits, and a time in the unit that suits it.
  std::string spell_roughly() const;
  bool is_like(const RangeValue& other) const {
    return dimension == other.dimension && is_factor == other.is_factor;
  }
};

struct UncertainInput {
  enum class Spread { lognormal, uniform };

  std::string name;  // The dotted key.
  std::optional<std::string> low;
  std::optional<std::string> high;
  std::optional<Spread> spread;
  std::vector<std::string> values;
  std::optional<std::string> group;

  // Inputs with the same one are drawn together.
  std::string stream() const { return group ? "uncertain group " + *group : "uncertain " + name; }
  // The values that these uniform numbers stand for. The range has to be a checked one.
  std::vector<RangeValue> draw(const std::vector<double>& uniforms) const;
  // Whether the value that a checked document states is below `low` or above `high`.
  bool leaves_out_value_in(const Node& document) const;
};

// The shape in which the key's value is one quantity. Null if it is none, or if the key is unknown.
const Shape* quantity_shape_of(const std::string& dotted_key);

// Gives the key that value in a checked document, or scales the value that it has there.
void put_drawn_value(Node& document, const std::string& dotted_key, const RangeValue& value,
                     const Origin& origin);

}  // namespace racksim

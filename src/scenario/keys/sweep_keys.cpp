// The keys under `sweep`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

// Values stay as they are written. Each is read when its point is, by the key that it is for.
Type<SweepAxis> axis_values() {
  Shape shape = type::list(type::text(), 100'000).shape;
  shape.accepts = "a list, A,B,C or FROM:TO:STEP";
  shape.shorthand = std::make_shared<const Shape>(type::text().shape);
  shape.read = [list = shape.read, accepts = shape.accepts](const Node& node, void* target,
                                                            const Reading& reading) {
    SweepAxis& axis = *static_cast<SweepAxis*>(target);
    axis.origin = node.origin;
    if (node.is_scalar()) return Node::of(Node::Kind::text, axis.spelled = node.text);
    if (!node.is_list() || node.children.empty()) return mismatch(node, accepts, reading);
    Node values = node;
    for (Node& value : values.children) {
      if (value.kind == Node::Kind::null) value = Node::of(Node::Kind::text, "null", value.origin);
    }
    return list(values, &axis.values, reading);
  };
  return {std::move(shape)};
}

}  // namespace

Type<SweepBlock> sweep_keys() {
  Record<SweepBlock> record;
  record
      .key("vary", &SweepBlock::vary, type::named(axis_values(), 32),
           "The dotted keys to vary, each with its values as a list, as A,B,C or as FROM:TO:STEP. "
           "Put a value that is a map in quotes.")
      .required();
  record
      .key("zip", &SweepBlock::zip, type::flag(),
           "Whether the sweep pairs the keys' values by position, first with first and so on, in "
           "place of trying every combination.")
      .by_default("false", no_basis);
  return record.type();
}

}  // namespace racksim

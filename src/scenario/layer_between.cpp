#include "scenario/layer_between.hpp"

#include <algorithm>

#include "scenario/keys/keys.hpp"
#include "scenario/layers.hpp"

namespace racksim {
namespace {

bool is_merged_by_entry(const Node& node, const Shape* shape) {
  return node.is_map() && shape != nullptr && !shape->shorthand && !shape->replaced_by_several;
}

bool says_the_same(const Node& left, const Node& right) {
  return left.name == right.name && left.is_null() == right.is_null() &&
         (left.is_null() || left.text == right.text) &&
         std::ranges::equal(left.children, right.children, says_the_same);
}

bool is_from_a_setting(const Node& node) {
  return (node.origin.source && node.origin.line == 0) ||
         std::ranges::any_of(node.children, is_from_a_setting);
}

Node& section_in(Node& layer, const std::string& name) {
  Node* const section = layer.find(name);
  return section != nullptr && section->is_map() ? *section
                                                 : layer.set(name, Node::of(Node::Kind::map));
}

void add_settings(const Node& wanted, const Shape& shape, Node& layer) {
  for (const Node& entry : wanted.children) {
    if (!is_from_a_setting(entry)) continue;
    const Shape* const below = shape.shape_of(entry.name);
    if (is_merged_by_entry(entry, below)) {
      add_settings(entry, *below, section_in(layer, entry.name));
    } else {
      layer.set(entry.name, entry);
    }
  }
}

void add_differences(const Node& reached, const Node& wanted, const Shape& shape, Node& layer) {
  for (const Node& entry : reached.children) {
    if (!entry.is_null() && wanted.find(entry.name) == nullptr) layer.set(entry.name, {});
  }
  for (const Node& entry : wanted.children) {
    const Node* const present = reached.find(entry.name);
    const Shape* const below = shape.shape_of(entry.name);
    if (present != nullptr && present->is_map() && is_merged_by_entry(entry, below)) {
      const bool is_new = layer.find(entry.name) == nullptr;
      Node& section = section_in(layer, entry.name);
      add_differences(*present, entry, *below, section);
      if (is_new && section.children.empty()) layer.erase(entry.name);
    } else if (present == nullptr ? !entry.is_map() || !entry.children.empty()
                                  : !says_the_same(*present, entry)) {
      layer.set(entry.name, entry);
    }
  }
}

}  // namespace

// A value can bring others with it or drop them, as a preset does. So the settings go first, and
// then only what they leave to do.
Node layer_between(const Node& base, const Node& wanted) {
  Node layer = Node::of(Node::Kind::map);
  add_settings(wanted, scenario_shape(), layer);
  for (int pass = 0; pass < 2; ++pass) {
    Node reached = base;
    Problems told_on_reading;
    lay_over(reached, layer, told_on_reading);
    add_differences(reached, wanted, scenario_shape(), layer);
  }
  return layer;
}

}  // namespace racksim

#include "scenario/yaml/node.hpp"

#include <utility>

#include "base/text.hpp"

namespace racksim {
namespace {

const Node* child_of(const Node& node, const std::string& part) {
  if (!node.is_list()) return node.find(part);
  const std::size_t index = std::strtoul(part.c_str(), nullptr, 10);
  return index < node.children.size() && part == std::to_string(index) ? &node.children[index]
                                                                       : nullptr;
}

}  // namespace

Node Node::of(Kind kind, std::string text, Origin origin) {
  return {kind, "", std::move(text), {}, std::move(origin)};
}

const Node* Node::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  for (const Node& child : children) {
    if (child.name == key) return &child;
  }
  return nullptr;
}

Node* Node::find(std::string_view key) {
  return const_cast<Node*>(std::as_const(*this).find(key));
}

Node& Node::set(const std::string& key, Node value) {
  value.name = key;
  if (Node* const existing = find(key)) return *existing = std::move(value);
  return children.emplace_back(std::move(value));
}

void Node::erase(std::string_view key) {
  std::erase_if(children, [&](const Node& child) { return child.name == key; });
}

std::vector<std::string> Node::keys() const {
  std::vector<std::string> names;
  names.reserve(children.size());
  for (const Node& child : children) names.push_back(child.name);
  return names;
}

std::string Node::describe() const {
  if (is_null()) return "nothing";
  if (is_map()) return "a map";
  return is_list() ? "a list" : quote(text);
}

const Node* node_at(const Node& root, std::string_view dotted_key) {
  const Node* node = &root;
  for (const std::string& part : split(dotted_key, '.'))
    node = node == nullptr ? nullptr : child_of(*node, part);
  return node;
}

Node* node_at(Node& root, std::string_view dotted_key) {
  return const_cast<Node*>(node_at(std::as_const(root), dotted_key));
}

const Node& nearest_node(const Node& root, std::string_view dotted_key) {
  const Node* node = &root;
  for (const std::string& part : split(dotted_key, '.')) {
    const Node* const next = child_of(*node, part);
    if (next == nullptr) break;
    node = next;
  }
  return *node;
}

}  // namespace racksim

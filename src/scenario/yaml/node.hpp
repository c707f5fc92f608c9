// A document tree whose every value knows where it was written.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/problems.hpp"

namespace racksim {

struct Node {
  // `empty` is a key with nothing after it. Only checked documents tell `number` from `text`.
  enum class Kind { null, empty, text, number, boolean, list, map };

  Kind kind = Kind::null;
  std::string name;  // Its key in the map that holds it.
  std::string text;
  std::vector<Node> children;
  Origin origin;
  bool is_default = false;
  bool is_undecoded = false;  // Its name or text had a byte that is spelled out, as in \xe9.

  static Node of(Kind kind, std::string text = "", Origin origin = {});

  bool is_null() const { return kind == Kind::null || kind == Kind::empty; }
  bool is_map() const { return kind == Kind::map; }
  bool is_list() const { return kind == Kind::list; }
  bool is_scalar() const { return !is_null() && !is_map() && !is_list(); }

  const Node* find(std::string_view key) const;
  Node* find(std::string_view key);
  Node& set(const std::string& key, Node value);
  void erase(std::string_view key);
  std::vector<std::string> keys() const;

  // "a list", "nothing", "'12'".
  std::string describe() const;
};

// The node at a dotted key, or null.
const Node* node_at(const Node& root, std::string_view dotted_key);
Node* node_at(Node& root, std::string_view dotted_key);
// The node at a dotted key, or the last one on the way there that exists.
const Node& nearest_node(const Node& root, std::string_view dotted_key);

}  // namespace racksim

#include "scenario/yaml/tree_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace racksim {
namespace {

constexpr std::size_t deepest_nesting = 32;
constexpr std::size_t most_values = 1'500'000;  // Room for the longest script.
constexpr std::size_t most_keys = 2'000;        // Finding a key in a map takes linear time.

[[noreturn]] void refuse_size(const Origin& origin, const std::string& key) {
  refuse(origin, key,
         fmt::format("the document has over {} keys and values. Is it the right file?",
                     with_commas(most_values)));
}

}  // namespace

Origin on_line(const Origin& origin, int line) {
  return {origin.source, origin.line > 0 ? std::max(line, 1) : 0, origin.author};
}

void require_room_for_values(std::size_t count, const Origin& origin) {
  if (count > most_values) refuse_size(origin, "");
}

TreeBuilder::TreeBuilder(Origin origin, Problems& problems)
    : origin_(std::move(origin)), problems_(problems) {}

Node TreeBuilder::new_node(Node::Kind kind, int line) {
  Node node = Node::of(kind, "", on_line(origin_, line));
  if (++values_ > most_values) refuse_size(node.origin, path());
  return node;
}

void TreeBuilder::add(Node node) {
  if (open_.empty()) {
    root_ = std::move(node);
    return;
  }
  Container& parent = open_.back();
  if (parent.node.is_list()) {
    parent.node.children.push_back(std::move(node));
  } else if (parent.key) {
    node.name = parent.key->text;
    node.origin = parent.key->origin;
    node.is_undecoded = node.is_undecoded || parent.key->is_undecoded;
    add_entry(parent, std::move(node));
    parent.key.reset();
    parent.key_merges = false;
  } else if (node.is_scalar()) {
    parent.key = std::move(node);
  } else {
    refuse(node.origin, path(), fmt::format("found {} where a key belongs", node.describe()));
  }
}

void TreeBuilder::add_merge_key(Node key) {
  add(std::move(key));
  open_.back().key_merges = true;
}

void TreeBuilder::open(Node container) {
  require_room_for_depth(1, container.origin);
  open_.push_back({std::move(container)});
}

Node TreeBuilder::close() {
  Container container = std::move(open_.back());
  open_.pop_back();
  for (Node& merged : container.merged) {
    for (Node& entry : merged.children) {
      if (container.line_of_key.emplace(entry.name, 0).second) {
        container.node.children.push_back(std::move(entry));
      }
    }
  }
  if (container.line_of_key.size() > most_keys) {
    refuse(container.node.origin, path(),
           fmt::format("this map has over {} keys. Is it the right file?", with_commas(most_keys)));
  }
  return std::move(container.node);
}

void TreeBuilder::require_room_for_depth(std::size_t depth, const Origin& origin) const {
  if (open_.size() + depth <= deepest_nesting) return;
  refuse(origin, "", fmt::format("values nest over {} deep. Flatten them", deepest_nesting));
}

bool TreeBuilder::awaits_key() const {
  return !open_.empty() && open_.back().node.is_map() && !open_.back().key;
}

std::string TreeBuilder::path() const {
  std::vector<std::string> parts;
  for (const Container& container : open_) {
    if (container.key) parts.push_back(container.key->text);
    if (container.node.is_list()) parts.push_back(std::to_string(container.node.children.size()));
  }
  return join(parts, ".");
}

Node TreeBuilder::take_root() {
  return std::move(root_);
}

void TreeBuilder::add_entry(Container& map, Node entry) {
  const auto [first, is_new] = map.line_of_key.emplace(entry.name, entry.origin.line);
  if (!is_new) {
    const std::string where = first->second > 0 ? fmt::format(" on line {}", first->second) : "";
    problems_.add(entry.origin, path(),
                  fmt::format("this key is given twice, first{}. Keep one of them", where));
  } else if (!map.key_merges) {
    map.node.children.push_back(std::move(entry));
  } else {
    for (Node& merged : entry.is_list() ? std::move(entry.children) : std::vector{entry}) {
      if (!merged.is_map()) refuse(merged.origin, path(), "<< takes a map or a list of maps");
      map.merged.push_back(std::move(merged));
    }
  }
}

}  // namespace racksim

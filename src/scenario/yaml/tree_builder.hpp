// Builds a Node from values in the order of their text, within limits that bound its memory.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenario/yaml/node.hpp"

namespace racksim {

// The origin on another line. An origin without lines, such as a flag, stays without.
Origin on_line(const Origin& origin, int line);

// Throws InputError if `count` keys and values are more than a document may have.
void require_room_for_values(std::size_t count, const Origin& origin);

// Its functions throw InputError at a limit. A key that is given twice goes to `problems`.
class TreeBuilder {
 public:
  TreeBuilder(Origin origin, Problems& problems);

  // Counts a key or a value, which add() or open() then places.
  Node new_node(Node::Kind kind, int line);

  // A map takes keys and values in turn.
  void add(Node node);
  // Adds YAML's key `<<`, whose value brings in the entries that the map lacks.
  void add_merge_key(Node key);

  // What is added goes into this list or map, until close() hands it back to be added itself.
  void open(Node container);
  Node close();

  // Refuses a value that would put `depth` more levels below the open lists and maps.
  void require_room_for_depth(std::size_t depth, const Origin& origin) const;

  bool awaits_key() const;
  bool awaits_value_of_key() const { return !open_.empty() && open_.back().key; }
  // The dotted key of the next value.
  std::string path() const;

  Node take_root();

 private:
  struct Container {
    Node node;
    std::optional<Node> key;  // The key whose value comes next.
    bool key_merges = false;
    std::map<std::string, int> line_of_key;
    std::vector<Node> merged;  // The maps that `<<` brings in.
  };

  void add_entry(Container& map, Node entry);

  Origin origin_;
  Problems& problems_;
  Node root_ = Node::of(Node::Kind::empty);
  std::vector<Container> open_;
  std::size_t values_ = 0;
};

}  // namespace racksim

// How a value is written. Reading, merging, the JSON Schema and the reference page all come from
// this one description.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/quantity.hpp"
#include "scenario/involvement.hpp"
#include "scenario/yaml/node.hpp"

namespace racksim {

// The dotted key being read, and where its problems go.
struct Reading {
  Problems& problems;
  std::string key;
  Involvement* involved = nullptr;  // Gathers what the values involve, if anyone asks.
  std::string or_word;  // One that the key takes beside its values, for the errors to name.

  Reading below(const std::string& part) const {
    return {problems, key.empty() ? part : key + "." + part, involved};
  }
  bool is_of_a_range() const { return key.starts_with("uncertain."); }
  void involves(const Involvement& more) const {
    if (involved != nullptr) involved->add(more);
  }
  void complain(const Node& node, const std::string& message) const {
    problems.add(node.origin, key, message);
  }
};

struct Shape;
using SharedShape = std::shared_ptr<const Shape>;

struct Key {
  std::string name;
  std::string help;
  std::string label;  // For readers of a report. Without one, its name has to do.
  SharedShape shape;
  std::function<void*(void* record)> member;  // Creates the member if it is optional.
  bool optional_member = false;

  bool is_required = false;  // With alternatives: one of them is.
  std::string fallback;      // The default, as a user would write it.
  std::string basis;         // Where the default is from.
  std::string if_absent;     // For the reference, where the default is no single value.
  std::vector<std::string> alternatives;  // Keys that cannot stand beside this one.
  // Of a flag: a layer that sets it to false drops the inherited key of this name.
  std::string keeps_inherited;
  Involvement involvement;  // Of any value but 0 or an empty list.

  Key& required() {
    is_required = true;
    return *this;
  }
  Key& by_default(std::string value, std::string source) {
    fallback = std::move(value);
    basis = std::move(source);
    return *this;
  }
  Key& labelled(std::string words) {
    label = std::move(words);
    return *this;
  }
  Key& brings_chance() {
    involvement.chance = true;
    return *this;
  }
  Key& beyond_formulas() {
    involvement.beyond_formulas = true;
    return *this;
  }
  Key& otherwise(std::string meaning) {
    if_absent = std::move(meaning);
    return *this;
  }
};

struct Shape {
  enum class Kind { scalar, record, list, named };

  Kind kind = Kind::scalar;
  std::string accepts;  // "a duration from 0s to 1d".
  std::string title;    // Set on records that the reference explains once, under this name.

  std::string adds_to;  // The top-level key whose own keys this record has as well.

  // A scalar's forms. With none of them set, it is any text.
  std::vector<std::string> words;  // Also the only names that named entries may have,
  std::string name_pattern;        // beside those that match this.
  bool only_words = false;
  bool has_unit = false;
  bool numeric = false;
  bool whole = false;
  bool boolean = false;
  std::optional<std::pair<double, double>> bounds;  // Of the form that is a plain number.
  std::optional<Dimension> dimension;               // Of a quantity. One that ends in % is a share.

  std::vector<Key> keys;  // Of a record.
  SharedShape element;    // Of a list or of named entries.
  SharedShape shorthand;  // A scalar that may stand for the whole record or list.

  // A record in a later layer that has this key, or "*" for any, replaces the earlier one whole.
  std::string replaces_with;
  bool replaced_by_several = false;  // The same for one with several entries.
  std::string_view presets;   // The folder of the built-in files that its key `preset` names.
  bool keeps_null = false;    // A null entry is remembered, since built-in data comes later.
  bool dotted_names = false;  // The names of entries may hold dots.

  // Stores the value in `target`, and returns it in its one exact spelling.
  std::function<Node(const Node& node, void* target, const Reading& reading)> read;

  const Key* find_key(std::string_view name) const;

  // The shape of the entry `name` in a value of this shape, or null.
  const Shape* shape_of(std::string_view name) const;
};

// The readers of the three kinds of container.
Node read_record(const std::vector<Key>& keys, const Node& node, void* record,
                 const Reading& reading);
Node read_list(const Shape& element, std::size_t most, const Node& node,
               const std::function<void*()>& append, const Reading& reading);
Node read_named(const Shape& element, std::size_t most, const Node& node,
                const std::function<void*(const std::string&)>& append, const Reading& reading);

// Reports "found X; expected Y: ADVICE", and returns null.
Node mismatch(const Node& node, const std::string& expected, const Reading& reading,
              const std::string& advice = "");

// Reports "unknown WHAT 'NAME'", with the nearest of `known`.
void complain_of_name(const Node& name, const std::string& key, std::string_view what,
                      const std::vector<std::string>& known, Problems& problems);

}  // namespace racksim

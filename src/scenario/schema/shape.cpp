#include "scenario/schema/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "base/text.hpp"

namespace racksim {
namespace {

const Node* given(const Node& map, std::string_view name) {
  const Node* const value = map.find(name);
  return value != nullptr && value->kind != Node::Kind::null ? value : nullptr;
}

// The dotted key of a record at most two levels down that has `name`.
std::string find_below(const std::vector<Key>& keys, const std::string& name, int levels) {
  for (const Key& key : keys) {
    if (key.shape->find_key(name) != nullptr) return key.name + "." + name;
    if (levels == 1) continue;
    const std::string deeper = find_below(key.shape->keys, name, levels - 1);
    if (!deeper.empty()) return key.name + "." + deeper;
  }
  return "";
}

std::string advice_on_unknown(const std::vector<Key>& keys, const Node& entry,
                              const Reading& reading) {
  if (reading.is_of_a_range() && entry.is_map()) {
    return "a range goes by its whole dotted key, such as `job.recovery.restart`";
  }
  if (entry.is_null() && std::isdigit(static_cast<unsigned char>(entry.name[0])) != 0) {
    return "a comma between braces ends the value. Write numbers as 1.5 or 32768";
  }
  if (entry.is_null() && entry.name.find(':') != std::string::npos) {
    return "put a space after the colon";
  }
  const auto opens_name = [&](const Key& key) { return entry.name.starts_with(key.name + "."); };
  if (std::any_of(keys.begin(), keys.end(), opens_name)) {
    return "dotted keys are for --set. Here, indent each part under the one before";
  }
  std::vector<std::string> known;
  known.reserve(keys.size());
  for (const Key& key : keys) known.push_back(key.name);
  const std::string below = find_below(keys, entry.name, 2);
  if (!below.empty()) return fmt::format("did you mean '{}', indented?", below);
  return suggest(entry.name, known);
}

// Returns whether another key stands in for `key`.
bool check_alternatives(const Key& key, const Node& node, const Reading& reading) {
  bool replaced = false;
  for (const std::string& other : key.alternatives) {
    if (given(node, other) == nullptr) continue;
    replaced = true;
    if (const Node* const value = given(node, key.name); value != nullptr && other < key.name) {
      reading.below(key.name).complain(
          *value, fmt::format("it is the alternative to {}. Keep one of the two", other));
    }
  }
  return replaced;
}

void complain_of_missing(const Key& key, const Node& node, const Reading& reading) {
  const auto earlier = [&](const std::string& other) { return other < key.name; };
  if (std::any_of(key.alternatives.begin(), key.alternatives.end(), earlier)) return;
  const std::string others =
      key.alternatives.empty() ? "" : ", or give " + one_of(key.alternatives) + " instead";
  reading.below(key.name).complain(
      node, fmt::format("missing; expected {}{}", key.shape->accepts, others));
}

// A mechanism is off at 0, and with no entry left in its list.
bool turns_on(const Key& key, const Node& value) {
  if (value.is_scalar())
    return !value.text.starts_with('0') || std::strtod(value.text.c_str(), nullptr) != 0;
  return key.shape->kind == Shape::Kind::record ||
         !std::ranges::all_of(value.children, &Node::is_null);
}

bool fits(const Node& node, std::size_t most, const Reading& reading) {
  if (node.children.size() <= most) return true;
  reading.complain(node, fmt::format("found {} entries; at most {} are accepted",
                                     with_commas(std::ssize(node.children)),
                                     with_commas(static_cast<std::int64_t>(most))));
  return false;
}

}  // namespace

const Key* Shape::find_key(std::string_view name) const {
  const auto key = std::find_if(keys.begin(), keys.end(),
                                [&](const Key& candidate) { return candidate.name == name; });
  return key == keys.end() ? nullptr : &*key;
}

const Shape* Shape::shape_of(std::string_view name) const {
  if (element) return element.get();
  const Key* const key = find_key(name);
  return key == nullptr ? nullptr : key->shape.get();
}

Node mismatch(const Node& node, const std::string& expected, const Reading& reading,
              const std::string& advice) {
  const bool is_a_range = node.is_map() && node.find("low") != nullptr && !reading.is_of_a_range();
  const std::string remedy =
      is_a_range ? "a range goes under `uncertain`, by this dotted key" : advice;
  reading.complain(node, fmt::format("found {}; expected {}{}{}{}", node.describe(), expected,
                                     reading.or_word.empty() ? "" : ", or " + reading.or_word,
                                     remedy.empty() ? "" : ": ", remedy));
  return {};
}

void complain_of_name(const Node& name, const std::string& key, std::string_view what,
                      const std::vector<std::string>& known, Problems& problems) {
  problems.add(name.origin, key,
               fmt::format("unknown {} {}; {}", what, quote(name.text), suggest(name.text, known)));
}

Node read_record(const std::vector<Key>& keys, const Node& node, void* record,
                 const Reading& reading) {
  if (!node.is_map()) {
    const bool has_colon = node.text.find(':') != std::string::npos;
    return mismatch(node, fmt::format("a map, with keys such as {}", keys.front().name), reading,
                    has_colon ? "put a space after the colon" : "");
  }
  for (const Node& entry : node.children) {
    const auto matches = [&](const Key& key) { return key.name == entry.name; };
    if (std::any_of(keys.begin(), keys.end(), matches)) continue;
    reading.below(entry.name)
        .complain(entry, "unknown key; " + advice_on_unknown(keys, entry, reading));
  }
  Node checked = Node::of(Node::Kind::map, "", node.origin);
  for (const Key& key : keys) {
    const auto read = [&](const Node& value) {
      Node spelled = key.shape->read(value, key.member(record), reading.below(key.name));
      spelled.origin = value.origin;
      if (turns_on(key, spelled)) reading.involves(key.involvement);
      spelled.is_default = value.is_default || given(node, key.name) == nullptr;
      if (spelled.is_scalar() || !spelled.children.empty() || key.optional_member) {
        checked.set(key.name, std::move(spelled));
      }
    };
    const bool replaced = check_alternatives(key, node, reading);
    if (const Node* const value = given(node, key.name)) {
      read(*value);
    } else if (replaced) {
      continue;
    } else if (key.is_required) {
      complain_of_missing(key, node, reading);
    } else if (!key.fallback.empty()) {
      read(Node::of(Node::Kind::text, key.fallback, node.origin));
    } else if (key.shape->kind == Shape::Kind::record && !key.optional_member) {
      read(Node::of(Node::Kind::map, "", node.origin));
    } else if (const Node* const removal = node.find(key.name)) {
      checked.set(key.name, *removal);  // Or the built-in value would return on a second reading.
    }
  }
  return checked;
}

Node read_list(const Shape& element, std::size_t most, const Node& node,
               const std::function<void*()>& append, const Reading& reading) {
  if (!node.is_list()) return mismatch(node, "a list, with '- ' before each entry", reading);
  if (!fits(node, most, reading)) return {};
  Node checked = Node::of(Node::Kind::list);
  for (const Node& entry : node.children) {
    const Reading below = reading.below(std::to_string(checked.children.size()));
    checked.children.push_back(element.read(entry, append(), below));
    checked.children.back().origin = entry.origin;
  }
  return checked;
}

Node read_named(const Shape& element, std::size_t most, const Node& node,
                const std::function<void*(const std::string&)>& append, const Reading& reading) {
  constexpr std::size_t longest_name = 200;
  if (!node.is_map()) {
    return mismatch(node, "a map from names to entries", reading,
                    node.is_list() ? "write each as `NAME: {...}`, without a dash" : "");
  }
  if (!fits(node, most, reading)) return {};
  Node checked = Node::of(Node::Kind::map);
  for (const Node& entry : node.children) {
    if (entry.name.empty() || entry.name.size() > longest_name) {
      reading.complain(entry, fmt::format("a name has 1 to {} characters", longest_name));
    } else if (entry.kind == Node::Kind::null) {
      checked.set(entry.name, entry);
    } else {
      checked.set(entry.name, element.read(entry, append(entry.name), reading.below(entry.name)))
          .origin = entry.origin;
    }
  }
  return checked;
}

}  // namespace racksim

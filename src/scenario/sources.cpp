#include "scenario/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.hpp"

namespace racksim {
namespace {

// Null if there is none. A name may hold dots itself.
Node* value_at(Node& node, std::string_view dotted_key) {
  for (std::size_t index = 0; index < node.children.size(); ++index) {
    Node& child = node.children[index];
    const std::string name = node.is_list() ? std::to_string(index) : child.name;
    if (dotted_key == name) return &child;
    if (!dotted_key.starts_with(name + ".")) continue;
    if (Node* const found = value_at(child, dotted_key.substr(name.size() + 1))) return found;
  }
  return nullptr;
}

// The dotted keys in the deepest section of the layer that `key` is in.
std::vector<std::string> keys_near(Node& layer, std::string key) {
  for (auto dot = key.rfind('.'); dot != std::string::npos; dot = key.rfind('.')) {
    key.resize(dot);
    const Node* const section = value_at(layer, key);
    if (section == nullptr || !section->is_map()) continue;
    std::vector<std::string> keys = section->keys();
    for (std::string& each : keys) each.insert(0, key + ".");
    return keys;
  }
  return layer.keys();
}

void cite_throughout(Node& node, const std::shared_ptr<const std::string>& citation) {
  node.origin.citation = citation;
  for (Node& child : node.children) cite_throughout(child, citation);
}

}  // namespace

void attach_sources(Node& layer, Problems& problems) {
  const Node* const given = layer.find("sources");
  if (given == nullptr) return;
  Node sources = *given;
  layer.erase("sources");
  if (!sources.is_map() && !sources.is_null()) {
    problems.add(sources.origin, "sources",
                 fmt::format("found {}; expected a map from dotted keys to text, as in "
                             "`job.step: Measured in March.`",
                             sources.describe()));
    return;
  }
  // A section comes before the keys in it, so that their own sources hold.
  std::ranges::stable_sort(sources.children, {},
                           [](const Node& entry) { return entry.name.size(); });
  for (const Node& entry : sources.children) {
    const std::string key = "sources." + entry.name;
    if (!entry.is_scalar()) {
      problems.add(entry.origin, key,
                   fmt::format("found {}; expected text after a dotted key, as in "
                               "`job.step: Measured in March.`",
                               entry.describe()));
    } else if (Node* const value = value_at(layer, entry.name)) {
      cite_throughout(*value, std::make_shared<const std::string>(trim(entry.text)));
    } else {
      problems.add(entry.origin, key,
                   "this file gives no such key, and a source belongs in the file that gives the "
                   "value; " +
                       suggest(entry.name, keys_near(layer, entry.name)));
    }
  }
}

}  // namespace racksim

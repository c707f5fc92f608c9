#include "scenario/replaced_classes.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace racksim {
namespace {

// A log tells when a fault came and how long it lasted, but not what it did to the job.
void pass_on_effects(const Node& replaced, Node& successor) {
  const std::vector<std::vector<std::string>> effects{{"detect", "detect_factor"},
                                                      {"straggler", "corruption"}};
  for (const std::vector<std::string>& keys : effects) {
    const auto is_given = [&](const std::string& key) { return successor.find(key) != nullptr; };
    if (std::ranges::any_of(keys, is_given)) continue;
    for (const std::string& key : keys) {
      if (const Node* const value = replaced.find(key)) successor.set(key, *value);
    }
  }
  successor.set("component", *replaced.find("component"));
}

}  // namespace

const Node* replaced_components(const Node& faults) {
  const Node* const list = faults.find("replaces");
  return list != nullptr && list->is_list() ? list : nullptr;
}

void give_way_to_classes(Node& inherited, Node& own) {
  const Node* const replaced = replaced_components(own);
  Node* const classes = inherited.find("classes");
  if (replaced == nullptr || classes == nullptr) return;
  Node* const own_classes = own.find("classes");
  const Node* const mtbi = inherited.find("mtbi");
  std::vector<Node> staying;
  for (Node& entry : classes->children) {
    const Node* const component = entry.find("component");
    if (component == nullptr) continue;
    const auto is_its_component = [&](const Node& named) {
      return same_name(named.text, component->text);
    };
    Node* const namesake = own_classes != nullptr ? own_classes->find(entry.name) : nullptr;
    const Node* const other = namesake != nullptr ? namesake->find("component") : nullptr;
    if (std::ranges::any_of(replaced->children, is_its_component)) {
      if (other != nullptr) pass_on_effects(entry, *namesake);
      continue;
    }
    if (other != nullptr && !is_its_component(*other)) entry.name += "_of_" + component->text;
    // The MTBI of `own` is that of its own classes.
    if (mtbi != nullptr && entry.find("share") != nullptr && entry.find("mtbi") == nullptr)
      entry.set("mtbi", *mtbi);
    staying.push_back(std::move(entry));
  }
  classes->children = std::move(staying);
  inherited.erase("mtbi");
}

}  // namespace racksim

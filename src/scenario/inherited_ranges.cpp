#include "scenario/inherited_ranges.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scenario/expand.hpp"
#include "scenario/layers.hpp"

namespace racksim {
namespace {

constexpr const char* fault_preset_key = "faults.preset";

// Each layer and each setting has a source of its own.
bool is_untouched(const Node& before, const Node& after) {
  return before.origin.source == after.origin.source && before.text == after.text &&
         std::ranges::equal(before.children, after.children, is_untouched);
}

Node& ranges_in(Node& document) {
  Node* const ranges = document.find("uncertain");
  return ranges != nullptr ? *ranges : document.set("uncertain", Node::of(Node::Kind::map));
}

// A saved result has its ranges written out.
const EmbeddedFile* preset_named_at(const Node& document, const std::string& key,
                                    std::string_view folder) {
  const Node* const name = node_at(document, key);
  if (name == nullptr || name->origin.author == Origin::Author::saved_result) return nullptr;
  return builtin::find(folder, name->text);
}

// The values of a fault preset come last, and only for keys that the document leaves open.
void take_ranges_of_fault_preset(Node& document) {
  const EmbeddedFile* const file = preset_named_at(document, fault_preset_key, builtin::presets);
  Problems none;
  Node preset = file != nullptr ? read_layers(*file, none).document : Node::of(Node::Kind::map);
  Node& ranges = ranges_in(document);
  const auto is_the_presets = [&](const Node& range) {
    return node_at(preset, range.name) != nullptr && node_at(document, range.name) == nullptr;
  };
  std::erase_if(ranges.children, [&](const Node& range) {
    return builtin::is_from(range.origin, builtin::presets) || is_the_presets(range);
  });
  for (const Node& range : ranges_in(preset).children) {
    if (is_the_presets(range)) ranges.set(range.name, range);
  }
}

void take_ranges_of_recovery_preset(Node& document, const std::string& section) {
  const EmbeddedFile* const file =
      preset_named_at(document, section + "preset", builtin::recovery_presets);
  if (file == nullptr) return;
  Node preset = parse_builtin(*file);
  for (const Node& range : ranges_in(preset).children) {
    const Node* const value = node_at(document, section + range.name);
    if (value != nullptr && builtin::is_from(value->origin, builtin::recovery_presets))
      ranges_in(document).set(section + range.name, range);
  }
}

std::vector<std::string> recovery_sections(Node& document) {
  std::vector<std::string> sections;
  for (const auto& [key, job] : jobs_in(document)) sections.push_back(key + ".recovery.");
  return sections;
}

}  // namespace

InheritedRanges::InheritedRanges(Node& document) {
  std::vector<std::string> keys{fault_preset_key};
  for (const std::string& section : recovery_sections(document)) keys.push_back(section + "preset");
  if (const Node* const ranges = document.find("uncertain")) add_new(keys, ranges->keys());
  for (const std::string& key : keys) places_[key] = place_of(document, key);
}

InheritedRanges::Place InheritedRanges::place_of(const Node& document, const std::string& key) {
  const Node* node = &document;
  int depth = 0;
  for (const std::string& part : split(key, '.')) {
    const Node* const next = node_at(*node, part);
    if (next == nullptr) return {node->is_map() ? Node{} : *node, depth};
    node = next;
    ++depth;
  }
  return {*node, depth, true};
}

bool InheritedRanges::has_changed(const Node& document, const std::string& key) const {
  const Place now = place_of(document, key);
  const auto before = places_.find(key);
  if (before == places_.end()) return now.is_reached;
  return now.depth < before->second.depth || !is_untouched(before->second.node, now.node);
}

void InheritedRanges::follow_change(Node& document) const {
  if (Node* const ranges = document.find("uncertain")) {
    if (!ranges->is_map()) return;
    std::erase_if(ranges->children, [&](const Node& range) {
      return places_.contains(range.name) && has_changed(document, range.name);
    });
  }
  if (has_changed(document, fault_preset_key)) take_ranges_of_fault_preset(document);
  for (const std::string& section : recovery_sections(document)) {
    if (has_changed(document, section + "preset"))
      take_ranges_of_recovery_preset(document, section);
  }
}

void drop_ranges_without_a_value(Scenario& scenario) {
  Node& document = scenario.document;
  std::erase_if(scenario.uncertain, [&](const UncertainInput& input) {
    const bool is_dropped = scenario.origin_of(input).author == Origin::Author::built_in &&
                            node_at(document, input.name) == nullptr;
    if (is_dropped) document.find("uncertain")->erase(input.name);
    return is_dropped;
  });
  if (scenario.uncertain.empty()) document.erase("uncertain");
}

}  // namespace racksim

// Fault presets, under the changes that a scenario makes to them.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/expand.hpp"
#include "scenario/keys/keys.hpp"
#include "scenario/layers.hpp"
#include "scenario/merge.hpp"
#include "scenario/replaced_classes.hpp"

namespace racksim {
namespace {

// Drops the entries that neither add a class nor change or remove one of the preset's.
void check_class_names(Node& classes, const Node& preset_classes, Problems& problems) {
  const std::vector<std::string> known = preset_classes.keys();
  std::erase_if(classes.children, [&](const Node& entry) {
    if (preset_classes.find(entry.name) != nullptr) return false;
    const bool removes = entry.kind == Node::Kind::null;
    if (removes && !entry.text.empty()) return true;  // It removed an inherited class.
    if (!removes && (known.empty() || !entry.is_map() || entry.find("component") != nullptr)) {
      return false;
    }
    problems.add(entry.origin, "faults.classes." + entry.name,
                 fmt::format("there is no such class to {}; {}",
                             removes ? "remove" : "change, and a new one needs a component",
                             suggest(entry.name, known)));
    return true;
  });
}

// A saved result spells its preset out, and that would override any preset that is named later.
void check_preset_shows(const Node& faults, const Node& name, Problems& problems) {
  const Node* const classes = faults.find("classes");
  const auto& first_layer = faults.origin.source;
  if (classes == nullptr || classes->origin.source != first_layer) return;
  if (name.origin.source == first_layer) return;
  const auto is_spelled_out = [&](const EmbeddedFile& file) {
    if (file.folder != builtin::presets) return false;
    const Node preset = read_layers(file, problems).document;
    const std::vector<Node>& own = nearest_node(preset, "faults.classes").children;
    return std::all_of(own.begin(), own.end(), [&](const Node& entry) {
      const Node* const given = classes->find(entry.name);
      return given != nullptr && (given->is_null() || given->find("component") != nullptr);
    });
  };
  if (faults.find("mtbi") == nullptr ||
      std::none_of(embedded_files().begin(), embedded_files().end(), is_spelled_out)) {
    return;
  }
  problems.add(name.origin, "faults.preset",
               fmt::format("{} spells out a whole preset, which would override this one. Set "
                           "`faults.classes` and `faults.mtbi` to null as well",
                           classes->origin.describe()));
}

Node preset_faults(Node& faults, Problems& problems) {
  Node* const name = faults.find("preset");
  if (name != nullptr && same_name(name->text, "none")) {
    check_preset_shows(faults, *name, problems);
    faults.erase("preset");
  } else if (name != nullptr && name->is_scalar()) {
    if (const EmbeddedFile* const file = builtin::find(builtin::presets, name->text)) {
      name->text = file->name;
      check_preset_shows(faults, *name, problems);
      return *read_layers(*file, problems).document.find("faults");
    }
    complain_of_name(*name, "faults.preset", "preset", builtin::names(builtin::presets), problems);
    faults.erase("classes");  // Its changes to the preset would only raise further errors.
  }
  return Node::of(Node::Kind::map, "", faults.origin);
}

}  // namespace

void expand_preset(Node& document, Problems& problems) {
  Node* const faults = document.find("faults");
  if (faults == nullptr || !faults->is_map()) return;
  Node expanded = preset_faults(*faults, problems);
  give_way_to_classes(expanded, *faults);
  if (Node* const classes = faults->find("classes"); classes != nullptr && classes->is_map()) {
    const Node* const preset_classes = expanded.find("classes");
    check_class_names(*classes, preset_classes != nullptr ? *preset_classes : Node{}, problems);
  }
  merge(expanded, *faults, scenario_shape().shape_of("faults"), {problems, "faults"});
  expanded.origin = faults->origin;
  document.set("faults", std::move(expanded));
}

}  // namespace racksim

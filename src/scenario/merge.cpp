#include "scenario/merge.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scenario/builtins.hpp"
#include "scenario/inherited_ranges.hpp"
#include "scenario/layers.hpp"

namespace racksim {
namespace {

bool replaces_whole(const Node& layer, const Shape* shape) {
  if (shape == nullptr) return false;
  if (shape->replaced_by_several) return layer.children.size() > 1;
  if (shape->replaces_with.empty()) return false;
  return shape->replaces_with == "*" || layer.find(shape->replaces_with) != nullptr;
}

void drop_alternatives(Node& base, const Node& layer, const Shape& shape) {
  for (const Node& entry : layer.children) {
    const Key* const key = shape.find_key(entry.name);
    if (key == nullptr || entry.is_null()) continue;
    for (const std::string& other : key->alternatives) base.erase(other);
  }
}

// The key that this entry drops from earlier layers, if any.
std::string dropped_by(const Node& entry, const Shape& shape) {
  const Key* const key = shape.find_key(entry.name);
  if (key == nullptr || key->keeps_inherited.empty()) return "";
  Problems told_later;
  bool keeps = true;
  const bool is_flag = !key->shape->read(entry, &keeps, {told_later, ""}).is_null();
  return is_flag && !keeps ? key->keeps_inherited : "";
}

// With a misspelt name, the job or grid event that was meant would stay without a word. The names
// of keys and of expected figures are not the user's own, and one that is absent does no harm.
void check_removal(const Node& base, const Node& entry, const Shape& shape,
                   const Reading& reading) {
  const bool is_of_no_key = reading.is_of_a_range() && quantity_shape_of(entry.name) == nullptr;
  if (shape.kind != Shape::Kind::named || (shape.dotted_names && !is_of_no_key)) return;
  reading.complain(entry,
                   "no earlier file or setting gives this entry, so null removes nothing; " +
                       (base.children.empty() ? "leave it out" : suggest(entry.name, base.keys())));
}

void merge_entry(Node& base, const Node& entry, const Shape& shape, const Reading& reading) {
  const Shape* const entry_shape = shape.shape_of(entry.name);
  Node* const inherited = base.find(entry.name);
  const bool is_section = entry_shape != nullptr && entry_shape->kind != Shape::Kind::scalar &&
                          !entry_shape->shorthand && shape.kind == Shape::Kind::record;
  if (entry.kind == Node::Kind::empty && is_section) {
    // Commenting out a section's last line must not silently remove what it inherits.
    if (inherited != nullptr) {
      reading.complain(entry,
                       "found nothing; write null to remove what it inherits, or delete "
                       "the line to keep that");
    }
  } else if (entry.kind == Node::Kind::null && entry_shape != nullptr) {
    if (shape.keeps_null) {
      base.set(entry.name, entry).text = inherited != nullptr ? "inherited" : "";
    } else {
      if (inherited == nullptr) check_removal(base, entry, shape, reading);
      base.erase(entry.name);
    }
  } else {
    merge(inherited != nullptr ? *inherited : base.set(entry.name, {}), entry, entry_shape,
          reading);
  }
}

// A value from a flag holds under a preset in whichever order the two come.
void give_way_to_flags(Node& preset, const Node& base) {
  std::erase_if(preset.children, [&](const Node& entry) {
    const Node* const given = base.find(entry.name);
    return given != nullptr && !entry.is_null() && given->is_scalar() && given->origin.line == 0;
  });
  for (Node& entry : preset.children) {
    if (const Node* const given = base.find(entry.name)) give_way_to_flags(entry, *given);
  }
}

// A preset stands for its keys, in the layer that names it. A saved result has them written out.
void merge_preset(Node& base, const Node& layer, const Shape& shape, const Reading& reading) {
  const Node* const name = shape.presets.empty() ? nullptr : layer.find("preset");
  if (name == nullptr || !name->is_scalar() || name->origin.author == Origin::Author::saved_result)
    return;
  if (const EmbeddedFile* const file = builtin::find(shape.presets, name->text)) {
    Node keys = *parse_builtin(*file).find("keys");
    give_way_to_flags(keys, base);
    merge_entries(base, keys, shape, reading);
  } else {
    complain_of_name(*name, reading.below("preset").key, "preset", builtin::names(shape.presets),
                     reading.problems);
  }
}

std::vector<std::string> names_of_jobs(const Node& document) {
  const Node* const jobs = document.find("jobs");
  return jobs != nullptr && jobs->is_map() ? jobs->keys() : std::vector<std::string>{};
}

}  // namespace

void merge(Node& base, const Node& layer, const Shape* shape, const Reading& reading) {
  std::string name = base.name;
  if (!layer.is_map() || shape == nullptr) {
    base = layer;
  } else {
    if (!base.is_map() || replaces_whole(layer, shape)) {
      base = Node::of(Node::Kind::map, "", layer.origin);
    }
    merge_entries(base, layer, *shape, reading);
  }
  base.name = std::move(name);
}

void merge_entries(Node& base, const Node& layer, const Shape& shape, const Reading& reading) {
  merge_preset(base, layer, shape, reading);
  drop_alternatives(base, layer, shape);
  for (const Node& entry : layer.children) {
    if (const std::string dropped = dropped_by(entry, shape); !dropped.empty()) base.erase(dropped);
  }
  for (const Node& entry : layer.children) {
    // Such a flag holds for its own layer, and so is not kept.
    if (dropped_by(entry, shape).empty())
      merge_entry(base, entry, shape, reading.below(entry.name));
  }
}

void change_document(Node& document, const std::function<void()>& change) {
  const std::vector<std::string> before = names_of_jobs(document);
  const InheritedRanges ranges(document);
  change();
  ranges.follow_change(document);
  const std::vector<std::string> after = names_of_jobs(document);
  Node* const expect = document.find("expect");
  for (const std::string& name : before) {
    if (expect == nullptr || std::count(after.begin(), after.end(), name) > 0) continue;
    std::erase_if(expect->children,
                  [&](const Node& entry) { return entry.name.starts_with("jobs." + name + "."); });
  }
}

}  // namespace racksim

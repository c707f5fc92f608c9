#include "results/ineffective_keys.hpp"

#include <algorithm>

#include "results/key_conditions.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

bool is_from_user(const Node& node) {
  return node.origin.source && node.origin.author == Origin::Author::user && !node.is_default &&
         !node.is_null();
}

// A zero switches something off, so nobody waits for its effect.
bool is_zero(const Node& node) {
  return node.text == "0" || node.text == "0s" || node.text == "0%" || node.text == "0B";
}

std::string key_of(const Node& child, const Node& parent, const std::string& parent_key) {
  const std::string part =
      parent.is_list() ? std::to_string(&child - parent.children.data()) : child.name;
  return parent_key.empty() ? part : parent_key + "." + part;
}

// It stops at two, as the section is then named in their place.
void find_written(const Node& node, const std::string& key, std::vector<std::string>& keys) {
  if (node.is_scalar() && is_from_user(node) && !is_zero(node)) keys.push_back(key);
  for (const Node& child : node.children) {
    if (keys.size() < 2) find_written(child, key_of(child, node, key), keys);
  }
}

class IneffectiveKeyFinder {
 public:
  explicit IneffectiveKeyFinder(const Plan& plan) : plan_(plan), conditions_(plan) {}

  std::vector<IneffectiveKey> take() { return std::move(found_); }

  void look_into(const Node& section, const Shape& shape, const std::string& section_key,
                 const KeyPlace& around) {
    for (const Node& child : section.children) {
      const Shape* const below = shape.shape_of(child.name);
      if (below == nullptr || child.is_null()) continue;
      const KeyPlace place = place_of(child, section, shape, around);
      const std::string lack = conditions_.lack_at(place);
      if (!lack.empty()) {
        add(child, shape.find_key(child.name), key_of(child, section, section_key), lack);
      } else if (!child.is_scalar()) {
        look_into(child, *below, key_of(child, section, section_key), place);
      }
    }
  }

 private:
  KeyPlace place_of(const Node& child, const Node& section, const Shape& shape,
                    KeyPlace place) const {
    if (place.pattern == "jobs" || (place.pattern.empty() && child.name == "job")) {
      const std::string name = place.pattern.empty() ? "" : child.name;
      const auto is_it = [&](const JobPlan& job) { return job.given->name == name; };
      return {"job", &*std::ranges::find_if(plan_.jobs, is_it)};
    }
    if (section.is_list()) {
      place.index = &child - section.children.data();
    } else if (shape.element) {
      place.name = child.name;
    }
    if (!place.pattern.empty()) place.pattern += '.';
    place.pattern += shape.element ? "*" : child.name;
    return place;
  }

  void add(const Node& node, const Key* declared, const std::string& key, const std::string& lack) {
    std::vector<std::string> written;
    find_written(node, key, written);
    // As with `dimmer: {}`, a section can switch something on by being there.
    const bool switches_on =
        node.is_map() && declared != nullptr && declared->optional_member && is_from_user(node);
    if (switches_on || !written.empty())
      found_.push_back({written.size() == 1 && !switches_on ? written.front() : key, lack});
    else
      add_ranges_within(key, lack);
  }

  void add_ranges_within(const std::string& key, const std::string& lack) {
    const Node* const ranges = plan_.scenario->document.find("uncertain");
    if (ranges == nullptr) return;
    for (const Node& range : ranges->children) {
      if (is_from_user(range) && (range.name + ".").starts_with(key + "."))
        found_.push_back({"uncertain." + range.name, lack});
    }
  }

  const Plan& plan_;
  KeyConditions conditions_;
  std::vector<IneffectiveKey> found_;
};

}  // namespace

std::vector<IneffectiveKey> ineffective_keys(const Plan& plan) {
  IneffectiveKeyFinder finder(plan);
  finder.look_into(plan.scenario->document, scenario_shape(), "", {});
  return finder.take();
}

}  // namespace racksim

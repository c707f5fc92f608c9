#include "serve/controls.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "scenario/key_label.hpp"
#include "scenario/keys/keys.hpp"
#include "scenario/yaml/yaml_writer.hpp"
#include "serve/replies.hpp"

namespace racksim {
namespace {

SharedScenario resolved_or_null(const Draft& draft) {
  try {
    return draft.resolve();
  } catch (const InputError&) {
    return nullptr;
  }
}

std::string value_at(const Scenario& scenario, const std::string& key) {
  const Node* const node = node_at(scenario.document, key);
  if (node == nullptr || node->is_null()) return "";
  return node->is_scalar() ? node->text : to_yaml_line(*node);
}

// Names are plain text to their keys, and are checked against the catalogues later.
std::vector<std::string> choices_for(const Key& key, const Shape& record) {
  if (key.shape->boolean) return {"true", "false"};
  if (key.name == "preset") return builtin::names(record.presets);
  if (key.name.ends_with("platform")) return builtin::names(builtin::platforms);
  if (key.name == "fabric") return builtin::names(builtin::fabrics);
  return key.shape->only_words ? key.shape->words : std::vector<std::string>{};
}

Control control_for(const std::string& keys, const std::string& group) {
  const std::string first = split(keys, key_separator).front();
  Control control{keys, group, first.empty() ? keys : label_of_key(first)};
  const Shape* shape = &scenario_shape();
  for (const std::string& part : split(first, '.')) {
    if (shape == nullptr) return {keys, group, first};
    control.declaration = shape->find_key(part);
    if (control.declaration != nullptr) control.choices = choices_for(*control.declaration, *shape);
    shape = shape->shape_of(part);
  }
  return control;
}

// The repairs of all classes that take as long as those of the first class of GPUs or hosts.
Control repair_control(const Scenario& scenario) {
  std::vector<std::string> keys;
  std::vector<std::string> names;
  for (const FaultClass& each : scenario.faults.classes) {
    std::string key = "faults.classes." + each.name + ".repair";
    if (node_at(scenario.document, key + ".mean") != nullptr) key += ".mean";
    const std::string value = value_at(scenario, key);
    if (!is_in_host(each.component) || value.empty() || value == "0s" || value.starts_with('{') ||
        key.find(key_separator) != std::string::npos ||
        (!keys.empty() && value != value_at(scenario, keys.front())))
      continue;
    keys.push_back(key);
    names.push_back(each.name);
  }
  if (keys.empty()) return {};
  Control control = control_for(join(keys, std::string(1, key_separator)), "Faults");
  if (names.size() > 3) names = {names[0], names[1], counted(std::ssize(names) - 2, "other")};
  control.label = "Repair time (" + join(names, ", ") + ")";
  return control;
}

Control price_control(const Scenario& scenario) {
  const bool is_owned = std::ranges::any_of(scenario.platforms_in_use(), [](const Platform* each) {
    return each->purchase_price.has_value();
  });
  std::vector<std::string> keys;
  for (const Platform* platform : scenario.platforms_in_use())
    add_new(keys, {"platforms." + platform->name + (is_owned ? ".purchase_price" : ".price")});
  Control control = control_for(join(keys, std::string(1, key_separator)), "Money");
  control.label = control.declaration != nullptr ? control.declaration->label : control.label;
  return control;
}

std::vector<Control> main_controls(const Scenario& usual, const Scenario& present) {
  const std::vector<std::string> jobs = usual.job_names();
  const std::string job = jobs.empty() ? "job." : "jobs." + jobs.front() + ".";
  std::vector<Control> controls;
  // A key needs the section that it is in, or the key that `needs` names.
  const auto add = [&](const char* group, const std::string& key, const std::string& needs = "") {
    const std::string needed = needs.empty() ? key.substr(0, key.rfind('.')) : needs;
    if (!value_at(present, needed).empty()) controls.push_back(control_for(key, group));
  };
  add("Hardware", "cluster.platform");
  add("Hardware", job + "gpus", job + "gpus");
  add("Hardware", "cluster.spares.gpus_per_domain");
  add("Hardware", "cluster.spares.domains");
  add("Faults", "faults.trace.scale");
  add("Faults", "faults.trace.repair_scale");
  if (value_at(usual, "faults.trace").empty()) add("Faults", "faults.mtbi", "faults.mtbi");
  controls.push_back(repair_control(usual));
  for (const char* key : {"recovery.preset", "recovery.detect", "recovery.restart",
                          "recovery.replica.stall", "checkpoint.interval"})
    add("Recovery", job + key);
  controls.push_back(price_control(present));
  std::erase_if(controls, [](const Control& control) { return control.key.empty(); });
  return controls;
}

// The entries of lists and maps are those that the scenario has.
void list_keys(const Shape& shape, const Node* node, const std::string& prefix, Json& keys) {
  if (shape.kind == Shape::Kind::record) {
    for (const Key& key : shape.keys) {
      const std::string name = prefix + key.name;
      const Node* const below = node == nullptr ? nullptr : node->find(key.name);
      if (key.shape->kind == Shape::Kind::scalar ||
          (key.shape->shorthand && (below == nullptr || below->is_scalar()))) {
        keys.push_back({{"key", name}, {"label", label_of_key(name)}, {"help", key.help}});
      } else {
        list_keys(*key.shape, below, name + ".", keys);
      }
    }
  } else if (shape.element && node != nullptr) {
    for (int index = 0; const Node& entry : node->children) {
      const std::string name = node->is_list() ? std::to_string(index++) : entry.name;
      list_keys(*shape.element, &entry, prefix + name + ".", keys);
    }
  }
}

}  // namespace

std::vector<Control> controls_of(const WhatIf& what_if, const std::vector<std::string>& added) {
  SharedScenario usual = resolved_or_null(what_if.before_tuning());
  if (!usual) usual = what_if.unchanged().resolve();
  SharedScenario present = resolved_or_null(what_if.draft());
  if (!present) present = usual;

  std::vector<Control> controls = main_controls(*usual, *present);
  std::vector<std::string> further = added;
  for (const auto& [key, value] : what_if.changes()) add_new(further, {key});
  for (const std::string& key : further) {
    if (std::ranges::count(controls, key, &Control::key) == 0)
      controls.push_back(control_for(key, "More"));
  }
  for (Control& control : controls) {
    const std::string first = split(control.key, key_separator).front();
    control.usual = value_at(*usual, first);
    control.value = value_at(*present, first);
    for (const auto& [key, value] : what_if.changes()) {
      if (key == control.key) control.value = value;
    }
  }
  return controls;
}

Json to_json(const Control& control) {
  const Key* const key = control.declaration;
  return {{"key", control.key},
          {"group", control.group},
          {"label", control.label},
          {"help", key == nullptr ? "" : key->help + " It takes " + key->shape->accepts + "."},
          {"choices", control.choices},
          {"value", control.value},
          {"usual", control.usual}};
}

void reply_with_keys(const Start& start, const Json& request, ReplyStream& reply) {
  const WhatIf what_if(start, request.at("design"));
  SharedScenario scenario = resolved_or_null(what_if.draft());
  if (!scenario) scenario = what_if.unchanged().resolve();
  Json keys = Json::array();
  const std::string other_form = scenario->job_names().empty() ? "jobs" : "job";
  Shape inputs = scenario_shape();
  std::erase_if(inputs.keys, [&](const Key& key) {
    return key.name == other_form || key.name == "version" || key.name == "sweep" ||
           key.name == "expect" || key.name == "uncertain";
  });
  list_keys(inputs, &scenario->document, "", keys);
  reply.send({{"keys", keys}});
}

}  // namespace racksim

#include "scenario/yaml/json.hpp"

#include <nlohmann/json.hpp>

namespace racksim {

Json to_json(const Node& checked) {
  if (checked.is_null()) return nullptr;
  if (checked.kind == Node::Kind::text) return checked.text;
  if (checked.is_scalar()) return Json::parse(checked.text);
  Json container = checked.is_list() ? Json::array() : Json::object();
  for (const Node& child : checked.children) {
    if (checked.is_list()) {
      container.push_back(to_json(child));
    } else {
      container[child.name] = to_json(child);
    }
  }
  return container;
}

}  // namespace racksim

#include "scenario/schema/json_schema.hpp"

#include <nlohmann/json.hpp>

#include "scenario/keys/keys.hpp"
#include "scenario/yaml/json.hpp"

namespace racksim {
namespace {

// Any key may be null, and none is required, because a file may extend another.
Json schema_of(const Shape& shape);

Json scalar_schema(const Shape& shape) {
  Json forms = Json::array({{{"type", "null"}}});
  if (!shape.words.empty()) forms.push_back({{"enum", shape.words}});
  if (shape.numeric) {
    Json number{{"type", shape.whole ? "integer" : "number"}};
    if (shape.bounds) {
      number["minimum"] = shape.bounds->first;
      number["maximum"] = shape.bounds->second;
    }
    forms.push_back(number);
    forms.push_back({{"type", "string"}, {"pattern", "^[-+]?[0-9.]"}});
  } else if (shape.has_unit) {
    forms.push_back({{"type", "string"}, {"pattern", "^[+]?[0-9.].*[A-Za-z%]$"}});
  } else if (shape.boolean) {
    forms.push_back({{"type", "boolean"}});
  } else if (!shape.only_words) {
    forms.push_back({{"type", {"string", "number"}}});
  }
  return {{"anyOf", forms}};
}

Json key_schema(const Key& key) {
  Json schema{{"description", key.shape->kind == Shape::Kind::scalar
                                  ? key.help + " Takes " + key.shape->accepts + "."
                                  : key.help}};
  if (!key.fallback.empty()) {
    const Json number = Json::parse(key.fallback, nullptr, false);
    schema["default"] = number.is_discarded() ? Json(key.fallback) : number;
  }
  schema.update(schema_of(*key.shape));
  return schema;
}

Json schema_of(const Shape& shape) {
  if (shape.kind == Shape::Kind::scalar) return scalar_schema(shape);
  Json schema{{"type", {shape.kind == Shape::Kind::list ? "array" : "object", "null"}}};
  if (shape.kind == Shape::Kind::list) {
    schema["items"] = schema_of(*shape.element);
  } else if (shape.kind == Shape::Kind::named) {
    if (!shape.name_pattern.empty())
      schema["propertyNames"]["anyOf"] = Json::array({{{"pattern", shape.name_pattern}}});
    schema["additionalProperties"] = schema_of(*shape.element);
  } else {
    for (const Key& key : shape.keys) schema["properties"][key.name] = key_schema(key);
    schema["additionalProperties"] = false;
  }
  if (!shape.shorthand) return schema;
  return {{"anyOf", {schema_of(*shape.shorthand), schema}}};
}

}  // namespace

std::string scenario_schema(const std::vector<std::string>& figure_names) {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "racksim scenario"}};
  schema.update(schema_of(scenario_shape()));
  schema["type"] = "object";
  Json& expected_names = schema["properties"]["expect"]["propertyNames"]["anyOf"];
  expected_names.insert(expected_names.begin(), Json{{"enum", figure_names}});
  schema["properties"]["extends"] = {{"description", extends_help},
                                     {"type", {"string", "array", "null"}},
                                     {"items", {{"type", "string"}}},
                                     {"examples", builtin::names(builtin::scenarios)}};
  schema["properties"]["sources"] = {{"description", sources_help},
                                     {"type", {"object", "null"}},
                                     {"additionalProperties", {{"type", {"string", "number"}}}}};
  schema["patternProperties"] = {{"^(x-|[$]schema$)", true}};
  return schema.dump(2) + "\n";
}

}  // namespace racksim

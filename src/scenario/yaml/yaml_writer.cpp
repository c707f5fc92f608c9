#include "scenario/yaml/yaml_writer.hpp"

#include <yaml-cpp/emitter.h>

#include <algorithm>

namespace racksim {
namespace {

void emit(const Node& node, YAML::Emitter& out) {
  if (node.is_scalar()) {
    out << node.text;
  } else if (node.is_null()) {
    out << YAML::Null;
  } else {
    const bool fits_a_line = node.is_list() || node.children.size() <= 3;
    if (fits_a_line && std::ranges::all_of(node.children, &Node::is_scalar)) out << YAML::Flow;
    out << (node.is_map() ? YAML::BeginMap : YAML::BeginSeq);
    for (const Node& child : node.children) {
      if (node.is_map()) out << child.name;
      emit(child, out);
    }
    out << (node.is_map() ? YAML::EndMap : YAML::EndSeq);
  }
}

std::string emitted(const Node& node, YAML::EMITTER_MANIP style) {
  YAML::Emitter out;
  out.SetOutputCharset(YAML::EscapeNonAscii);
  out.SetNullFormat(YAML::LowerNull);
  out.SetMapFormat(style);
  out.SetSeqFormat(style);
  emit(node, out);
  return out.c_str();
}

}  // namespace

std::string to_yaml(const Node& document) {
  return emitted(document, YAML::Block) + "\n";
}

std::string to_yaml_line(const Node& value) {
  return emitted(value, YAML::Flow);
}

}  // namespace racksim

#include "scenario/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "scenario/keys/keys.hpp"
#include "scenario/merge.hpp"
#include "scenario/yaml/yaml_reader.hpp"

namespace racksim {
namespace {

std::vector<std::string> key_parts(std::string key) {
  std::erase(key, ']');
  std::replace(key.begin(), key.end(), '[', '.');
  return split(trim(key), '.');
}

// Walks down `parts`, and merges `value` in at the end.
void set_below(Node& node, const Shape* shape, std::span<std::string> parts, const Node& value,
               const Reading& reading) {
  if (shape != nullptr && shape->kind == Shape::Kind::list) {
    const std::string& part = parts.front();
    std::size_t index = 0;
    const auto parsed = std::from_chars(part.data(), part.data() + part.size(), index);
    if (parsed.ec != std::errc{} || *parsed.ptr != '\0' || !node.is_list() ||
        index >= node.children.size()) {
      reading.complain(value, fmt::format("this list has {} entries, numbered from 0, and no {}",
                                          node.children.size(), quote(part)));
    } else if (parts.size() > 1) {
      set_below(node.children[index], shape->element.get(), parts.subspan(1), value,
                reading.below(part));
    } else if (value.kind == Node::Kind::null) {
      node.children.erase(node.children.begin() + static_cast<std::ptrdiff_t>(index));
    } else {
      merge(node.children[index], value, shape->element.get(), reading.below(part));
    }
    return;
  }
  while (shape != nullptr && shape->dotted_names && parts.size() > 1 &&
         (parts.size() > 2 || shape->element->find_key(parts[1]) == nullptr)) {
    parts[1] = parts[0] + "." + parts[1];
    parts = parts.subspan(1);
  }
  Node layer = Node::of(Node::Kind::map, "", value.origin);
  if (parts.size() == 1) {
    layer.set(parts.front(), value);
    // A removal is no new entry, and what an earlier setting began is not inherited.
    const bool adds_up = value.kind == Node::Kind::null || node.origin.line == 0;
    if (adds_up && node.is_map() && shape != nullptr) {
      merge_entries(node, layer, *shape, reading);
    } else {
      merge(node, layer, shape, reading);
    }
    return;
  }
  const Shape* const below = shape == nullptr ? nullptr : shape->shape_of(parts.front());
  const Node* const existing = node.find(parts.front());
  if (existing == nullptr || existing->is_null()) {
    // Removing a key from a section that is not there must not bring the section about.
    const Key* const key = shape == nullptr ? nullptr : shape->find_key(parts.front());
    if (value.kind == Node::Kind::null && key != nullptr && key->optional_member) return;
    const bool is_list = below != nullptr && below->kind == Shape::Kind::list;
    layer.set(parts.front(),
              Node::of(is_list ? Node::Kind::list : Node::Kind::map, "", value.origin));
    merge(node, layer, shape, reading);
  }
  if (Node* const child = node.find(parts.front())) {
    set_below(*child, below, parts.subspan(1), value, reading.below(parts.front()));
  }
}

// One key of a job must not take the place of all the jobs that there are. Empty if it does not.
std::string doubt_about_jobs(const Node& document, const std::vector<std::string>& parts) {
  if (parts.size() == 1) return "";
  const Node* const jobs = document.find("jobs");
  if (parts.front() == "job" && jobs != nullptr && jobs->is_map() && !jobs->children.empty()) {
    return fmt::format(
        "this scenario has `jobs`. Name one, as in jobs.{}.{}, or set jobs=null first",
        printable(jobs->children.front().name),
        printable(join({parts.begin() + 1, parts.end()}, ".")));
  }
  if (parts.front() == "jobs" && document.find("job") != nullptr)
    return "this scenario has one `job`. Write that under `jobs` too, or set job=null first";
  return "";
}

void apply_setting(Node& document, const std::string& setting, const Origin& origin,
                   Problems& problems) {
  constexpr std::size_t deepest_key = 16;
  const auto equals = setting.find('=');
  std::vector<std::string> parts = key_parts(setting.substr(0, equals));
  if (equals == std::string::npos || parts.size() > deepest_key ||
      std::count(parts.begin(), parts.end(), "") > 0) {
    problems.add(origin, "",
                 fmt::format("found {}; expected KEY=VALUE, as in job.gpus=4096", quote(setting)));
    return;
  }
  if (parts.front() == "extends" || parts.front() == "sources") {
    problems.add(origin, parts.front(), "a setting cannot change it. Write it in a scenario file");
    return;
  }
  if (const std::string doubt = doubt_about_jobs(document, parts); !doubt.empty()) {
    problems.add(origin, join(parts, "."), doubt);
    return;
  }
  const std::string text(trim(setting.substr(equals + 1)));
  // Plain text stays as it is, so that a name may hold a colon or a hash.
  const bool is_yaml = text.empty() || text == "~" || lower_case(text) == "null" ||
                       std::string_view("{[\"'").find(text.front()) != std::string_view::npos;
  Node value = is_yaml ? parse_yaml(text, origin, problems)
                       : Node::of(Node::Kind::text, is_utf8(text) ? text : printable(text));
  value.origin = origin;
  for (std::string& part : parts) {
    if (!is_utf8(part)) part = printable(part);
  }
  change_document(document, [&] {
    set_below(document, &scenario_shape(), parts, value, {problems, ""});
  });
}

}  // namespace

void apply_settings(Node& document, const std::vector<Setting>& settings, Problems& problems) {
  // Once a setting has dropped all ranges, a preset that a later one names brings none.
  bool are_ranges_off = false;
  for (const Setting& setting : settings) {
    apply_setting(document, setting.assignment, Origin::in(setting.flag), problems);
    if (trim(setting.assignment).starts_with("uncertain"))
      are_ranges_off = document.find("uncertain") == nullptr;
    if (are_ranges_off) document.erase("uncertain");
  }
}

}  // namespace racksim

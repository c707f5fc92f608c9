#include "scenario/assumptions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_entries_listed = 40;

std::string_view line_of(const Origin& origin) {
  std::string_view rest = builtin::text_at(origin);
  if (rest.empty()) return "";
  for (int line = 1; line < origin.line; ++line)
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  return rest.substr(0, rest.find('\n'));
}

// A line with a quote before its hash is left alone, as the hash may be part of a value.
std::string_view comment_in(std::string_view line) {
  const auto hash = line.find(" #");
  return hash == std::string_view::npos || line.find_first_of("\"'") < hash
             ? ""
             : trim(line.substr(hash + 2));
}

// Without the commands to try, which are indented, and the sentences that lead up to them.
std::string opening_comment(std::string_view text) {
  std::string prose;
  while (text.starts_with('#')) {
    const std::string_view line = text.substr(1, text.find('\n') - 1);
    text.remove_prefix(std::min(line.size() + 2, text.size()));
    const std::string_view words = trim(line);
    const bool is_command =
        line.starts_with("  ") && (words.starts_with("racksim ") || words.starts_with("--"));
    if (is_command && prose.ends_with(':')) {
      const auto before = std::max(prose.rfind(". ") + 1, prose.rfind("? ") + 1);
      prose.resize(before);
    } else if (!is_command && !words.empty()) {
      prose += fmt::format(" {}", words);
    }
  }
  return std::string(trim(prose));
}

std::string cite(const Origin& origin) {
  const std::string_view words =
      origin.citation ? std::string_view(*origin.citation) : comment_in(line_of(origin));
  const std::string place = origin.describe_briefly();
  return words.empty() ? place : fmt::format("{} ({})", words, place);
}

// Those parts of a value that another file gave, or that have a source of their own.
void cite_parts(const Node& node, const Origin& whole, const std::string& prefix,
                std::vector<std::string>& sources) {
  for (const Node& part : node.children) {
    if (part.is_default || !part.origin.source || sources.size() == most_entries_listed) continue;
    const std::string key =
        prefix + (node.is_map() ? part.name : std::to_string(&part - node.children.data()));
    if (part.origin.source != whole.source || part.origin.citation != whole.citation)
      sources.push_back(key + ": " + cite(part.origin));
    cite_parts(part, part.origin, key + ".", sources);
  }
}

std::string on_one_line(const Node& node) {
  if (node.is_null()) return "null";
  if (node.is_scalar()) {
    const auto lines = std::count(node.text.begin(), node.text.end(), '\n');
    return lines > 1 ? counted(lines, "line") : node.text;
  }
  std::vector<std::string> parts;
  for (const Node& child : node.children) {
    if (parts.size() == most_entries_listed) {
      parts.push_back(fmt::format("and {} more", node.children.size() - parts.size()));
      break;
    }
    parts.push_back(node.is_map() ? child.name + ": " + on_one_line(child) : on_one_line(child));
  }
  return (node.is_map() ? "{" : "[") + join(parts, ", ") + (node.is_map() ? "}" : "]");
}

class Collector {
 public:
  Assumptions take() { return std::move(found_); }

  void add_record(const Node& record, const Shape& shape, const std::string& prefix) {
    for (const Node& child : record.children) {
      const Key* const key = shape.find_key(child.name);
      if (key == nullptr || is_no_assumption(child.name)) continue;
      add(child, *key->shape, prefix + child.name, key);
    }
  }

 private:
  static bool is_no_assumption(const std::string& name) {
    return name == "version" || name == "name" || name == "description" || name == "expect" ||
           name == "sweep";
  }

  void add(const Node& node, const Shape& shape, const std::string& path, const Key* key) {
    const bool has_entries =
        shape.element && shape.element->kind == Shape::Kind::record && !node.is_scalar();
    if (node.is_map() && shape.kind == Shape::Kind::record && !shape.shorthand) {
      add_heading(node, path);
      add_record(node, shape, path + ".");
    } else if (has_entries) {
      add_heading(node, path);
      add_entries(node, *shape.element, path);
    } else {
      add_row(node, path, key);
    }
  }

  // A comment on a section speaks for all that is in it.
  void add_heading(const Node& section, const std::string& path) {
    const std::string_view line = line_of(section.origin);
    const std::string_view comment = comment_in(line);
    if (!comment.empty() && trim(line.substr(0, line.find(" #"))) == section.name + ":")
      found_.values.push_back({path, "", cite(section.origin)});
  }

  // The entries of these sections are spelled out. Any other takes one row.
  void add_entries(const Node& node, const Shape& each, const std::string& path) {
    const std::size_t shown = std::min(node.children.size(), most_entries_listed);
    for (std::size_t index = 0; index < shown; ++index) {
      const Node& entry = node.children[index];
      const std::string key = path + "." + (node.is_map() ? entry.name : std::to_string(index));
      path == "jobs" || path == "platforms" || path == "fabrics" || path == "optics"
          ? add(entry, each, key, nullptr)
          : add_row(entry, key, nullptr);
    }
    if (shown < node.children.size())
      found_.values.push_back({path, fmt::format("and {} more", node.children.size() - shown),
                               node.origin.describe_briefly()});
  }

  void add_row(const Node& node, const std::string& path, const Key* key) {
    std::vector<std::string> sources;
    if (key != nullptr && (node.is_default || !node.origin.source)) {
      const std::string& basis = key->fallback.empty() ? key->if_absent : key->basis;
      sources.push_back(basis.empty() ? "default" : "default: " + basis);
    } else {
      sources.push_back(cite(node.origin));
      cite_parts(node, node.origin, "", sources);
      add_note(node.origin);
    }
    found_.values.push_back({path, on_one_line(node), join(sources, "; ")});
  }

  void add_note(const Origin& origin) {
    const std::string text = opening_comment(builtin::text_at(origin));
    const auto is_its = [&](const FileNote& note) { return note.file == *origin.source; };
    if (!text.empty() && std::none_of(found_.notes.begin(), found_.notes.end(), is_its))
      found_.notes.push_back({*origin.source, text});
  }

  Assumptions found_;
};

}  // namespace

Assumptions assumptions_of(const Scenario& scenario) {
  Collector collector;
  collector.add_record(scenario.document, scenario_shape(), "");
  return collector.take();
}

}  // namespace racksim

#include "scenario/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/text.hpp"
#include "io/text_file.hpp"
#include "scenario/expand.hpp"
#include "scenario/keys/keys.hpp"
#include "scenario/merge.hpp"
#include "scenario/replaced_classes.hpp"
#include "scenario/sources.hpp"
#include "scenario/yaml/yaml_reader.hpp"

namespace racksim {
namespace {

namespace fs = std::filesystem;

constexpr int most_files = 100;

struct Source {
  std::string text;
  Origin origin;
  std::string identity;  // The same for every path to one file.
  std::string label;
  fs::path directory;       // Where its `extends` paths start, unless it is built in.
  std::string_view folder;  // Where its `extends` names are, if it is built in.
  bool is_on_disk = false;
  bool may_name_files = true;
};

Source source_of(const EmbeddedFile& file) {
  const Origin origin = builtin::origin_of(file);
  return {std::string(file.text), origin, *origin.source, std::string(file.name), {}, file.folder};
}

Source source_of(const fs::path& path, const std::string& encoding) {
  std::error_code ignored;
  const fs::path canonical = fs::weakly_canonical(path, ignored);
  return {read_text_file(path, most_scenario_bytes, encoding),
          Origin::in(path, 1),
          canonical.empty() ? path : canonical,
          path.stem(),
          path.parent_path(),
          {},
          true};
}

Source source_of(std::string text, const Origin& origin) {
  return {std::move(text), origin, "", *origin.source, {}, {}};
}

// A file comes before a built-in of the same name, but a directory does not.
Source find_source(const std::string& name, const Source& from, const Origin& origin,
                   const std::string& encoding) {
  if (!from.may_name_files) {
    if (const EmbeddedFile* const file = builtin::find(builtin::scenarios, name))
      return source_of(*file);
    refuse(origin, "extends",
           fmt::format("{} is no built-in scenario, and the page reads no other file. Start it on "
                       "your file, as in `racksim serve what-if.yaml`",
                       quote(name)));
  }
  const fs::path path = from.directory / name;
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  const bool is_file = from.folder.empty() && fs::exists(status) && !fs::is_directory(status);
  const std::string_view folder = from.folder.empty() ? builtin::scenarios : from.folder;
  const EmbeddedFile* const file = builtin::find(folder, name);
  if (file != nullptr && (!is_file || fs::equivalent(path, from.identity, ignored))) {
    return source_of(*file);
  }
  if (status.type() != fs::file_type::not_found) return source_of(path, encoding);
  const bool looks_like_path = name.find_first_of("./") != std::string::npos;
  refuse(origin, origin.line > 0 ? "extends" : "",
         looks_like_path
             ? fmt::format("there is no file '{}'. Check the path", printable(path.string()))
             : fmt::format("{} is neither a file nor a built-in scenario; {}", quote(name),
                           suggest(name, builtin::names(folder))));
}

void refuse_newer_version(const Node& layer) {
  const Node* const version = layer.find("version");
  if (version == nullptr || !version->is_scalar()) return;
  if (std::strtol(version->text.c_str(), nullptr, 10) <= scenario_version) return;
  refuse(version->origin, "version",
         fmt::format("found {}; this racksim reads version {}. Use a newer racksim",
                     version->describe(), scenario_version));
}

bool is_saved_result(const Node& layer) {
  const Node* const saved = layer.find("scenario");
  return saved != nullptr && saved->is_map() && layer.find("racksim") != nullptr;
}

// A result's scenario, also one that was copied out of it, has each of these written out.
bool is_written_out(const Node& layer) {
  constexpr std::array sections{"version", "platforms", "fabrics", "optics", "cluster", "cooling"};
  return std::ranges::all_of(sections, [&](const char* key) { return layer.find(key) != nullptr; });
}

void mark_as_saved(Node& node) {
  node.origin.author = Origin::Author::saved_result;
  for (Node& child : node.children) mark_as_saved(child);
}

// The lines of a trace are numbers, so what is left of them is a comment.
std::optional<Origin> find_undecoded(const Node& node) {
  if (node.is_undecoded && node.name != "outages") return node.origin;
  for (const Node& child : node.children) {
    if (auto found = find_undecoded(child)) return found;
  }
  return std::nullopt;
}

Node parse_layer(const Source& source, const std::string& encoding, Problems& problems) {
  Node layer = parse_yaml(source.text, source.origin, problems);
  if (layer.is_null()) {
    refuse(source.origin, "", "there is no scenario in this file. `racksim init` writes a starter");
  }
  if (!layer.is_map()) {
    refuse(layer.origin, "",
           fmt::format("found {}; expected keys with values, as in `duration: 90d`",
                       layer.describe()));
  }
  // A saved result stands for the scenario in it. racksim wrote it, and so in UTF-8.
  if (is_saved_result(layer)) {
    std::error_code ignored;
    if (encoding != default_encoding && fs::is_regular_file(source.identity, ignored))
      return parse_layer(source_of(*source.origin.source, default_encoding), default_encoding,
                         problems);
    layer = Node(*layer.find("scenario"));
  }
  if (is_written_out(layer)) mark_as_saved(layer);
  refuse_newer_version(layer);
  std::erase_if(layer.children, [](const Node& entry) {
    return entry.name.starts_with("x-") || entry.name == "$schema";
  });
  return layer;
}

class LayerReader {
 public:
  explicit LayerReader(Problems& problems, std::string encoding = default_encoding)
      : problems_(problems), encoding_(std::move(encoding)) {}

  Layers read(const Source& top, Layers below = {Node::of(Node::Kind::map)}) {
    layers_ = std::move(below);
    add(top);
    return std::move(layers_);
  }

 private:
  void add(const Source& source) {
    Node layer = parse_layer(source, encoding_, problems_);
    if (!layers_.undecoded) layers_.undecoded = find_undecoded(layer);
    attach_sources(layer, problems_);
    if (source.is_on_disk) layers_.files.push_back(source.identity);
    chain_.push_back(&source);
    // A built-in scenario expects the figures of its own inputs, which a user's file changes.
    if (!source.folder.empty() && chain_.front()->folder.empty()) layer.erase("expect");
    if (const Node* const parents = layer.find("extends");
        parents != nullptr && parents->kind != Node::Kind::null) {
      for (const Node& parent : parents->is_list() ? parents->children : std::vector{*parents}) {
        add_parent(parent, source);
      }
    }
    chain_.pop_back();
    layer.erase("extends");
    lay_over(layers_.document, layer, problems_);
    layers_.document.origin = layer.origin;
    const Node* const name = layer.find("name");
    layers_.label = name != nullptr && !name->text.empty() ? name->text : source.label;
  }

  void add_parent(const Node& name, const Source& child) {
    if (!name.is_scalar() || name.text.empty()) {
      refuse(name.origin, "extends",
             fmt::format("found {}; expected a built-in name or a path, or a list of them",
                         name.describe()));
    }
    if (++files_ > most_files) {
      refuse(name.origin, "extends",
             fmt::format("over {} files are extended. Use fewer", most_files));
    }
    const Source parent = find_source(name.text, child, name.origin, encoding_);
    const auto same = [&](const Source* link) { return link->identity == parent.identity; };
    if (std::any_of(chain_.begin(), chain_.end(), same)) {
      std::string cycle;
      for (const Source* link : chain_) cycle += printable(*link->origin.source) + " extends ";
      refuse(name.origin, "extends",
             fmt::format("this is a cycle: {}{}. Remove one step of it", cycle,
                         printable(*parent.origin.source)));
    }
    add(parent);
  }

  Problems& problems_;
  std::string encoding_;
  Layers layers_;
  std::vector<const Source*> chain_;
  int files_ = 0;
};

}  // namespace

void lay_over(Node& document, Node layer, Problems& problems) {
  if (Node* const faults = layer.find("faults");
      faults != nullptr && replaced_components(*faults) != nullptr) {
    expand_preset(document, problems);
    if (Node* const inherited = document.find("faults")) {
      inherited->erase("preset");
      give_way_to_classes(*inherited, *faults);
    }
  }
  // Its own ranges come after its values, which drop the inherited ones.
  Node ranges = Node::of(Node::Kind::map, "", layer.origin);
  if (const Node* const own = layer.find("uncertain")) ranges.set("uncertain", *own);
  layer.erase("uncertain");
  change_document(document, [&] { merge(document, layer, &scenario_shape(), {problems, ""}); });
  merge(document, ranges, &scenario_shape(), {problems, ""});
}

Layers read_layers(const std::string& path_or_name, const std::string& encoding,
                   Problems& problems) {
  LayerReader reader(problems, encoding);
  if (is_inline_scenario(path_or_name))
    return reader.read(source_of(path_or_name, Origin::in(inline_scenario_label, 1)));
  if (path_or_name != "-") return reader.read(find_source(path_or_name, {}, {}, encoding));
  return reader.read(source_of(read_text_file("/dev/stdin", most_scenario_bytes, encoding),
                               Origin::in("standard input", 1)));
}

Layers read_layers(const EmbeddedFile& file, Problems& problems) {
  return LayerReader(problems).read(source_of(file));
}

Layers read_layers_from_text(std::string text, const Origin& origin, Problems& problems) {
  return LayerReader(problems).read(source_of(std::move(text), origin));
}

Layers add_untrusted_layer(Layers below, std::string text, const Origin& origin,
                           Problems& problems) {
  Source source = source_of(std::move(text), origin);
  source.label = fs::path(source.label).stem();
  source.may_name_files = false;
  const std::string label = below.label;
  Layers layers = LayerReader(problems).read(source, std::move(below));
  if (!label.empty()) layers.label = label;
  return layers;
}

Node parse_builtin(const EmbeddedFile& file) {
  Problems problems;
  Node node = parse_yaml(std::string(file.text), builtin::origin_of(file), problems);
  problems.throw_if_any();
  return node;
}

}  // namespace racksim

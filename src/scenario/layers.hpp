// A scenario's text together with everything that it extends, merged into one unchecked document.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/builtins.hpp"
#include "scenario/yaml/node.hpp"

namespace racksim {

inline constexpr std::size_t most_scenario_bytes = 64 << 20;

struct Layers {
  Node document;
  std::string label;                // The top file's own `name`, or else that of the file.
  std::vector<std::string> files;   // The paths of the files that were read from disk.
  std::optional<Origin> undecoded;  // The first name or value with a byte that was not decoded.
};

inline constexpr const char* inline_scenario_label = "scenario";

// Whether this stands where a path or a name would, but is the scenario itself.
inline bool is_inline_scenario(std::string_view text) {
  return text.starts_with('{') && text.ends_with('}');
}

// Reading throws InputError for an error that leaves nothing to check, and adds the others to
// `problems`. Each file on disk is read in `encoding`, except for a saved result.
Layers read_layers(const std::string& path_or_name, const std::string& encoding,
                   Problems& problems);
Layers read_layers(const EmbeddedFile& file, Problems& problems);

// The text has no folder, so its `extends` paths start from the current directory.
Layers read_layers_from_text(std::string text, const Origin& origin, Problems& problems);

// Text from someone who may read no file here, so that its `extends` takes only built-in names. It
// is laid over `below`, whose label stays unless that is empty.
Layers add_untrusted_layer(Layers below, std::string text, const Origin& origin,
                           Problems& problems);

// What one file does to all that it extends.
void lay_over(Node& document, Node layer, Problems& problems);

// A built-in file that is no scenario, as it stands.
Node parse_builtin(const EmbeddedFile& file);

}  // namespace racksim

#include "scenario/builtins.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace racksim::builtin {

const EmbeddedFile* find(std::string_view folder, std::string_view name) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.folder == folder && same_name(file.name, name)) return &file;
  }
  return nullptr;
}

std::vector<std::string> names(std::string_view folder) {
  std::vector<std::string> found;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.folder == folder) found.emplace_back(file.name);
  }
  return found;
}

Origin origin_of(const EmbeddedFile& file) {
  Origin origin = Origin::in("built-in " + std::string(file.name), 1);
  origin.author = Origin::Author::built_in;
  return origin;
}

bool is_from(const Origin& origin, std::string_view folder) {
  const auto is_its_file = [&](const EmbeddedFile& file) {
    return file.folder == folder && *origin_of(file).source == *origin.source;
  };
  return origin.author == Origin::Author::built_in &&
         std::ranges::any_of(embedded_files(), is_its_file);
}

std::string_view text_at(const Origin& origin) {
  if (origin.author != Origin::Author::built_in) return "";
  for (const EmbeddedFile& file : embedded_files()) {
    if (*origin_of(file).source == *origin.source) return file.text;
  }
  return "";
}

}  // namespace racksim::builtin

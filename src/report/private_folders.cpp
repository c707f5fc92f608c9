#include "report/private_folders.hpp"

#include <algorithm>
#include <functional>
#include <regex>

#include "base/text.hpp"
#include "scenario/layers.hpp"

namespace racksim {

std::vector<std::string> private_folders(const std::vector<std::string>& command) {
  std::vector<std::string> paths;
  for (const std::string& word : command) {
    const std::string path = word.starts_with("--") ? word.substr(word.find('=') + 1) : word;
    if (path.starts_with('/') && !path.starts_with("/dev/")) add_new(paths, {path});
    if (!is_inline_scenario(word)) continue;
    static const std::regex inner_path(R"([ \[,"'](/[^,\]}"']+))");
    for (std::sregex_iterator found(word.begin(), word.end(), inner_path), end; found != end;
         ++found)
      add_new(paths, {found->str(1)});
  }
  std::vector<std::string> folders;
  for (const std::string& path : paths) {
    std::size_t slash = path.rfind('/', path.size() - 2);
    const auto ends_alike = [&](const std::string& other) {
      return other.ends_with(path.substr(slash));
    };
    while (slash > 0 && std::ranges::count_if(paths, ends_alike) > 1)
      slash = path.rfind('/', slash - 1);
    if (slash > 0) folders.push_back(path.substr(0, slash + 1));
  }
  std::ranges::sort(folders, std::greater{}, &std::string::size);
  return folders;
}

void erase_all(std::string& text, const std::string& part) {
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at))
    text.erase(at, part.size());
}

}  // namespace racksim

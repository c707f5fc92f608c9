#include "study/sweep/store.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/version.hpp"
#include "io/output_file.hpp"

namespace racksim {
namespace {

// Lengths come first, so that no two documents give the same text.
void append(const Node& node, std::string& text) {
  text += fmt::format("{}:{}{}:{}{}:{}", node.name.size(), node.name, node.text.size(), node.text,
                      static_cast<int>(node.kind), node.children.size());
  text += ';';
  for (const Node& child : node.children) append(child, text);
}

std::map<std::string, std::set<std::string>> keys_by_version(const std::string& folder) {
  constexpr std::size_t key_length = 36;
  std::map<std::string, std::set<std::string>> keys;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string stem = entry->path().stem();
    if (entry->path().extension() == ".json" && stem.find('_') == key_length)
      keys[stem.substr(key_length + 1)].insert(stem.substr(0, key_length));
  }
  return keys;
}

}  // namespace

std::string point_key(const Scenario& scenario, const RunOptions& options) {
  std::string text = fmt::format("{};{}", options.shortcuts, options.outlook ? "outlook;" : "");
  if (const auto& precision = options.precision) {
    text += fmt::format("{} {} {} {};", precision->figure, precision->half_width,
                        precision->relative, options.most_events);
  }
  for (const Node& section : scenario.document.children) {
    const std::string& name = section.name;
    if (name != "name" && name != "description" && name != "expect" && name != "sweep" &&
        (name != "uncertain" || options.outlook))
      append(section, text);
  }
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::oid())(text));
}

Store::Store(std::string folder) : folder_(std::move(folder)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (!error && ::access(folder_.c_str(), W_OK | X_OK) != 0)
    error.assign(errno, std::generic_category());
  if (error == std::errc::no_space_on_device)
    throw std::system_error(error, "cannot make the store");
  if (error) {
    refuse(Origin::in(folder_), "",
           fmt::format("cannot use it as a store: {}. Name a folder that you may write to",
                       error.message()));
  }
}

std::optional<Summary> Store::find(const std::string& key) const {
  const std::ifstream file(path_of(key));
  if (!file) return std::nullopt;
  std::ostringstream text;
  text << file.rdbuf();
  return decode_summary(text.str(), Origin::in(path_of(key)));
}

void Store::keep(const std::string& key, const Summary& summary) const {
  try {
    OutputFile file(path_of(key));
    file.write(encode_with_scenario(summary));
    file.commit();
  } catch (const std::runtime_error& error) {
    // Not an InputError, which would only mark the point as invalid.
    throw std::runtime_error(fmt::format(
        "{}. The store has the points that were finished, so the same command will carry on",
        error.what()));
  }
}

std::set<std::string> Store::keys() const {
  return keys_by_version(folder_)[version()];
}

std::map<std::string, int> Store::points_of_other_versions() const {
  std::map<std::string, int> counts;
  for (const auto& [maker, its_keys] : keys_by_version(folder_))
    counts[maker] = static_cast<int>(its_keys.size());
  counts.erase(version());
  return counts;
}

std::string Store::path_of(const std::string& key) const {
  return fmt::format("{}/{}_{}.json", folder_, key, version());
}

}  // namespace racksim

// Platforms, fabrics and optics: built in, changed by the scenario, or its own.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "scenario/expand.hpp"
#include "scenario/keys/keys.hpp"
#include "scenario/layers.hpp"
#include "scenario/merge.hpp"

namespace racksim {
namespace {

// The GPUs by which people know the built-in platforms. Each may be followed by "NVL72".
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> platforms_by_gpu = {
    {{"GB200", "catalina"},
     {"GB300", "clemente"},
     {"Vera Rubin", "san-miguel"},
     {"Rubin", "san-miguel"},
     {"VR200", "san-miguel"}}};

// A GPU that is given another speed than the built-in one has peaks in proportion.
void scale_peaks(Node& builtin, const Node& entry) {
  Node* const peaks = builtin.find("peak");
  const Node* const speed = entry.find("speed");
  if (peaks == nullptr || speed == nullptr || !speed->is_scalar()) return;
  try {
    const double factor = parse_quantity(speed->text, Dimension::number) /
                          parse_quantity(builtin.find("speed")->text, Dimension::number);
    if (factor <= 0 || factor > 1e4) return;  // The speed is out of range, and is refused.
    for (Node& peak : peaks->children) {
      peak.text = spell_quantity(std::round(factor * parse_quantity(peak.text, Dimension::compute)),
                                 Dimension::compute);
    }
  } catch (const BadQuantity&) {
    return;  // Reading the speed reports it.
  }
}

class Catalogue {
 public:
  // Its entries are under the plural of `noun`.
  Catalogue(Node& document, std::string noun, std::string_view folder, Problems& problems)
      : noun_(std::move(noun)), section_(noun_ + "s"), folder_(folder), problems_(problems) {
    if (const Node* const given = document.find(section_)) entries_ = *given;
    if (!entries_.is_map()) return;
    for (Node& entry : entries_.children) {
      // An entry that stands on its own is the user's, whatever it is called.
      if (entry.find("based_on") == nullptr &&
          (entry.find("gpus_per_host") == nullptr || entry.find("hosts_per_domain") == nullptr))
        entry.name = without_alias(entry.name);
    }
    for (Node& entry : entries_.children) {
      check_sole_spelling(entry);
      fill_from_builtin(entry);
    }
  }

  // Gives `name` the exact spelling of an entry, which it adds if it is built in.
  void resolve(Node* name, const std::string& key) {
    if (name == nullptr || !name->is_scalar() || !entries_.is_map() ||
        entries_.find(name->text) != nullptr) {
      return;
    }
    std::vector<std::string> known = builtin::names(folder_);
    for (const Node& entry : entries_.children) {
      if (same_name(entry.name, name->text)) {
        name->text = entry.name;
        return;
      }
      if (builtin::find(folder_, entry.name) == nullptr) known.push_back(entry.name);
    }
    if (std::string meant = without_alias(name->text); meant != name->text) {
      name->text = std::move(meant);
      resolve(name, key);
    } else if (const EmbeddedFile* const file = builtin::find(folder_, name->text)) {
      name->text = file->name;
      entries_.set(name->text, parse_builtin(*file));
    } else {
      complain_of_name(*name, key, noun_, known, problems_);
    }
  }

  void add(const std::string& builtin_name) {
    Node name = Node::of(Node::Kind::text, builtin_name);
    resolve(&name, "");
  }

  // For the key named after its noun, in `cluster` and in each building.
  void resolve_in_cluster(Node* cluster) {
    Node* const name = cluster == nullptr ? nullptr : cluster->find(noun_);
    const std::string& fallback = scenario_shape().shape_of("cluster")->find_key(noun_)->fallback;
    if (name != nullptr) {
      resolve(name, "cluster." + noun_);
    } else if (cluster != nullptr && cluster->is_map()) {
      resolve(&cluster->set(noun_, Node::of(Node::Kind::text, fallback)), "");
    } else {
      add(fallback);
    }
    Node* const buildings = cluster == nullptr ? nullptr : cluster->find("buildings");
    for (std::size_t index = 0; buildings != nullptr && index < buildings->children.size();
         ++index) {
      resolve(buildings->children[index].find(noun_),
              fmt::format("cluster.buildings.{}.{}", index, noun_));
    }
  }

  void store_in(Node& document) { document.set(section_, std::move(entries_)); }

 private:
  std::string without_alias(const std::string& name) const {
    for (const auto& [gpu, platform] : platforms_by_gpu) {
      if (folder_ == builtin::platforms &&
          (same_name(name, gpu) || same_name(name, fmt::format("{} NVL72", gpu))))
        return std::string(platform);
    }
    return name;
  }

  // Entries merge by their exact names, so a second spelling would change nothing that is in use.
  void check_sole_spelling(const Node& entry) {
    const Node& first =
        *std::find_if(entries_.children.begin(), entries_.children.end(),
                      [&](const Node& other) { return same_name(other.name, entry.name); });
    if (&first == &entry) return;
    problems_.add(entry.origin, section_ + "." + entry.name,
                  fmt::format("this is the {} of {}, spelled another way. Spell both alike",
                              quote(first.name), first.origin.describe()));
  }

  void fill_from_builtin(Node& entry) {
    const std::string key = section_ + "." + entry.name;
    const Node* const based_on = entry.find("based_on");
    const bool has_base = based_on != nullptr && based_on->is_scalar();
    const EmbeddedFile* const file =
        builtin::find(folder_, has_base ? without_alias(based_on->text) : entry.name);
    if (file == nullptr) {
      if (has_base)
        complain_of_name(*based_on, key + ".based_on", noun_, builtin::names(folder_), problems_);
      return;
    }
    Node filled = parse_builtin(*file);
    filled.name = entry.name;
    filled.origin = entry.origin;
    scale_peaks(filled, entry);
    merge(filled, entry, scenario_shape().shape_of(section_)->element.get(), {problems_, key});
    entry = std::move(filled);
  }

  std::string noun_;
  std::string section_;
  std::string_view folder_;
  Problems& problems_;
  Node entries_ = Node::of(Node::Kind::map);
};

}  // namespace

std::vector<std::pair<std::string, Node*>> jobs_in(Node& document) {
  std::vector<std::pair<std::string, Node*>> found;
  if (Node* const job = document.find("job")) found.emplace_back("job", job);
  if (Node* const jobs = document.find("jobs"); jobs != nullptr && jobs->is_map()) {
    for (Node& job : jobs->children) found.emplace_back("jobs." + job.name, &job);
  }
  return found;
}

void expand_catalogues(Node& document, Problems& problems) {
  Catalogue platforms(document, "platform", builtin::platforms, problems);
  platforms.resolve_in_cluster(document.find("cluster"));
  for (const auto& [key, job] : jobs_in(document)) {
    for (const char* name : {"platform", "reference_platform"})
      platforms.resolve(job->find(name), key + "." + name);
  }
  platforms.store_in(document);

  Catalogue fabrics(document, "fabric", builtin::fabrics, problems);
  fabrics.resolve_in_cluster(document.find("cluster"));
  fabrics.store_in(document);

  // Optics are chosen by reach and not by name, so all are there.
  Catalogue optics(document, "optic", builtin::optics, problems);
  for (const std::string& name : builtin::names(builtin::optics)) optics.add(name);
  optics.store_in(document);
}

}  // namespace racksim

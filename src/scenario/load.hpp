// From a file or a built-in name to a checked Scenario. All of this throws InputError.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/text_file.hpp"
#include "scenario/layers.hpp"
#include "scenario/scenario.hpp"
#include "scenario/settings.hpp"

namespace racksim {

using SharedScenario = std::shared_ptr<const Scenario>;

// A scenario whose files have been read, once, and which further settings can still change.
class Draft {
 public:
  Draft(const std::string& path_or_name, std::vector<Setting> settings,
        const std::string& encoding = default_encoding);

  // It has nothing in it yet.
  Draft() = default;

  // As by add_untrusted_layer(). Errors call the text `source`.
  void lay_untrusted_text_over(std::string text, const std::string& source);
  void add_settings(const std::vector<Setting>& more) {
    settings_.insert(settings_.end(), more.begin(), more.end());
  }
  const std::vector<Setting>& settings() const { return settings_; }

  SharedScenario resolve(const std::vector<Setting>& further = {}) const;

  // What a file that extends the scenario has to hold, to do what all of the settings do.
  Node layer_for(const std::vector<Setting>& further) const;

  // The scenario's own file and the files that it extends.
  const std::vector<std::string>& files() const { return layers_.files; }

  // The top layer's own `name`, or else that of its file.
  const std::string& label() const { return layers_.label; }

  // These can each be read while the rest of the scenario is invalid.
  std::optional<SweepBlock> sweep() const;
  std::int64_t seed() const;
  int replications() const;

 private:
  Scenario read_alone(const std::string& key) const;

  Problems problems_;
  Layers layers_{Node::of(Node::Kind::map)};
  std::vector<Setting> settings_;
};

SharedScenario load_scenario(const std::string& path_or_name,
                             const std::vector<Setting>& settings = {});

// Errors call the text `source`.
SharedScenario parse_scenario(std::string text, const std::string& source,
                              const std::vector<Setting>& settings = {});

}  // namespace racksim

// The scenario that a request of the page describes.
#pragma once

#include <string>
#include <vector>

#include "run/run.hpp"
#include "scenario/load.hpp"
#include "scenario/yaml/json.hpp"

namespace racksim {

// What the server was started with. It is all that a request can have of this machine's files.
struct Start {
  std::string name;  // As another file extends it: a built-in name, or an absolute path.
  Draft draft;
  RunOptions options;
};

// The name under which the page exports a fault model that it made from a log.
inline constexpr const char* model_file = "log-model.yaml";

// One control may set several keys alike. Its key is then theirs, with this between them.
inline constexpr char key_separator = '|';
std::vector<Setting> settings_for(const std::string& key, const std::string& value);

class WhatIf {
 public:
  // `state` is a Design of page/state.js. Throws InputError.
  WhatIf(const Start& start, const Json& state);

  Draft draft() const;
  // With only the changes of presets, which decide what keys there are to change.
  Draft before_tuning() const;
  const Draft& unchanged() const { return unchanged_; }

  // Checks the limits too. Throws InputError.
  std::shared_ptr<Plan> plan(const std::vector<Setting>& further = {}) const;

  const std::vector<std::pair<std::string, std::string>>& changes() const { return changes_; }
  const std::vector<std::string>& parents() const { return parents_; }
  const RunOptions& options() const { return options_; }

 private:
  Draft with_changes(std::string_view key_ending) const;

  RunOptions options_;
  Draft unchanged_;
  std::vector<std::string> parents_;  // What an exported file extends.
  std::vector<std::pair<std::string, std::string>> changes_;
};

}  // namespace racksim

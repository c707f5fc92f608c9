// For each key, a value that changes a result, and scenarios to try it in.
#pragma once

#include <string>
#include <vector>

namespace racksim::testing {

struct KeyTrial {
  std::string setting;            // KEY=VALUE
  std::vector<std::string> with;  // Further settings that its effect needs.
  std::string part;               // The key in VALUE that is tried, if it cannot be set alone.
};

// One small job, and nothing that fails.
extern const std::string bare_scenario;
// Settings that add faults of each component, and then also traffic, a second hall and a power cap.
extern const std::vector<std::string> faults_of_each_kind;
extern const std::vector<std::string> busy_site;

// `settings`, and after them those that the trial's key needs beside it to be valid.
std::vector<std::string> settings_around(const KeyTrial& trial, std::vector<std::string> settings);

const std::vector<KeyTrial>& key_trials();

}  // namespace racksim::testing

// Changes to a scenario from outside its files, as by `--set`.
#pragma once

#include <string>
#include <vector>

#include "scenario/yaml/node.hpp"

namespace racksim {

struct Setting {
  std::string assignment;      // KEY=VALUE
  std::string flag = "--set";  // Where errors say that it came from.
};

// Applies the settings in order. Each KEY is dotted, and each VALUE is plain text or YAML.
void apply_settings(Node& document, const std::vector<Setting>& settings, Problems& problems);

}  // namespace racksim

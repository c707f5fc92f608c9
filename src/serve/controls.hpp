// The page's controls, made from the declarations of their keys.
#pragma once

#include <string>
#include <vector>

#include "scenario/schema/shape.hpp"
#include "serve/what_if.hpp"

namespace racksim {

struct Control {
  std::string key;  // Or several, as settings_for() takes them.
  std::string group;
  std::string label;
  const Key* declaration = nullptr;  // Null for a key that is not known.
  std::vector<std::string> choices;  // Empty unless it takes nothing else.
  std::string value;                 // Empty if the scenario has none.
  std::string usual;                 // The value before any tuning.
};

// The main ones, and then one for each further key that is changed or among `added`. It also
// serves while the changes make the scenario invalid.
std::vector<Control> controls_of(const WhatIf& what_if, const std::vector<std::string>& added);

Json to_json(const Control& control);

}  // namespace racksim

// The values that a control offers.
#pragma once

#include "serve/controls.hpp"

namespace racksim {

// Its choices, or round values about its usual one in rising order, as far as they fit the rest of
// the scenario.
std::vector<std::string> offers_of(const Control& control, const WhatIf& what_if);

}  // namespace racksim

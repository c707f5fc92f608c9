// A figure that a real run had.
#pragma once

#include <string>

#include "base/problems.hpp"

namespace racksim {

struct ObservedFigure {
  std::string figure;
  double value = 0;
  double last_digit = 0;  // The value may have been rounded by half of this.
};

// From FIGURE=VALUE. Throws InputError.
ObservedFigure parse_observed(const std::string& text, const Origin& origin);

}  // namespace racksim

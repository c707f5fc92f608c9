#include "study/calibration/observed_figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "study/goal.hpp"

namespace racksim {

ObservedFigure parse_observed(const std::string& text, const Origin& origin) {
  const auto equals = text.find('=');
  const std::string example = fmt::format(
      "found {}; expected FIGURE=VALUE with a plain number or a share, as in goodput=88% or "
      "mtbi_gpu_hours=31000",
      quote(text));
  if (equals == std::string::npos) refuse(origin, "", example);
  ObservedFigure observed{parse_figure(text.substr(0, equals), origin)};
  if (is_of_outlook(observed.figure))
    refuse(origin, observed.figure, "an outlook cannot be observed. Name the figure alone");
  const std::string value(trim(text.substr(equals + 1)));
  try {
    observed.value =
        parse_quantity(value, is_share(observed.figure) ? Dimension::share : Dimension::amount);
  } catch (const BadQuantity&) {
    refuse(origin, "", example);
  }
  if (is_share(observed.figure) && observed.value > 1)
    refuse(origin, "",
           value.ends_with('%')
               ? observed.figure + " is at most 100%"
               : fmt::format("{} is a share of 1. Write {}%", observed.figure, observed.value));
  // The same text with only its last digit, as 1, tells how large that digit is.
  if (value.find_first_of("eE/") == std::string::npos) {
    std::string unit = value;
    std::ranges::replace_if(
        unit, [](char letter) { return letter >= '1' && letter <= '9'; }, '0');
    unit[unit.rfind('0')] = '1';
    observed.last_digit = std::abs(
        parse_quantity(unit, is_share(observed.figure) ? Dimension::share : Dimension::amount));
  }
  return observed;
}

}  // namespace racksim

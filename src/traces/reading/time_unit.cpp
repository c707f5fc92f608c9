#include "traces/reading/time_unit.hpp"

#include <array>
#include <cmath>

#include "base/units.hpp"

namespace racksim {

std::optional<double> seconds_in(std::string_view unit) {
  try {
    const std::optional<Unit> found = find_unit(unit, Dimension::time);
    if (!found) return {};
    return found->factor * std::pow(10.0, found->exponent);
  } catch (const BadQuantity&) {
    return {};
  }
}

std::optional<NumberedDates> numbered_dates_for(double number) {
  constexpr double year_1990 = 631'152'000;
  constexpr double year_2100 = 4'102'444'800;
  constexpr std::array<NumberedDates, 5> ways{{{"spreadsheet serial days", 86400, 25569},
                                               {"Unix seconds", 1},
                                               {"Unix milliseconds", 1e-3},
                                               {"Unix microseconds", 1e-6},
                                               {"Unix nanoseconds", 1e-9}}};
  for (const NumberedDates& way : ways) {
    const double seconds = (number - way.epoch) * way.unit;
    if (seconds >= year_1990 && seconds < year_2100) return way;
  }
  return {};
}

}  // namespace racksim

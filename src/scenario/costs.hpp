// Who pays for what. The prices of hardware are with its platform, and those of parts with the
// shop.
#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"

namespace racksim {

enum class Billed { fleet, job };

struct Costs {
  std::string currency;
  Billed billed = Billed::fleet;
  double credit = 0;
  Duration lifetime{};
  std::optional<double> crew_hour;
  std::optional<double> kwh;
};

}  // namespace racksim

// A scenario's scripted faults, with the parts that they name looked up.
#pragma once

#include <optional>

#include "topology/parts.hpp"

namespace racksim {

// Adds a problem if there is no such part. `position` is that of the entry in the script.
std::optional<Part> scripted_part(const Scenario& scenario, const Layout& layout, int position,
                                  Problems& problems);

}  // namespace racksim

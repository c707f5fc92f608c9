// Bursts, by moments: from the excess of pairs of outages that begin close together.
#pragma once

#include <optional>
#include <span>

#include "scenario/fault_patterns.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

// Absent unless the log shows them significantly.
std::optional<Burst> fit_bursts(std::span<const LoggedOutage> faults);

}  // namespace racksim

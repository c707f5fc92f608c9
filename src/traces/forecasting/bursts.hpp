// Events that took many hosts down at once. They say nothing of the usual rate, and one of long ago
// can still decide the spares.
#pragma once

#include <vector>

#include "traces/outage_log.hpp"

namespace racksim {

using BurstOfOutages = std::vector<LoggedOutage>;

struct SplitLog {
  OutageLog usual;  // Without the bursts. It still has an outage.
  std::vector<BurstOfOutages> bursts;
};

SplitLog split_off_bursts(const OutageLog& log);

}  // namespace racksim

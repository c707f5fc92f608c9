// Logs that have the day of each outage, but not its time.
#pragma once

#include "traces/outage_log.hpp"

namespace racksim {

// Gives their outages random times within their days, or they would all be down at midnight. Bursts
// stay together, and the log covers all of its last day. Any other log stays as it is.
OutageLog with_times_of_day(OutageLog log);

}  // namespace racksim

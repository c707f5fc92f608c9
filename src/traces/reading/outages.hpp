// From timed rows to outages: merged, cut to the time covered, and in an order of their own.
#pragma once

#include "traces/outage_log.hpp"
#include "traces/reading/log_times.hpp"
#include "traces/reading/raw_log.hpp"

namespace racksim {

// Throws InputError if no outage is left, or if it cannot be told which rows are outages.
OutageLog assemble_outages(TimedLog timed, LogContents& contents);

}  // namespace racksim

// The time that a log covers, which its first and last times need not be.
#pragma once

#include "traces/reading/log_times.hpp"

namespace racksim {

struct LogSpan {
  Duration from{};
  Duration to{};
};

// Leaves out the rows that are far off in time, and takes far-off ends as open. The log needs a
// row. Throws InputError if it covers no time, or if that time cannot be told.
LogSpan settle_span(TimedLog& log, RowBook& book);

}  // namespace racksim

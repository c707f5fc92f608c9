// What is different about the rows of a job's history. A job that stops again has resumed in
// between.
#pragma once

#include "traces/reading/log_times.hpp"

namespace racksim {

// Throws InputError for rows that would swallow later ones.
void settle_job_stops(TimedLog& log, RowBook& book);

}  // namespace racksim

// Makes one outage of the rows that tell of it.
#pragma once

#include <vector>

#include "traces/reading/log_times.hpp"

namespace racksim {

// Leaves the faults, of which no two of a host overlap or touch, and the rows of planned work. An
// outage has the cause of its first row. Ties go by the causes' numbers.
void merge_rows(std::vector<TimedRow>& rows, Duration repair, RowBook& book);

}  // namespace racksim

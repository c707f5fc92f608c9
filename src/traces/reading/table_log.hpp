// A log with a row for each outage: CSV, or the output of `sacctmgr -P show event`.
#pragma once

#include <string_view>

#include "traces/reading/columns.hpp"
#include "traces/reading/raw_log.hpp"

namespace racksim {

// Bad rows are rejected in the book. Throws InputError if there is no table.
void read_table_log(std::string_view text, const ColumnChoice& choice, RawLog& log,
                    LogContents& contents);

}  // namespace racksim

// The flags of the commands that read a log, and that write a file to extend.
#pragma once

#include "cli/output.hpp"
#include "traces/fitting/model_text.hpp"

namespace racksim {

// TRACE, --hosts and --gpus-per-host.
std::vector<Flag> logged_fleet_flags();
std::vector<Flag> log_reading_flags();
// --format, for the report on standard output, and -o.
std::vector<Flag> model_output_flags();

LoggedFleet logged_fleet_of(const Arguments& arguments);
LogOptions log_options_of(const Arguments& arguments);

}  // namespace racksim

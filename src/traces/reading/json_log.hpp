// The InfiniteHBD form: a JSON list of events, each the start or the end of a fault on a node.
#pragma once

#include <string>

#include "traces/reading/raw_log.hpp"

namespace racksim {

// Bad events are rejected in the book. Throws InputError if the text is not a JSON list.
void read_json_log(std::string text, RawLog& log, LogContents& contents);

}  // namespace racksim

// What was read from a log, in the words and fields that all reports on logs share.
#pragma once

#include <string>

#include "report/text/text_layout.hpp"
#include "scenario/yaml/json.hpp"
#include "traces/fitting/model_text.hpp"

namespace racksim {

// With their numbers of outages, the commonest first.
std::vector<std::pair<std::string, std::int64_t>> causes_by_count(const OutageLog& log);

std::string describe_log(const OutageLog& log, const LoggedFleet& fleet);
Rows reading_rows(const OutageLog& log);
std::string reading_text(const OutageLog& log);
Json reading_json(const OutageLog& log);

}  // namespace racksim

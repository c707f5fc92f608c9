// What `fit` found in a log, and how each candidate compares with it.
#pragma once

#include <string>

#include "report/text/text_layout.hpp"
#include "traces/fitting/fit.hpp"

namespace racksim {

std::string fit_text(const OutageLog& log, const Fit& fit);
std::string fit_json(const OutageLog& log, const Fit& fit);

// With their numbers of outages, the commonest first.
std::vector<std::pair<std::string, std::int64_t>> causes_by_count(const OutageLog& log);

// Words that the text and the HTML report share.
std::string describe_log(const OutageLog& log, const Fit& fit);
Rows reading_rows(const OutageLog& log);
Rows estimate_rows(const Fit& fit);
std::string verdict_on(const Candidate& candidate, const Fit& fit);

}  // namespace racksim

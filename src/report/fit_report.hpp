// What `fit` found in a log, and how each candidate compares with it.
#pragma once

#include <string>

#include "report/log_report.hpp"
#include "traces/fitting/fit.hpp"

namespace racksim {

std::string fit_text(const OutageLog& log, const Fit& fit);
std::string fit_json(const OutageLog& log, const Fit& fit);

// Words that the text and the HTML report share.
Rows estimate_rows(const Fit& fit);
std::string verdict_on(const Candidate& candidate, const Fit& fit);

}  // namespace racksim

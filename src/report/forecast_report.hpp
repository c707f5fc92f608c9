// What `forecast` predicts, and how the same method did on the log's own past.
#pragma once

#include "report/log_report.hpp"
#include "traces/forecasting/forecast.hpp"

namespace racksim {

std::string forecast_text(const OutageLog& log, const Forecast& forecast);
std::string forecast_json(const OutageLog& log, const Forecast& forecast);

// Words that the text and the HTML report share. A table's first row is its header.
std::string answer_of(const Forecast& forecast);
Rows forecast_rows(const Forecast& forecast);
std::string verdict_on_past(const Forecast& forecast);
Rows back_test_rows(const Forecast& forecast);

}  // namespace racksim

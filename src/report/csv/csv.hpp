// Results as CSV.
#pragma once

#include <string>
#include <vector>

#include "report/findings.hpp"
#include "report/text/text_layout.hpp"
#include "results/result.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

// One row under its header: each figure's mean, with `_lo` and `_hi` beside it.
std::string run_csv(const Result& result);
// A row for each replication, with its own value of each figure.
std::string runs_csv(const Result& result);
std::string size_csv(const Inventory& cluster, std::optional<std::int64_t> bought);
std::string check_csv(const std::vector<CheckedScenario>& scenarios);

// As `fit` reads it. Time 0 is the beginning of 2000 in UTC, and an open outage has no end.
std::string outages_csv(const OutageLog& log);

// The columns of a figure: its mean, the interval unless the layout fixes it, and the percentiles
// of an outlook.
void add_headings(const std::string& figure, std::vector<std::string>& header);
void add_cells(const std::string& figure, const Estimate& estimate, std::vector<std::string>& row);

std::string text_cell(std::string_view text);
std::string number_cell(double value);
std::string csv_line(const std::vector<std::string>& cells);

// All cells are text.
std::string rows_csv(const std::vector<std::vector<std::string>>& rows);

}  // namespace racksim

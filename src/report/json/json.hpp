// Results as JSON. Nothing in them depends on the machine or the wall clock.
#pragma once

#include <string>
#include <vector>

#include "report/findings.hpp"
#include "results/result.hpp"

namespace racksim {

std::string run_json(const Result& result);
std::string size_json(const Inventory& cluster, std::optional<std::int64_t> bought);
std::string check_json(const std::vector<CheckedScenario>& scenarios);

// An array of objects, whose keys are the first row.
std::string rows_json(const std::vector<std::vector<std::string>>& rows);

// A string with its quotes and escapes.
std::string json_string(const std::string& text);

}  // namespace racksim

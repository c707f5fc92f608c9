// Scenarios from text, and their results.
#pragma once

#include <string>
#include <vector>

#include "run/run.hpp"
#include "scenario/load.hpp"

namespace racksim::testing {

// Each setting is KEY=VALUE. Errors call the text "test.yaml".
SharedScenario scenario_from(const std::string& yaml,
                             const std::vector<std::string>& settings = {});
Result run_yaml(const std::string& yaml, const std::vector<std::string>& settings = {},
                const RunOptions& options = {});

// What loading and planning it throws as an InputError, or "" if it is accepted.
std::string error_from(const std::string& yaml, const std::vector<std::string>& settings = {});

inline double mean(const Result& result, const std::string& figure) {
  return result.figure(figure).mean;
}

}  // namespace racksim::testing

// One line of an event log. Time is counted in microseconds, which a double holds exactly.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>
#include <stdexcept>
#include <string>

namespace racksim::testing {

using LogLine = nlohmann::json;

constexpr double microseconds_a_second = 1e6;

inline double microseconds_in(const LogLine& line, const char* field) {
  return std::round(line.at(field).get<double>() * microseconds_a_second);
}

inline const std::string& word_in(const LogLine& line, const char* field) {
  return line.at(field).get_ref<const std::string&>();
}

inline void require_of_log(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

}  // namespace racksim::testing

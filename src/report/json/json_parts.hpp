// What the JSON reports have in common.
#pragma once

#include <string>

#include "racksim/estimate.hpp"
#include "scenario/yaml/json.hpp"

namespace racksim {

// The versions of the format and of the program.
Json json_header();

Json estimate_json(const Estimate& estimate);

// A whole number where it is one, unless it is a share.
Json plain_json(double value, bool is_share);

// Null if none is named.
Json currency_json(const std::string& currency);

std::string json_page(const Json& json);

}  // namespace racksim

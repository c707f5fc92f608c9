// The version that each stored JSON file carries.
#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/problems.hpp"
#include "scenario/yaml/json.hpp"

namespace racksim {

// Throws InputError, or Json::exception if the file states no format.
inline void refuse_newer_format(const Json& file, int known, const Origin& origin) {
  if (const auto found = file.at("format").get<double>(); found > known) {
    refuse(
        origin, "format",
        fmt::format("found {}; this racksim reads format {}. Use a newer racksim", found, known));
  }
}

}  // namespace racksim

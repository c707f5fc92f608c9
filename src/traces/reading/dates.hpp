// Dates as databases, programs, spreadsheets and people spell them.
#pragma once

#include <optional>
#include <string_view>

#include "traces/reading/timestamp.hpp"

namespace racksim {

// `text` is in lower case, with single spaces. `zone` tells what a name such as `cst` means.
std::optional<Timestamp> parse_date(std::string_view text, const Zone& zone);

}  // namespace racksim

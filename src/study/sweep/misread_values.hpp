// Lists of a sweep's values that would be read otherwise than they were meant.
#pragma once

#include <string>
#include <vector>

#include "base/problems.hpp"

namespace racksim {

// Throws an InputError with the right spelling for a comma that groups a number's digits, as in
// 16,384, and for a unit that is given once for several values, as in 1,2,5min. Each value has the
// blanks that were around it, since a comma before a blank groups no digits.
void refuse_misread_values(const std::string& key, const std::vector<std::string>& values,
                           const Origin& origin);

}  // namespace racksim

#include "model/jobs/open_causes.hpp"

#include <algorithm>

namespace racksim {

void OpenCauses::follow(double pace, CauseId last_fault, CauseId repaired) {
  constexpr double noise = 1e-9;  // Measured rates are exact to about twelve digits.
  if (pace == 1) {
    open_.clear();
  } else if (pace < pace_ * (1 - noise)) {
    open_.push_back(last_fault);
  } else if (pace > pace_ * (1 + noise) && open_.size() > 1) {
    // A fault that was hidden behind an earlier one has taken over from it by the time it ends.
    const auto ended = std::find(open_.begin(), open_.end(), repaired);
    open_.erase(ended == open_.end() ? open_.begin() : ended);
  }
  pace_ = pace;
}

}  // namespace racksim

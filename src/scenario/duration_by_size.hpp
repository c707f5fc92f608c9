// A length of time that may grow with the size of a job.
#pragma once

#include <map>
#include <utility>

#include "base/time.hpp"

namespace racksim {

class DurationBySize {
 public:
  DurationBySize() = default;
  explicit DurationBySize(Duration fixed) : fixed_(fixed) {}
  // It takes at least two sizes, and no length of 0.
  explicit DurationBySize(std::map<int, Duration> by_gpus) : by_gpus_(std::move(by_gpus)) {}

  bool is_fixed() const { return by_gpus_.empty(); }
  Duration at(int gpus) const { return is_fixed() ? fixed_ : by_power_law(gpus); }

 private:
  Duration by_power_law(int gpus) const;

  Duration fixed_{};
  std::map<int, Duration> by_gpus_;
};

}  // namespace racksim

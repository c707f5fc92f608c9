// A log of a million rows, to time `fit` on.
#pragma once

#include <string>

#include "measures.hpp"

namespace racksim {

class LargeLog {
 public:
  LargeLog();
  ~LargeLog();
  LargeLog(const LargeLog&) = delete;
  LargeLog& operator=(const LargeLog&) = delete;

  // On one core, and with the resampled model, which is the largest file.
  Usage usage_of_fit(const std::string& program) const;

 private:
  std::string stem_;
};

}  // namespace racksim

// Progress on standard error: a bar on a terminal, or lines for a program under RACKSIM_PROGRESS.
#pragma once

#include <chrono>
#include <string>

namespace racksim {

class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar();  // Wipes the line.
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(int done, int all);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool as_lines_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point began_ = Clock::now();
  Clock::time_point last_drawn_ = began_;
};

}  // namespace racksim

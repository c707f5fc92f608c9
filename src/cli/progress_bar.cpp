#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "base/quantity.hpp"
#include "io/output_file.hpp"
#include "report/text/text_layout.hpp"

namespace racksim {
namespace {

bool can_redraw_a_line() {
  const char* const terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      as_lines_(std::getenv("RACKSIM_PROGRESS") != nullptr),
      on_terminal_(!as_lines_ && can_redraw_a_line()) {}

ProgressBar::~ProgressBar() {
  if (drawn_ && on_terminal_) write_all(STDERR_FILENO, "\r\x1b[K");
}

void ProgressBar::show(int done, int all) {
  constexpr int width = 30;
  const Clock::time_point now = Clock::now();
  if (drawn_ && now - last_drawn_ < std::chrono::milliseconds{50}) return;
  last_drawn_ = now;
  drawn_ = true;
  if (as_lines_) write_all(STDERR_FILENO, fmt::format("progress: {} {} {}\n", done, all, label_));
  if (!on_terminal_) return;
  const double seconds_left =
      std::chrono::duration<double>(now - began_).count() * (all - done) / done;
  write_all(STDERR_FILENO, fmt::format("\r{:{}} {}/{} {}, {} left\x1b[K",
                                       bar(1.0 * done / all, width), width, done, all, label_,
                                       round_quantity(std::ceil(seconds_left), Dimension::time)));
}

}  // namespace racksim

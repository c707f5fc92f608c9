// The program: what each way of ending prints and returns.
#include <unistd.h>

#include <csignal>

#include "cli/command_line.hpp"
#include "cli/log.hpp"
#include "io/output_file.hpp"
#include "racksim/input_error.hpp"

namespace racksim {
namespace {

const pid_t program_id = ::getpid();

// Ending by the signal itself lets a calling script stop as well. Workers follow their parent.
void on_interrupt(int signal) {
  // A worker has this handler for a moment after it is forked.
  if (::getpid() == program_id)
    write_all(STDERR_FILENO,
              signal == SIGINT ? "\nracksim: interrupted\n" : "\nracksim: terminated\n");
  (void)std::signal(signal, SIG_DFL);
  (void)std::raise(signal);
}

ExitStatus run_program(std::vector<std::string> words) {
  for (const int signal : {SIGINT, SIGTERM}) {
    if (std::signal(signal, on_interrupt) == SIG_IGN) (void)std::signal(signal, SIG_IGN);
  }
  // A closed pipe and a file that grows too large become errors that can be reported.
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
  (void)std::signal(SIGCHLD, SIG_DFL);
  try {
    return dispatch(all_commands(), std::move(words));
  } catch (const InputError& error) {
    log_error(error.what());
    return ExitStatus::bad_input;
  } catch (const std::bad_alloc&) {
    log_error("out of memory. Use fewer GPUs or replications, or allow it more");
  } catch (const std::exception& error) {
    log_error(error.what());
  }
  return ExitStatus::failure;
}

}  // namespace
}  // namespace racksim

int main(int argc, char** argv) {
  return static_cast<int>(racksim::run_program({argv + 1, argv + argc}));
}

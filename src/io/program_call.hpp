// Runs another program, without a shell.
#pragma once

#include <string>
#include <vector>

namespace racksim {

struct ProgramOutcome {
  bool found = true;
  bool succeeded = false;
  std::string output;
  std::string errors;  // What it wrote to standard error.
};

// The program gets no standard input. It gets this process's environment, less each variable whose
// NAME= begins with one of `withheld`.
ProgramOutcome call_program(const std::vector<std::string>& words,
                            const std::vector<std::string>& withheld = {});

}  // namespace racksim

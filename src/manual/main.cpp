// Writes the man page and the bash completion into the current folder.
#include <iostream>

#include "cli/output.hpp"
#include "io/text_file.hpp"
#include "manual/manual.hpp"

int main(int argc, char** argv) {
  using namespace racksim;
  try {
    if (argc != 2) throw std::runtime_error("usage: racksim_manual PATH/completion.bash");
    OutputFile page("racksim.1");
    deliver(page, man_page(all_commands()));
    OutputFile completion("racksim.bash");
    deliver(completion, read_text_file(argv[1], 1 << 20) + completion_table(all_commands()));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

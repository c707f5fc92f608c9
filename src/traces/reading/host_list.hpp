// The hosts that one cell of a log names.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace racksim {

// what() has the remedy.
struct BadHosts : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Expands `gpu[01-04,07]`, `gpu{1..4}` and `gpu01-gpu04`, and lists such as `gpu1, gpu2`. Anything
// else is one name. Throws BadHosts.
std::vector<std::string> hosts_in(std::string_view cell);

}  // namespace racksim

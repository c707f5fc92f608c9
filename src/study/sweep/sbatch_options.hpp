// From what the user gives with --sbatch to the arguments of sbatch.
#pragma once

#include <string>
#include <vector>

namespace racksim {

// Each text holds one option or several. Each comes back as one word, --NAME=VALUE or -XVALUE, so
// that no value can be taken for the script. Throws InputError, also for an option that would keep
// racksim from following the array.
std::vector<std::string> read_sbatch_options(const std::vector<std::string>& texts);

// The clusters among which sbatch will choose, by these words or else by the environment. It is
// empty for the local cluster, and may be the one word "all".
std::vector<std::string> clusters_asked_for(const std::vector<std::string>& options);

}  // namespace racksim

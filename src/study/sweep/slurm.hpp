// Fills a sweep's store through a Slurm job array, each task of which runs one shard.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "study/sweep/sweep.hpp"

namespace racksim {

struct SlurmOptions {
  std::vector<std::string> command;  // Runs the same sweep on a node, once --shard is added.
  std::vector<std::string> sbatch;   // The options for sbatch, as the user wrote them.
  int most_tasks = 1000;
  std::function<void(const std::string&)> tell;
};

// Returns when each valid point is in the store. An array that the same command left behind is
// waited for. Tasks that fail are submitted twice more, unless some were cancelled. Ctrl-C cancels
// the array.
void fill_store_on_slurm(const Sweep& sweep, const SlurmOptions& options);

}  // namespace racksim

// What the benchmark times. Each run has a process of its own, whose peak memory is its alone.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scenario/load.hpp"

namespace racksim {

struct Usage {
  double seconds = 0;
  double interruptions = 0;  // These three are over all replications.
  double faults = 0;
  double replications = 0;
  double megabytes = 0;    // Resident in the largest of the processes that it starts.
  double cpu_seconds = 0;  // Of all of those.
};

// `body` fills in all but the times and the memory.
Usage usage_of(const std::function<Usage()>& body);

// On one core, from planning to the result.
Usage usage_of_run(const SharedScenario& scenario);

// From a request to stop, made so many seconds into the run, until its workers are gone.
double seconds_to_cancel(const SharedScenario& scenario, double after);

// Of prometheus-32k, over as many seeds.
double seconds_for_sweep(int points, int cores);

// The first word is the program.
Usage usage_of_program(const std::vector<std::string>& words);

// What a shell command prints as the last line of its output.
double seconds_told_by(const std::string& command);

}  // namespace racksim

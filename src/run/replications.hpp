// Runs replications in the pool of workers, many on one engine.
#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "model/books/observation.hpp"
#include "model/books/tally.hpp"
#include "plan/plan.hpp"

namespace racksim {

struct Batch {
  std::uint64_t seed = 0;
  std::uint64_t first = 0;  // The number of its first replication.
  int count = 0;
};

struct RunOrder {
  std::uint64_t replication = 0;
  Intervention intervention;
};

// The callbacks run in the calling process.
struct Execution {
  int processes = 0;     // 0: all usable cores.
  std::stop_token stop;  // A request ends the work at once, with Cancelled.
  std::function<void(int done, int all)> on_progress;
  // As each run ends, with its place in the order asked for.
  std::function<void(int index, const Tally&)> on_tally;
  Listener listener;
  std::uint64_t listened_replication = 0;
  Duration sample_every = forever;

  // For runs that are only a means to the result, and so are not told of.
  Execution in_silence() const { return {processes, stop}; }
};

// Both return the tallies in the order asked for, whichever finishes first.
std::vector<Tally> run_replications(const Plan& plan, const Batch& batch,
                                    const Execution& execution);
std::vector<Tally> run_orders(const Plan& plan, std::uint64_t seed,
                              const std::vector<RunOrder>& orders, const Execution& execution);

}  // namespace racksim

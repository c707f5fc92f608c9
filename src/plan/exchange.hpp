// The gradient exchange of each step: a ring all-reduce among the model's copies in each building,
// and another among the buildings. A broadcast of weights is one as well, along a chain.
#pragma once

#include <optional>
#include <vector>

#include "plan/job_setting.hpp"

namespace racksim {

// Seconds that the two stages take.
struct ExchangeTimes {
  double inside = 0;  // In the slowest building.
  double across = 0;

  bool operator==(const ExchangeTimes&) const = default;
};

// All hops of a ring move in step, at the rate of the slowest.
struct Ring {
  std::vector<Route> hops;
  double bytes = 0;  // Over each hop.
  double delay_seconds = 0;
};

struct Exchange {
  double compute_seconds = 0;
  double overlap = 0;
  int buckets = 1;
  int sync_every = 1;
  double gradient_bytes = 0;
  int copy_gpus = 1;                   // Over which one copy of the data is spread.
  Table<BuildingId, int> fabric_gpus;  // All that share each fabric.
  std::vector<BuildingId> members;     // All that it can run in, in the order of the ring.
  Table<BuildingId, int> usual_gpus;   // The holder's, on the finished and healthy site.
  ExchangeTimes healthy;
  bool is_chain = false;  // The bytes go once from the first member to the last.

  // On average, since not every step need cross buildings.
  double step_seconds(const ExchangeTimes& times) const;

  // The bytes a second that each hop of the ring carries on average.
  double mean_rate(const Ring& ring, const ExchangeTimes& times) const {
    return ring.bytes / step_seconds(times) / sync_every;
  }

  // The speed of steps as a share of that at the times `full`, and at most 1.
  double pace(const ExchangeTimes& times, const ExchangeTimes& full) const;

  // The times of the full rate while the ring has only these buildings. One that is cut off or yet
  // to open adds nothing to them, and a spare in another building is a slowdown.
  ExchangeTimes at_full_rate(const std::vector<BuildingId>& in_ring, const Site& site) const;

  // What a building's fabric would carry in a step if all of its GPUs sent as the holder's `gpus`
  // there do. The holder cannot use the others' share of the fabric.
  double fabric_bytes(BuildingId building, int gpus) const;

  // The two stages on the healthy and otherwise idle network, with so many GPUs in each building.
  double healthy_inside(const Table<BuildingId, int>& gpus_in, const Site& site) const;
  double healthy_across(const Table<BuildingId, int>& gpus_in, const Site& site) const;

  // A chain begins at its source, wherever the holder's GPUs are.
  bool takes_part(BuildingId member, const Table<BuildingId, int>& gpus_in) const {
    return gpus_in[member] > 0 || (is_chain && member == members.front());
  }

  // Each of `buildings` must have a path to the first hub.
  Ring ring_over(const std::vector<BuildingId>& buildings, const Site& site,
                 const Bandwidths& bandwidths) const;
};

inline bool crosses_bag(const std::optional<Exchange>& exchange) {
  return exchange && exchange->members.size() > 1;
}

using Exchanges = Table<HolderId, const Exchange*>;

// Throws InputError if the model does not fit the job. `speed` is the job's relative speed.
Exchange plan_exchange(const JobSetting& setting, double speed);

// From a building to all workers, once in `period_seconds`.
Exchange plan_broadcast(const JobSetting& workers, BuildingId source, double bytes,
                        double period_seconds);

}  // namespace racksim

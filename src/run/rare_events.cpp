#include "run/rare_events.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "run/mishaps.hpp"

namespace racksim {
namespace {

// Forced runs make up the faults that the replications lack of a number that grows slowly with
// theirs. All together are at most twice the replications, but for two of each.
std::vector<int> runs_to_force(const Plan& plan, double replications) {
  const double wanted = std::min(replications, 10 + 2 * std::sqrt(replications));
  std::vector<double> lacking;
  lacking.reserve(plan.rare_faults.size());
  for (const RareFault& rare : plan.rare_faults)
    lacking.push_back(std::max(0.0, wanted - replications * rare.expected));
  const double all = std::accumulate(lacking.begin(), lacking.end(), 0.0);
  std::vector<int> runs;
  for (const double own : lacking) {
    const double granted = own * std::min(1.0, 2 * replications / all);
    runs.push_back(own < 1 ? 0 : std::max(2, static_cast<int>(std::lround(granted))));
  }
  return runs;
}

}  // namespace

int forced_runs(const Plan& plan, int replications) {
  if (replications < 2) return 0;
  const std::vector<int> runs = runs_to_force(plan, replications);
  return std::accumulate(runs.begin(), runs.end(), 0);
}

RareRuns run_rare_events(const Plan& plan, const std::vector<Tally>& replications,
                         const Execution& execution) {
  const auto count = static_cast<int>(replications.size());
  if (count < 2) return {};
  RareRuns runs;
  std::vector<RunOrder> orders;

  const std::vector<int> to_force = runs_to_force(plan, count);
  for (int fault = 0; fault < std::ssize(to_force); ++fault) {
    // The highest bit keeps these numbers apart from those of replications and pilots.
    const std::uint64_t first = stream_named(plan.rare_faults[fault].key) << 24 | 1ULL << 63;
    for (int index = 0; index < to_force[fault]; ++index) {
      runs.forced.push_back({first + index, fault});
      orders.push_back({first + index, {.forced = fault}});
    }
  }

  // What a mishap costs depends on when it comes, so each is tried early, midway and late.
  constexpr int probes_of_each = 3;
  for (const Mishap& mishap : seldom_seen_mishaps(plan, replications)) {
    for (int index = 0; index < probes_of_each; ++index) {
      const int replication = index % count;
      const Instant at =
          time_zero + scaled(replications[replication].elapsed, (index + 0.5) / probes_of_each);
      runs.probes.push_back({mishap.name, mishap.allowance, replication});
      RunOrder& order = orders.emplace_back(RunOrder{static_cast<std::uint64_t>(replication)});
      for (const Fault& fault : mishap.faults) order.intervention.added.push_back({at, fault});
    }
  }

  std::vector<Tally> tallies = run_orders(plan, static_cast<std::uint64_t>(plan.scenario->seed),
                                          orders, execution.in_silence());
  auto tally = tallies.begin();
  for (ForcedRun& run : runs.forced) run.tally = std::move(*tally++);
  for (Probe& probe : runs.probes) probe.tally = std::move(*tally++);
  return runs;
}

}  // namespace racksim

#include "run/mishaps.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "plan/warm_up.hpp"

namespace racksim {
namespace {

constexpr int often_seen = 10;

template <class Count>
double total_of(const std::vector<Tally>& replications, Count count) {
  double total = 0;
  for (const Tally& tally : replications) total += static_cast<double>(count(tally));
  return total;
}

// Its key is far above those that draws and scripts give.
Fault staged_fault(const Part& part, Duration repair, int serial) {
  Fault fault{CauseId{0}, part, repair, no_time, 1};
  fault.is_staged = true;
  fault.key = (std::uint64_t{1} << 60) + serial;
  return fault;
}

// Replicas, learners and copies in memory make it rare that a job goes back to its stored
// checkpoint.
void add_fall_back_to_storage(const Plan& plan, const std::vector<Tally>& replications,
                              std::vector<Mishap>& mishaps) {
  for (const JobId id : plan.jobs.ids()) {
    const Job& job = *plan.jobs[id].given;
    const auto rollbacks = [&](const Tally& tally) { return tally.jobs[id].storage_rollbacks; };
    const bool is_shielded = plan.jobs[id].training.goes_on_without_a_replica ||
                             job.checkpoint.memory || job.learner_count() > 1;
    if (!is_shielded || total_of(replications, rollbacks) >= often_seen) continue;
    mishaps.push_back({"restart", {staged_fault({Component::site, DomainId{0}, 0}, no_time, 0)}});
    return;
  }
}

// How much longer a domain that is found out of use may well stay so. Zero if none ever is.
Duration outage_left(const Plan& plan, bool hosts_run_out) {
  constexpr double longer_still = 0.25;
  Duration left{};
  std::pair<bool, double> most{false, 0};
  for (const ResolvedClass& fault_class : plan.faults.classes) {
    const FaultClass& given = *fault_class.given;
    const double backlog = draws_per_hour(fault_class, plan.layout) * to_hours(given.repair.mean());
    const std::pair rank{is_in_host(given.component) == hosts_run_out, backlog};
    if (given.component > Component::pod || backlog == 0 || rank <= most) continue;
    most = rank;
    left = look_back(given.repair, longer_still);
  }
  if (const auto& trace = plan.scenario->faults.trace; trace && !trace->outages.empty()) {
    std::vector<Duration> lengths;
    for (const Outage& outage : trace->outages) lengths.push_back(outage.length);
    left = std::max(left, look_back(Distribution::empirical(std::move(lengths)), longer_still));
  }
  return left;
}

// Of the classes whose bursts take hardware out of several domains. Null if there is none.
const FaultClass* largest_bursts(const Plan& plan) {
  const FaultClass* largest = nullptr;
  for (const FaultClass& given : plan.scenario->faults.classes) {
    if (!given.burst || given.burst->scope == BurstScope::domain || given.repair.mean() == no_time)
      continue;
    if (largest == nullptr || given.burst->size > largest->burst.value().size) largest = &given;
  }
  return largest;
}

// Of each job that seldom lacked a domain, the pool with the fewest spares.
std::set<PoolId> seldom_short_pools(const Plan& plan, const std::vector<Tally>& replications) {
  const auto spares_at = [&](const Place& place) {
    return plan.layout.pools[place.pool].spare_domains();
  };
  std::set<PoolId> pools;
  for (const Holding& holding : plan.layout.holdings) {
    const double short_runs = total_of(replications, [&](const Tally& tally) {
      return tally.jobs[holding.job].holding.short_of_hardware > no_time;
    });
    if (holding.borrows ||
        short_runs >= std::min(often_seen, static_cast<int>(replications.size())))
      continue;
    pools.insert(std::ranges::min(holding.places, {}, spares_at).pool);
  }
  return pools;
}

// A pool that is one domain short stays so until the first of its domains that are out is back.
void add_shortage(const Plan& plan, const std::vector<Tally>& replications,
                  std::vector<Mishap>& mishaps) {
  // Each spare that was never needed is taken to make a shortage this much less likely. A burst
  // goes on to a further part with a chance of its own.
  double for_each_unused_spare = 0.3;
  const FaultClass* const bursting = largest_bursts(plan);
  if (bursting != nullptr)
    for_each_unused_spare = std::max(for_each_unused_spare, 1 - 1 / bursting->burst.value().size);
  const auto safe_margin =
      static_cast<int>(std::ceil(std::log(0.01) / std::log(for_each_unused_spare)));
  int unused = safe_margin;
  for (const Tally& tally : replications)
    unused = std::min(unused, tally.fleet.spare_domains_free_min);
  const std::set<PoolId> pools = seldom_short_pools(plan, replications);
  if (unused == safe_margin || pools.empty()) return;

  const auto swaps = [](const Tally& tally) { return tally.fleet.domain_swaps; };
  const auto runouts = [](const Tally& tally) { return tally.fleet.spare_host_runouts; };
  const Duration left =
      outage_left(plan, 2 * total_of(replications, runouts) > total_of(replications, swaps));
  if (left == no_time) return;

  Mishap& shortage =
      mishaps.emplace_back(Mishap{"shortage", {}, std::pow(for_each_unused_spare, unused)});
  for (const PoolId id : pools) {
    const Pool& pool = plan.layout.pools[id];
    const int out = pool.spare_domains() + 1;
    // The repairs of one burst begin together, so all of the shortest is still to come.
    const Duration length = std::max(
        left / out, bursting != nullptr ? bursting->repair.quantile(1.0 / (out + 1)) : no_time);
    for (int index = 0; index < out; ++index) {
      const DomainId domain = pool.domains.rbegin()[index];
      shortage.faults.push_back(staged_fault({Component::domain, domain, number(domain)}, length,
                                             static_cast<int>(shortage.faults.size())));
    }
  }
}

// A class with a `lifetime` is no Poisson process, and so cannot be forced.
void add_worn_parts(const Plan& plan, const std::vector<Tally>& replications,
                    std::vector<Mishap>& mishaps) {
  constexpr double long_repair = 0.85;
  for (int index = 0; index < std::ssize(plan.faults.classes); ++index) {
    const ResolvedClass& resolved = plan.faults.classes[index];
    const FaultClass& given = *resolved.given;
    if (!given.ages()) continue;
    const double expected = draws_per_hour(resolved, plan.layout) * to_hours(plan.usual_length()) *
                            static_cast<double>(replications.size());
    if (expected == 0 || expected >= often_seen) continue;
    // Each job has its part in the class's faults, so one of them strikes in each.
    std::set<std::pair<Component, int>> struck;
    for (const Holding& holding : plan.layout.holdings) {
      const Place& place = holding.places[PlaceId{0}];
      const Component component = resolved.rates[plan.layout.pools[place.pool].platform].component;
      // A part that spans several domains is counted with the first of them.
      const Span own = parts_in(plan.layout, component, place.usual);
      const Span before = parts_in(plan.layout, component, {0, number(place.usual)});
      if (own.count + before.count > 0)
        struck.emplace(component, own.count > 0 ? own.first : before.past() - 1);
    }
    Mishap worn{"faults.classes." + given.name, {}, std::min(1.0, expected)};
    for (const auto& [component, part] : struck) {
      Fault& fault = worn.faults.emplace_back(
          staged_fault(part_numbered(plan.layout, component, part),
                       given.repair.quantile(long_repair), static_cast<int>(worn.faults.size())));
      fault.cause = resolved.cause;
      fault.fault_class = index;
      fault.is_staged = false;
    }
    mishaps.push_back(std::move(worn));
  }
}

}  // namespace

std::vector<Mishap> seldom_seen_mishaps(const Plan& plan, const std::vector<Tally>& replications) {
  std::vector<Mishap> mishaps;
  if (!plan.fails_at_random()) return mishaps;
  add_fall_back_to_storage(plan, replications, mishaps);
  add_shortage(plan, replications, mishaps);
  add_worn_parts(plan, replications, mishaps);
  return mishaps;
}

}  // namespace racksim

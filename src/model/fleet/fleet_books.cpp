#include "model/fleet/fleet_books.hpp"

#include <algorithm>

namespace racksim {

void FleetBooks::open() {
  counted_until_ = time_zero;
  tally_ = {};
  std::fill(jobs_.begin(), jobs_.end(), HoldingTally{});
  tally_.spare_domains_free_min = occupancy_.fit_spares();
}

void FleetBooks::charge_until(Instant now) {
  if (now <= counted_until_) return;
  const Duration length = now - counted_until_;
  counted_until_ = now;
  hosts_down_.add(hardware_.hosts_down(), length);
  fit_spares_.add(occupancy_.fit_spares(), length);
  if (degraded_domains_ > 0) degraded_seconds_ += degraded_domains_ * to_seconds(length);
  tally_.provisioned += gpu_time(provisioned_gpus_, length);
  bool an_owner_is_short = false;
  JobId last_short = no_id<JobId>;  // A job's holders come together.
  for (const Placement& placement : placements_) {
    const Holding& holding = placement.holding();
    HoldingTally& job = jobs_[holding.job];
    job.wanted += gpu_time(placement.wanted_gpus(), length);
    job.held += gpu_time(placement.held_gpus(), length);
    if (placement.held_gpus() == placement.wanted_gpus() || holding.job == last_short) continue;
    last_short = holding.job;
    job.short_of_hardware += length;
    an_owner_is_short = an_owner_is_short || !holding.borrows;
  }
  if (an_owner_is_short) tally_.short_of_hardware += length;
}

FleetTally FleetBooks::close(Instant now) {
  charge_until(now);
  FleetTally tally = tally_;
  tally.hosts_down_mean = hosts_down_.mean();
  tally.spare_domains_free_mean = fit_spares_.mean();
  if (now > time_zero)
    tally.degraded_domains_mean = degraded_seconds_ / to_seconds(now - time_zero);
  for (const HoldingTally& job : jobs_) {
    tally.wanted += job.wanted;
    tally.held += job.held;
    tally.domain_swaps += job.domain_swaps;
    tally.spare_host_runouts += job.spare_host_runouts;
  }
  return tally;
}

void FleetBooks::watch_spares(PoolId pool) {
  const auto needs_them = [&](const Placement& placement) {
    return placement.has_places(pool) && !placement.holding().borrows;
  };
  if (occupancy_.fit_spares(pool) < tally_.spare_domains_free_min &&
      std::any_of(placements_.begin(), placements_.end(), needs_them))
    tally_.spare_domains_free_min = occupancy_.fit_spares(pool);
}

}  // namespace racksim

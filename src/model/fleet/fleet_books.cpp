#include "model/fleet/fleet_books.hpp"

#include <algorithm>

namespace racksim {

void FleetBooks::open() {
  counted_until_ = time_zero;
  tally_ = {};
  std::fill(jobs_.begin(), jobs_.end(), HoldingTally{});
  tally_.spare_domains_free_min = occupancy_.fit_spares();
  follow_wants();
}

void FleetBooks::follow_wants() {
  std::fill(wanted_gpus_.begin(), wanted_gpus_.end(), 0);
  for (const Placement& placement : placements_)
    wanted_gpus_[placement.holding().job] += placement.wanted_gpus();
}

void FleetBooks::charge_until(Instant now) {
  if (now <= counted_until_) return;
  const Duration length = now - counted_until_;
  counted_until_ = now;
  hosts_down_.add(hardware_.hosts_down(), length);
  fit_spares_.add(occupancy_.fit_spares(), length);
  if (degraded_domains_ > 0) degraded_seconds_ += degraded_domains_ * to_seconds(length);
  tally_.provisioned += gpu_time(provisioned_gpus_, length);
  for (const JobId id : jobs_.ids()) {
    jobs_[id].wanted += gpu_time(wanted_gpus_[id], length);
    jobs_[id].held += gpu_time(wanted_gpus_[id], length);
  }
  bool an_owner_is_short = false;
  JobId last_short = no_id<JobId>;  // A job's holders come together.
  for (const HolderId holder : IdsIn<HolderId>{occupancy_.short_holders()}) {
    const Placement& placement = placements_[holder];
    const Holding& holding = placement.holding();
    HoldingTally& job = jobs_[holding.job];
    const int lacking = placement.wanted_gpus() - placement.held_gpus();
    job.held -= gpu_time(lacking, length);
    if (lacking > evictions_.gpus_claimed_by(holder)) {
      job.ran_out = true;
      tally_.ran_out = tally_.ran_out || !holding.borrows;
    }
    if (holding.job == last_short) continue;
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

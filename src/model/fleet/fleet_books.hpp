// Counts, over time, the hardware that is down, spare, wanted and held.
#pragma once

#include "base/gauge.hpp"
#include "model/books/tally.hpp"
#include "model/fleet/evictions.hpp"

namespace racksim {

class FleetBooks {
 public:
  FleetBooks(const Hardware& hardware, const Occupancy& occupancy, const Placements& placements,
             const Evictions& evictions, int jobs)
      : hardware_(hardware),
        occupancy_(occupancy),
        placements_(placements),
        evictions_(evictions),
        jobs_(jobs),
        wanted_gpus_(jobs) {}

  // At time 0. What was counted before is forgotten.
  void open();
  // Charges the time since the last call to the state being left.
  void charge_until(Instant now);
  FleetTally close(Instant now);
  LevelTimes hosts_down_times() const { return hosts_down_.times(); }
  const HoldingTally& of(JobId job) const { return jobs_[job]; }

  // After places have opened or closed.
  void follow_wants();
  void set_degraded(int domains) { degraded_domains_ = domains; }
  void provision(int gpus) { provisioned_gpus_ += gpus; }
  void count_swap(JobId job, bool hosts_ran_out) {
    ++jobs_[job].domain_swaps;
    if (hosts_ran_out) ++jobs_[job].spare_host_runouts;
  }
  void watch_spares(PoolId pool);

 private:
  const Hardware& hardware_;
  const Occupancy& occupancy_;
  const Placements& placements_;
  const Evictions& evictions_;
  int provisioned_gpus_ = 0;
  int degraded_domains_ = 0;
  double degraded_seconds_ = 0;
  Instant counted_until_ = never;
  Gauge hosts_down_;
  Gauge fit_spares_;
  FleetTally tally_;
  Table<JobId, HoldingTally> jobs_;
  Table<JobId, int> wanted_gpus_;
};

}  // namespace racksim

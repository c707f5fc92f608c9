// Who is charged for slowdown: the worst straggler, or else the latest fault that slowed the idle
// network and is still open.
// On a healthy network it comes from the job's own transfers, and has no cause. Power caps and an
// empty queue of rollouts are charged for their own parts.
#pragma once

#include "model/books/tally.hpp"
#include "model/jobs/open_causes.hpp"

namespace racksim {

class SlowdownCauses {
 public:
  SlowdownCauses(CauseTallies& causes, CauseId cap, CauseId hunger)
      : causes_(causes), cap_{cap}, hunger_{hunger} {}

  // `total` is all slowdown since time 0.
  void charge_until(GpuTime total);

  // Of the exchange on the otherwise idle network.
  OpenCauses& network() { return network_; }

  void set_straggler(CauseId cause, GpuTime total);

  // From now on the pace is the product of the first two, and at most the third.
  void set_paces(double under_caps, double otherwise, double fed, GpuTime total);

 private:
  struct Part {
    CauseId cause;
    double share = 0;
  };

  CauseTallies& causes_;
  Part cap_;
  Part hunger_;
  OpenCauses network_;
  CauseId straggler_ = no_id<CauseId>;
  GpuTime charged_ = 0;
};

}  // namespace racksim

// Who is charged for slowdown: the worst straggler, or else the latest fault that slowed the idle
// network and is still open. On a healthy network it comes from the job's own transfers, and has no
// cause. Each mechanism in `Paces` is charged for its own part.
#pragma once

#include <array>

#include "model/books/tally.hpp"
#include "model/jobs/open_causes.hpp"
#include "plan/training_rules.hpp"

namespace racksim {

// What each mechanism leaves of a job's speed. Its pace is their product, and at most `fed`.
struct Paces {
  double under_caps = 1;
  double with_syncs = 1;
  double with_overhead = 1;
  double degraded = 1;
  double otherwise = 1;  // Under stragglers, and on the network.
  double fed = 1;

  double without_caps() const { return with_syncs * with_overhead * degraded * otherwise; }
};

class SlowdownCauses {
 public:
  SlowdownCauses(CauseTallies& causes, CauseId cap, const TrainingRules& rules)
      : causes_(causes),
        parts_{{{rules.hunger_cause},
                {cap},
                {rules.sync_cause},
                {no_id<CauseId>},
                {rules.degraded_cause}}} {}

  // `total` is all slowdown since time 0.
  void charge_until(GpuTime total);

  // Of the exchange on the otherwise idle network.
  OpenCauses& network() { return network_; }

  void set_straggler(CauseId cause, GpuTime total);

  void set_paces(const Paces& paces, GpuTime total);

 private:
  struct Part {
    CauseId cause;
    double share = 0;  // Of what the parts before it leave.
  };

  CauseTallies& causes_;
  std::array<Part, 5> parts_;
  OpenCauses network_;
  CauseId straggler_ = no_id<CauseId>;
  GpuTime charged_ = 0;
};

}  // namespace racksim

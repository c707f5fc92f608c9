#include "model/jobs/training/slowdown_causes.hpp"

#include <utility>

namespace racksim {

void SlowdownCauses::charge_until(GpuTime total) {
  GpuTime lost = total - std::exchange(charged_, total);
  for (const Part* part : {&hunger_, &cap_}) {
    if (part->share == 0) continue;
    const GpuTime own = part_of(lost, part->share);
    charge(causes_, part->cause, own);
    lost -= own;
  }
  charge(causes_, straggler_ != no_id<CauseId> ? straggler_ : network_.latest(), lost);
}

void SlowdownCauses::set_straggler(CauseId cause, GpuTime total) {
  if (cause == straggler_) return;
  charge_until(total);
  straggler_ = cause;
}

void SlowdownCauses::set_paces(double under_caps, double otherwise, double fed, GpuTime total) {
  const double free = under_caps * otherwise;
  const double capped = under_caps < 1 ? (1 - under_caps) / (1 - free) : 0;
  const double hungry = fed < free ? (free - fed) / (1 - fed) : 0;
  if (capped == cap_.share && hungry == hunger_.share) return;
  charge_until(total);
  cap_.share = capped;
  hunger_.share = hungry;
}

}  // namespace racksim

#include "model/jobs/training/slowdown_causes.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

void SlowdownCauses::charge_until(GpuTime total) {
  GpuTime lost = total - std::exchange(charged_, total);
  for (const Part& part : parts_) {
    if (part.share == 0) continue;
    const GpuTime own = part_of(lost, part.share);
    charge(causes_, part.cause, own);
    lost -= own;
  }
  charge(causes_, straggler_ != no_id<CauseId> ? straggler_ : network_.latest(), lost);
}

void SlowdownCauses::set_straggler(CauseId cause, GpuTime total) {
  if (cause == straggler_) return;
  charge_until(total);
  straggler_ = cause;
}

void SlowdownCauses::set_paces(const Paces& paces, GpuTime total) {
  const std::array factors{paces.under_caps, paces.with_syncs, paces.with_overhead, paces.degraded};
  std::array<double, factors.size() + 1> shares{};
  double free = paces.otherwise;
  for (std::size_t index = factors.size(); index-- > 0;) {
    free *= factors[index];
    if (factors[index] < 1) shares[index + 1] = (1 - factors[index]) / (1 - free);
  }
  if (paces.fed < free) shares.front() = (free - paces.fed) / (1 - paces.fed);
  if (std::ranges::equal(shares, parts_, {}, {}, &Part::share)) return;
  charge_until(total);
  for (std::size_t index = 0; index < shares.size(); ++index) parts_[index].share = shares[index];
}

}  // namespace racksim

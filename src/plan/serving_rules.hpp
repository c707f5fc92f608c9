// What one box can serve, from the FLOPs and bytes of an ad.
#pragma once

#include <array>
#include <string_view>

#include "plan/demand_curve.hpp"
#include "scenario/scenario.hpp"

namespace racksim {

inline constexpr std::array<std::string_view, 3> box_resources{"compute", "hbm", "link"};

struct ServingRules {
  // `boost` is the factor on compute from the power of idle GPUs.
  ServingRules(const Serving& given, const Platform& platform, double boost);

  std::string_view bottleneck() const;
  // Where the demand is shared among so many boxes of full speed.
  Busy busy_in_hour(double boxes, Instant begins) const;
  // With each at this share of its rate.
  double boxes_for_peak(double load) const {
    return std::ceil(demand.peak() / box_rate / load - 1e-9);
  }

  std::array<double, box_resources.size()> limits{};  // The ads a second that each allows.
  double box_rate = 0;
  // The highest share of that rate at which the latency is within its target. Not above 0 if even
  // an idle box is too slow.
  double most_load = 0;
  DemandCurve demand;
};

}  // namespace racksim

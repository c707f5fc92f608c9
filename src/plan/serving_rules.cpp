#include "plan/serving_rules.hpp"

#include <algorithm>

namespace racksim {

ServingRules::ServingRules(const Serving& given, const Platform& platform, double boost)
    : demand(given.demand) {
  const Scoring& scoring = given.scoring;
  const Matching& matching = given.matching;
  const bool in_box = matching.place == MatchingPlace::box;
  const Experts experts = scoring.experts.value_or(Experts{});
  const double flops =
      scoring.flops * experts.active / experts.count + (in_box ? matching.flops : 0);
  const double hbm_bytes = scoring.input_bytes +
                           (scoring.fused ? 0 : 2 * scoring.intermediate_bytes) +
                           (in_box ? matching.hbm_bytes : 0);
  const double link_bytes = in_box ? 0 : matching.link_bytes;

  const auto allowed = [&](double peak, double for_each_ad) {
    return for_each_ad > 0 ? platform.gpus_per_host * peak / for_each_ad : HUGE_VAL;
  };
  limits = {allowed(platform.compute.value() * boost * given.efficiency.compute, flops),
            allowed(platform.hbm_bandwidth.value() * given.efficiency.hbm, hbm_bytes),
            allowed(platform.scale_out * given.efficiency.link, link_bytes)};
  box_rate = *std::min_element(limits.begin(), limits.end());

  // A box shares itself among its requests, so at a load u each takes 1 / (1 - u) times as long.
  const double alone = given.latency.request / box_rate;
  most_load = 1 - alone / to_seconds(given.latency.target - given.latency.fixed);
}

Busy ServingRules::busy_in_hour(double boxes, Instant begins) const {
  const double capacity = boxes * box_rate;
  if (capacity == 0) return {0, 0};
  const Instant ends = begins + one_hour;
  const double ads = demand.above(0, begins, ends).ads - demand.above(capacity, begins, ends).ads;
  const double most = std::min(1.0, demand.highest(begins, ends) / capacity);
  return {std::min(most, ads / to_seconds(one_hour) / capacity), most};
}

std::string_view ServingRules::bottleneck() const {
  return box_resources.at(std::min_element(limits.begin(), limits.end()) - limits.begin());
}

}  // namespace racksim

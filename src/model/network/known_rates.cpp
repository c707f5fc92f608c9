#include "model/network/known_rates.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace racksim {
namespace {

// Memory must not grow with the length of a run.
constexpr std::size_t most_remembered_bytes = 8'000'000;

}  // namespace

std::vector<double> KnownRates::of(std::span<const Route* const> routes,
                                   const Bandwidths& bandwidths) {
  if (uses_.size() == 0) uses_ = Table<LinkId, LinkUse>(site_.links().size());
  sort_into_groups(routes, bandwidths);
  std::vector<double> rates(routes.size());
  for (auto flow = flows_.begin(); flow != flows_.end();) {
    const auto past = std::find_if(
        flow, flows_.end(), [&](const Contender& other) { return other.group != flow->group; });
    for (const double rate : rates_of({flow, past}, routes, bandwidths))
      rates[(flow++)->index] = rate;
  }
  for (const Route* route : routes) {
    for (const LinkId link : route->links) uses_[link] = {};
  }
  return rates;
}

void KnownRates::sort_into_groups(std::span<const Route* const> routes,
                                  const Bandwidths& bandwidths) {
  flows_.clear();
  for (const Route* route : routes) {
    double cap = HUGE_VAL;
    for (const LinkId link : route->links) cap = std::min(cap, bandwidths[link]);
    for (const LinkId link : route->links) {
      if (site_.links()[link].shared) uses_[link].demand += cap;
    }
    const auto index = static_cast<int>(flows_.size());
    flows_.push_back({index, cap, 0, index});
  }
  for (Contender& flow : flows_) {
    for (const LinkId link : routes[flow.index]->links) {
      LinkUse& use = uses_[link];
      if (use.demand <= bandwidths[link]) continue;
      flow.crowding += use.demand / bandwidths[link];
      if (use.first_flow < 0) use.first_flow = flow.index;
      const int joined = group_of(use.first_flow);
      flows_[group_of(flow.index)].group = joined;
    }
  }
  for (Contender& flow : flows_) flow.group = group_of(flow.index);
  std::ranges::sort(flows_);
}

// Until the flows are sorted, `group` leads from each towards the one that stands for its group.
int KnownRates::group_of(int flow) {
  while (flows_[flow].group != flow) flow = flows_[flow].group = flows_[flows_[flow].group].group;
  return flow;
}

// The pattern has each flow's cap, negated to mark where the flow begins, and then the label and
// the bandwidth of each link that it contends for. That is all that the rates depend on.
const std::vector<double>& KnownRates::rates_of(std::span<const Contender> group,
                                                std::span<const Route* const> routes,
                                                const Bandwidths& bandwidths) {
  pattern_.clear();
  int labels = 0;
  for (const Contender& flow : group) {
    pattern_.push_back(-flow.cap);
    for (const LinkId link : routes[flow.index]->links) {
      LinkUse& use = uses_[link];
      if (use.first_flow < 0) continue;
      const bool is_new = use.label == 0;
      if (is_new) use.label = ++labels;
      pattern_.push_back(use.label);
      if (is_new) pattern_.push_back(bandwidths[link]);
    }
  }
  key_.resize(pattern_.size() * sizeof(double));
  std::memcpy(key_.data(), pattern_.data(), key_.size());
  if (const auto known = by_pattern_.find(key_); known != by_pattern_.end()) return known->second;

  if (remembered_bytes_ > most_remembered_bytes) {
    by_pattern_.clear();
    remembered_bytes_ = 0;
  }
  remembered_bytes_ += key_.size();
  std::vector<const Route*> taken;
  taken.reserve(group.size());
  for (const Contender& flow : group) taken.push_back(routes[flow.index]);
  return by_pattern_[key_] = engine_.measure_rates(taken, bandwidths);
}

}  // namespace racksim

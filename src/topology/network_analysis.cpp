#include "topology/network_analysis.hpp"

#include <algorithm>
#include <cmath>

#include "topology/network_parts.hpp"

namespace racksim {

NetworkAnalysis::NetworkAnalysis(const Layout& layout, const Site& site) : layout_(layout) {
  const NetworkLayout& network = layout.network;
  for (const HubId from : network.hubs.ids()) {
    between_hubs_.add(Table<HubId, double>(network.hubs.size(), HUGE_VAL));
    for (const HubId to : IdRange<HubId>{0, number(from)}) {
      between_hubs_[from][to] = between_hubs_[to][from] =
          site.max_flow(site.node_of(from), site.node_of(to));
    }
  }
  for (const Component component : {Component::hub, Component::bag_link}) {
    for (const PartGroup& group : groups_of(layout, component)) {
      Bandwidths bandwidths = site.healthy();
      if (component == Component::hub) {
        site.cut(bandwidths, HubId{group.parts.first});
      } else {
        Site::cut(bandwidths, Site::link_of(group.link));
      }
      WeakPoint point{component, group.parts.first, group.owner, site.cut_off(bandwidths)};
      for (const BuildingId building : point.cut_off)
        point.job_gpus += layout.buildings[building].active_gpus;
      if (!point.cut_off.empty()) weak_points_.push_back(std::move(point));
    }
  }
  std::stable_sort(
      weak_points_.begin(), weak_points_.end(),
      [](const WeakPoint& left, const WeakPoint& right) { return left.job_gpus > right.job_gpus; });
}

// A building has one link, so only the flow between the hubs needs the graph.
double NetworkAnalysis::capacity(BuildingId from, BuildingId to) const {
  const BagLink& first = layout_.network.link_of(from);
  const BagLink& second = layout_.network.link_of(to);
  return std::min({first.bandwidth, second.bandwidth, capacity(first.hub, second.hub)});
}

std::int64_t NetworkAnalysis::optics_of(OpticId kind) const {
  std::int64_t count = 0;
  for (const PartGroup& group : groups_of(layout_, Component::optic)) {
    if (group.optic == kind) count += group.parts.count;
  }
  return count;
}

}  // namespace racksim

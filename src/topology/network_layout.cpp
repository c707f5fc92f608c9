#include "topology/network_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "topology/layout.hpp"

namespace racksim {
namespace {

constexpr double port_bandwidth = 100e9;        // 800 Gb/s.
constexpr double metres_within_building = 100;  // Assumed.

double whole(double count) {
  return std::ceil(count * (1 - 1e-12));
}

class NetworkBuilder {
 public:
  explicit NetworkBuilder(const Scenario& scenario)
      : scenario_(scenario), bag_(scenario.cluster.bag) {
    for (const Optic& optic : scenario.optics) network_.optic_kinds.add(optic);
    for (const std::string& hub : bag_.hub_names()) network_.hubs.add(hub);
    network_.storage_bandwidth = scenario.cluster.storage.bandwidth;
  }

  // A Clos network: a link for each GPU's port, and one at each boundary of tiers for each that
  // oversubscription leaves.
  void add_fabric(const Fabric& kind, double gpu_bandwidth) {
    const double ports = whole(gpu_bandwidth / port_bandwidth);
    const double upper_links = (kind.tiers - 1) * whole(ports / kind.oversubscription);
    const OpticId optic = optic_for(metres_within_building);
    network_.fabrics.add(
        {kind, gpu_bandwidth * kind.efficiency / kind.oversubscription, optic,
         take(network_.optics, 2 * (ports + upper_links)),
         take(network_.fabric_switches, whole((ports + 2 * upper_links) / kind.switch_ports))});
  }

  void add_link(BagLink link, std::optional<int> planes) {
    const double ports = whole(link.bandwidth / port_bandwidth);
    link.ports = static_cast<int>(ports);
    link.optic = optic_for(link.metres);
    const double spans = std::max(1.0, whole(link.metres / network_.optic_kinds[link.optic].reach));
    link.optics = take(network_.optics, 2 * ports * spans);
    link.planes = take(network_.planes, planes.value_or(bag_.planes));
    network_.links.add(std::move(link));
  }

  HubId hub_named(const std::string& name) const {
    const auto& hubs = network_.hubs;
    return HubId{static_cast<int>(std::find(hubs.begin(), hubs.end(), name) - hubs.begin())};
  }

  NetworkLayout finish() {
    Table<HubId, double> ports(network_.hubs.size());
    for (const BagLink& link : network_.links) {
      ports[link.hub] += link.ports;
      if (link.from != no_id<HubId>) ports[link.from] += link.ports;
    }
    for (const double count : ports) take(network_.bag_switches, whole(count / bag_.switch_ports));
    return std::move(network_);
  }

 private:
  // The shortest reach that covers it, or else the longest.
  OpticId optic_for(double metres) const {
    const auto rank = [&](const Optic& optic) {
      return optic.reach >= metres ? std::pair(0, optic.reach) : std::pair(1, -optic.reach);
    };
    const auto& kinds = network_.optic_kinds;
    const auto best = std::min_element(
        kinds.begin(), kinds.end(),
        [&](const Optic& left, const Optic& right) { return rank(left) < rank(right); });
    return OpticId{static_cast<int>(best - kinds.begin())};
  }

  Span take(int& total, double count) const {
    constexpr int most_parts = 2'000'000'000;
    if (total + count > most_parts) {
      scenario_.refuse_key("cluster",
                           fmt::format("its network would have over {} optics or switches. Check "
                                       "the units of bandwidths and distances",
                                       with_commas(most_parts)));
    }
    const Span taken{total, static_cast<int>(count)};
    total = taken.past();
    return taken;
  }

  const Scenario& scenario_;
  const Bag& bag_;
  NetworkLayout network_;
};

}  // namespace

NetworkLayout lay_out_network(const Scenario& scenario, const Layout& layout,
                              const std::vector<BuildingGroup>& groups) {
  const Bag& bag = scenario.cluster.bag;
  NetworkBuilder builder(scenario);
  std::vector<BagLink> spokes;
  for (const BuildingId id : layout.buildings.ids()) {
    const Building& building = layout.buildings[id];
    const BuildingGroup& group = groups[number(id)];
    const Platform& platform = layout.platforms[building.platform];
    const Fabric& fabric = scenario.fabric(group.fabric.value_or(scenario.cluster.fabric));
    const double gpu_bandwidth = layout.gpus_in(id) * platform.scale_out;
    builder.add_fabric(fabric, gpu_bandwidth);
    const double usual = gpu_bandwidth / bag.oversubscription.value_or(fabric.bag_oversubscription);
    spokes.push_back({.name = building.name,
                      .building = id,
                      .hub = group.hub ? builder.hub_named(*group.hub) : HubId{0},
                      .bandwidth = group.bandwidth.value_or(usual),
                      .metres = group.distance.value_or(bag.distance)});
  }
  for (const BagLink& spoke : spokes)
    builder.add_link(spoke, groups[number(spoke.building)].planes);
  for (const HubLink& link : bag.links) {
    builder.add_link({.name = link.name.value_or(link.from + "-" + link.to),
                      .from = builder.hub_named(link.from),
                      .hub = builder.hub_named(link.to),
                      .bandwidth = link.bandwidth,
                      .metres = link.distance},
                     link.planes);
  }
  return builder.finish();
}

}  // namespace racksim

#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/text/text_layout.hpp"
#include "report/topology.hpp"

namespace racksim {
namespace {

std::string hardware(const NetworkAnalysis& analysis) {
  const NetworkLayout& network = analysis.layout().network;
  std::vector<std::string> kinds;
  for (const OpticId kind : network.optic_kinds.ids()) {
    const std::int64_t count = analysis.optics_of(kind);
    if (count > 0) kinds.push_back(with_commas(count) + " " + network.optic_kinds[kind].name);
  }
  return columns(
      {{"Switches", with_commas(std::int64_t{network.fabric_switches} + network.bag_switches),
        fmt::format("{} in fabrics, {} in hubs", with_commas(network.fabric_switches),
                    with_commas(network.bag_switches))},
       {"Optics", with_commas(network.optics), join(kinds, ", ")}},
      "lrl");
}

// A name of the scenario's own does not say where a link between hubs starts.
std::string title(const NetworkLayout& network, const BagLink& link) {
  if (link.from == no_id<HubId>) return link.name;
  const std::string& from = network.hubs[link.from];
  return link.name == from + "-" + network.hubs[link.hub] ? link.name
                                                          : link.name + ", from " + from;
}

// Links in a row that differ only in their names share a line.
std::string links(const Layout& layout) {
  const NetworkLayout& network = layout.network;
  Rows rows{{"BAG links", "name", "to hub", "bandwidth", "fibre", "planes", "optic"}};
  int first = 0;
  for (const BagLinkId id : network.links.ids()) {
    const BagLink& link = network.links[id];
    std::vector<std::string> row{fmt::format("  {}", number(id)),
                                 title(network, link),
                                 network.hubs[link.hub],
                                 bit_rate(link.bandwidth),
                                 round_quantity(link.metres, Dimension::distance),
                                 std::to_string(link.planes.count),
                                 network.optic_kinds[link.optic].name};
    if (link.building != no_id<BuildingId> &&
        std::equal(row.begin() + 2, row.end(), rows.back().begin() + 2)) {
      rows.back()[0] = fmt::format("  {}-{}", first, number(id));
      rows.back()[1] = network.links[BagLinkId{first}].name + " to " + link.name;
    } else {
      rows.push_back(std::move(row));
      first = number(id);
    }
  }
  return columns(rows, "lllrrrl", "");
}

std::string capacities(const NetworkAnalysis& analysis) {
  constexpr std::size_t most_pairs = 6;
  const Layout& layout = analysis.layout();
  if (layout.buildings.size() == 1) return "";
  // For each pair of hubs, the narrowest and the widest pair of their buildings.
  const auto& hub_names = layout.network.hubs;
  const int hubs = hub_names.size();
  std::vector<std::pair<double, double>> ranges(static_cast<std::size_t>(hubs) * hubs,
                                                {HUGE_VAL, 0});
  Rows pairs;
  for (const BuildingId from : layout.buildings.ids()) {
    for (const BuildingId to : IdRange<BuildingId>{number(from) + 1, layout.buildings.size()}) {
      const double capacity = analysis.capacity(from, to);
      const int one = number(layout.network.link_of(from).hub);
      const int other = number(layout.network.link_of(to).hub);
      auto& [least, most] = ranges[std::min(one, other) * hubs + std::max(one, other)];
      least = std::min(least, capacity);
      most = std::max(most, capacity);
      if (pairs.size() <= most_pairs) {
        pairs.push_back(
            {layout.buildings[from].name + " to " + layout.buildings[to].name, bit_rate(capacity)});
      }
    }
  }
  if (pairs.size() <= most_pairs) {
    return "\nCapacity between buildings (max flow)\n" + columns(pairs, "lr");
  }
  Rows rows{{"Capacity (max flow)", "hub to hub", "building to building"}};
  for (int pair = 0; pair < hubs * hubs; ++pair) {
    const auto [least, most] = ranges[pair];
    if (most == 0) continue;
    const HubId one{pair / hubs};
    const HubId other{pair % hubs};
    rows.push_back({one == other ? "  within " + hub_names[one]
                                 : "  " + hub_names[one] + " to " + hub_names[other],
                    one == other ? "" : bit_rate(analysis.capacity(one, other)),
                    least == most ? bit_rate(least) : bit_rate(least) + " to " + bit_rate(most)});
  }
  return "\n" + columns(rows, "lrr", "");
}

std::string weak_points(const NetworkAnalysis& analysis) {
  const Layout& layout = analysis.layout();
  Rows rows{{"Single points of failure", "cuts off", "of the job"}};
  int largest_building = 0;
  for (const WeakPoint& point : analysis.weak_points()) {
    if (point.component == Component::bag_link && point.index < layout.buildings.size()) {
      largest_building = std::max(largest_building, point.job_gpus);
      continue;
    }
    rows.push_back(
        {fmt::format("  {} '{}'", point.component == Component::hub ? "hub" : "link", point.name),
         counted(std::ssize(point.cut_off), "building"),
         percent(static_cast<double>(point.job_gpus) / layout.active_gpus, 1)});
  }
  rows.push_back(
      {"  any building's own link", "1 building",
       "up to " + percent(static_cast<double>(largest_building) / layout.active_gpus, 1)});
  return "\n" + columns(rows, "lrr", "");
}

}  // namespace

std::string bit_rate(double bytes_per_second) {
  std::string text = round_quantity(8 * bytes_per_second, Dimension::bandwidth);
  text.at(text.rfind('B')) = 'b';
  return text;
}

const std::string& near_end(const Layout& layout, const BagLink& link) {
  return link.from == no_id<HubId> ? layout.buildings[link.building].name
                                   : layout.network.hubs[link.from];
}

std::string topology_text(const NetworkAnalysis& analysis, const std::string& label) {
  const Layout& layout = analysis.layout();
  return wrap(fmt::format("{}: {} in {}, joined by {}", label, counted(layout.gpus, "GPU"),
                          counted(layout.buildings.size(), "building"),
                          counted(layout.network.hubs.size(), "hub")),
              "") +
         "\n" + hardware(analysis) + "\n" + links(layout) + capacities(analysis) +
         weak_points(analysis);
}

}  // namespace racksim

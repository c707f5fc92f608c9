#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/topology.hpp"

namespace racksim {
namespace {

// Graphviz reads backslash escapes and HTML entities even in a plain label.
std::string dot_escaped(std::string_view text) {
  std::string label;
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter;
    if (letter == '&') label += "amp;";
  }
  return label;
}

const char* colour(const NetworkAnalysis& analysis, Component component, int index) {
  const auto& points = analysis.weak_points();
  const bool weak = std::any_of(points.begin(), points.end(), [&](const WeakPoint& point) {
    return point.component == component && point.index == index;
  });
  return weak ? "firebrick" : "black";
}

}  // namespace

std::string topology_dot(const NetworkAnalysis& analysis, const std::string& label) {
  const Layout& layout = analysis.layout();
  const NetworkLayout& network = layout.network;
  std::string dot = fmt::format(
      "graph site {{\n  label=\"{}\\nlosing what is red cuts a building off\";\n  rankdir=LR;\n"
      "  storage [shape=cylinder];\n  storage -- hub0 [label=\"{}\"];\n",
      dot_escaped(label), round_quantity(network.storage_bandwidth, Dimension::bandwidth));
  for (const HubId hub : network.hubs.ids()) {
    dot +=
        fmt::format("  hub{} [label=\"{}\", color={}];\n", number(hub),
                    dot_escaped(network.hubs[hub]), colour(analysis, Component::hub, number(hub)));
  }
  for (const BuildingId id : layout.buildings.ids()) {
    const Building& building = layout.buildings[id];
    dot += fmt::format("  building{} [shape=box, label=\"{}\\n{}, {}\"];\n", number(id),
                       dot_escaped(building.name),
                       dot_escaped(counted(building.domains.size(),
                                           layout.platforms[building.platform].name + " domain")),
                       dot_escaped(network.fabrics[id].kind.name));
  }
  for (const BagLinkId id : network.links.ids()) {
    const BagLink& link = network.links[id];
    const std::string ends =
        link.from == no_id<HubId>
            ? fmt::format("hub{} -- building{}", number(link.hub), number(link.building))
            : fmt::format("hub{} -- hub{}", number(link.from), number(link.hub));
    dot += fmt::format("  {} [label=\"{}, {}\", color={}];\n", ends, bit_rate(link.bandwidth),
                       round_quantity(link.metres, Dimension::distance),
                       colour(analysis, Component::bag_link, number(id)));
  }
  return dot + "}\n";
}

}  // namespace racksim

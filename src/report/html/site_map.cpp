// The site as a drawing: each hub with its buildings beside it, and the links between hubs.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/html/parts.hpp"
#include "report/text/text_layout.hpp"
#include "report/topology.hpp"

namespace racksim {
namespace {

constexpr int map_width = 840;
constexpr int hub_x = 150;
constexpr int first_box_x = 240;
constexpr int box_width = 142;
constexpr int box_height = 76;
constexpr int row_height = 100;
constexpr int boxes_in_row = 4;
constexpr int most_boxes_at_hub = 24;

// Light forms of the charts' colours.
constexpr std::array platform_fills{"#cce3f0", "#faeccc", "#ccece3", "#f5e4ed", "#eeeeee"};

// Neighbours that are alike.
struct BuildingRun {
  BuildingId first;
  int count;
};

// "hall" of "hall-3".
std::string stem_of(const Building& building) {
  return building.name.substr(0, building.name.rfind('-'));
}

std::vector<BuildingRun> runs_at(HubId hub, const Layout& layout) {
  constexpr int most_drawn_singly = 8;
  const auto likeness = [&](BuildingId id) {
    const BagLink& link = layout.network.link_of(id);
    const Building& building = layout.buildings[id];
    return std::tuple(stem_of(building), building.platform, building.domains.size(),
                      building.in_service, link.metres, link.bandwidth);
  };
  std::vector<BuildingRun> runs;
  for (const BuildingId id : layout.buildings.ids()) {
    if (layout.network.link_of(id).hub != hub) continue;
    if (layout.buildings.size() > most_drawn_singly && !runs.empty() &&
        likeness(runs.back().first) == likeness(id)) {
      ++runs.back().count;
    } else {
      runs.push_back({id, 1});
    }
  }
  return runs;
}

std::string text_at(int x, int y, const std::string& text, std::string_view style = "") {
  constexpr std::size_t longest = 20;
  return fmt::format(R"(<text x="{}" y="{}" {}>{}</text>)", x, y, style,
                     escape_markup(shortened(text, longest)));
}

std::string line_along(const std::string& path, std::string_view more = "") {
  return fmt::format(R"(<path d="{}" fill="none" stroke="#8c959f" {}/>)", path, more);
}

std::string box_for(const BuildingRun& run, int x, int y, const Layout& layout) {
  const Building& building = layout.buildings[run.first];
  const BagLink& link = layout.network.link_of(run.first);
  const std::string name =
      run.count == 1 ? building.name : fmt::format("{} × {}", run.count, stem_of(building));
  return line_along(fmt::format("M{} {}v-12", x + box_width / 2, y)) +
         fmt::format(
             R"(<rect x="{}" y="{}" width="{}" height="{}" rx="4" fill="{}" stroke="#8c959f"/>)", x,
             y, box_width, box_height,
             platform_fills.at(number(building.platform) % platform_fills.size())) +
         text_at(x + 7, y + 18, name, R"(font-weight="600")") +
         text_at(x + 7, y + 34, layout.platforms[building.platform].name) +
         text_at(x + 7, y + 50,
                 counted(layout.gpus_in(run.first), "GPU") + (run.count > 1 ? " each" : "")) +
         text_at(
             x + 7, y + 66,
             bit_rate(link.bandwidth) + ", " + round_quantity(link.metres, Dimension::distance));
}

}  // namespace

void add_site_map(Page& page, const Layout& layout) {
  const NetworkLayout& network = layout.network;
  std::string lines;
  std::string shapes;
  Table<HubId, int> hub_y;
  int y = 24;
  for (const HubId hub : network.hubs.ids()) {
    hub_y.add(y);
    shapes += fmt::format(R"(<circle cx="{}" cy="{}" r="9" fill="#1b1f24"/>)", hub_x, y) +
              text_at(hub_x + 14, y - 8, network.hubs[hub], R"(font-weight="600")");
    if (hub == HubId{0}) shapes += text_at(hub_x + 12, y + 16, "+ storage");
    std::vector<BuildingRun> runs = runs_at(hub, layout);
    int left_out = 0;
    for (; runs.size() > most_boxes_at_hub; runs.pop_back()) left_out += runs.back().count;
    for (int index = 0; index < std::ssize(runs); ++index) {
      const int column = index % boxes_in_row;
      const int x = first_box_x + column * (box_width + 8);
      if (column == 0 && index > 0) y += row_height;
      lines += line_along(fmt::format("M{} {}H{}V{}H{}", hub_x, hub_y[hub], first_box_x - 12, y,
                                      x + box_width / 2));
      shapes += box_for(runs[index], x, y + 12, layout);
    }
    y += runs.empty() ? 50 : row_height + 16;
    if (left_out > 0) {
      shapes += text_at(first_box_x, y - 8, "and " + with_commas(left_out) + " more");
      y += 30;
    }
  }
  Rows links{{"between hubs", "bandwidth", "distance"}};
  for (const BagLink& link : network.links) {
    if (link.from == no_id<HubId>) continue;
    const int reach =
        std::min(hub_x + 30, 30 + 35 * std::abs(number(link.from) - number(link.hub)));
    lines += line_along(fmt::format("M{0} {1}C{2} {1} {2} {3} {0} {3}", hub_x, hub_y[link.from],
                                    hub_x - reach, hub_y[link.hub]),
                        R"(stroke-width="3")");
    links.push_back({network.hubs[link.from] + " and " + network.hubs[link.hub],
                     bit_rate(link.bandwidth), round_quantity(link.metres, Dimension::distance)});
  }
  page.add_drawing(
      "Buildings and BAG",
      "A dot is a hub of BAG, the network between buildings. A building's last line gives its link "
      "to the hub.",
      fmt::format(
          R"(<svg id="map" viewBox="{4} 0 {0} {1}" width="{0}" role="img" aria-label="The site's map">{2}{3}</svg>)",
          map_width, y - 20, lines, shapes, links.size() > 1 ? 0 : hub_x - 12));
  if (links.size() > 1) page.add_table(links, "lrr");
}

}  // namespace racksim

#include <nlohmann/json.hpp>

#include "report/json/json_parts.hpp"
#include "report/topology.hpp"

namespace racksim {

std::string topology_json(const NetworkAnalysis& analysis) {
  const Layout& layout = analysis.layout();
  const NetworkLayout& network = layout.network;
  Json json = json_header();
  json["switches"] = {{"fabric", network.fabric_switches},
                      {"bag", network.bag_switches},
                      {"total", std::int64_t{network.fabric_switches} + network.bag_switches}};
  json["optics"] = {{"total", network.optics}};
  for (const OpticId kind : network.optic_kinds.ids())
    json["optics"]["by_kind"][network.optic_kinds[kind].name] = analysis.optics_of(kind);
  json["hubs"] = std::vector(network.hubs.begin(), network.hubs.end());
  json["capacities"] = Json::array();
  for (const BuildingId id : layout.buildings.ids()) {
    const Building& building = layout.buildings[id];
    const FabricLayout& fabric = network.fabrics[id];
    json["buildings"].push_back({{"name", building.name},
                                 {"platform", layout.platforms[building.platform].name},
                                 {"domains", building.domains.size()},
                                 {"gpus", layout.gpus_in(id)},
                                 {"fabric", fabric.kind.name},
                                 {"switches", fabric.switches.count},
                                 {"optics", fabric.optics.count}});
    for (const BuildingId other : IdRange<BuildingId>{number(id) + 1, layout.buildings.size()}) {
      json["capacities"].push_back({{"from", building.name},
                                    {"to", layout.buildings[other].name},
                                    {"bytes_per_second", analysis.capacity(id, other)}});
    }
  }
  for (const BagLink& link : network.links) {
    json["links"].push_back({{"name", link.name},
                             {"from", near_end(layout, link)},
                             {"to", network.hubs[link.hub]},
                             {"bytes_per_second", link.bandwidth},
                             {"metres", link.metres},
                             {"planes", link.planes.count},
                             {"optic", network.optic_kinds[link.optic].name},
                             {"optics", link.optics.count}});
  }
  for (const WeakPoint& point : analysis.weak_points()) {
    Json names = Json::array();
    for (const BuildingId building : point.cut_off)
      names.push_back(layout.buildings[building].name);
    json["weak_points"].push_back({{"component", name_of(point.component)},
                                   {"index", point.index},
                                   {"name", point.name},
                                   {"cuts_off", names},
                                   {"job_gpus", point.job_gpus}});
  }
  return json_page(json);
}

}  // namespace racksim

#include "topology/site.hpp"

// GCC sees an uninitialised value in Boost.Graph's edge iterator that is not there.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/edmonds_karp_max_flow.hpp>
#include <boost/graph/filtered_graph.hpp>

#include <algorithm>

namespace racksim {
namespace {

// Light covers 200,000 km a second in fibre.
constexpr double seconds_per_metre = 5e-9;

struct Edge {
  int link = 0;
};

using Adjacency =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Edge>;
using EdgeHandle = Adjacency::edge_descriptor;

struct IsUp {
  const Adjacency* graph = nullptr;
  const Bandwidths* bandwidths = nullptr;

  bool operator()(const EdgeHandle& edge) const {
    return (*bandwidths)[LinkId{(*graph)[edge].link}] > 0;
  }
};

struct RecordArrivals : boost::default_bfs_visitor {
  std::vector<LinkId>* arrivals;

  template <class Filtered>
  void tree_edge(const EdgeHandle& edge, const Filtered& graph) const {
    (*arrivals)[boost::target(edge, graph)] = LinkId{graph[edge].link};
  }
};

bool has_own_receiver(const Holding& holding) {
  return holding.learner.value_or(0) == 0;
}

}  // namespace

struct Site::Graph {
  Adjacency bag;  // With the buildings and storage.
  // The hubs and storage alone, numbered from 0. A building has one link, so no traffic passes
  // through it, and the cost of a search need not grow with the buildings.
  Adjacency core;
};

Site::Site(const Layout& layout)
    : buildings_(layout.buildings.size()),
      stride_(2 + static_cast<int>(std::ranges::count_if(layout.holdings, has_own_receiver))),
      nodes_(stride_ * buildings_ + layout.network.hubs.size() + 1) {
  for (const BagLink& link : layout.network.links) {
    connect(link.from == no_id<HubId> ? node_of(link.building) : node_of(link.from),
            node_of(link.hub), link.bandwidth, link.metres);
  }
  storage_link_ = LinkId{links_.size()};
  connect(node_of(HubId{0}), storage(), layout.network.storage_bandwidth, 0);

  auto graph = std::make_shared<Graph>(Graph{Adjacency(nodes_), Adjacency(in_core(storage()) + 1)});
  for (const LinkId id : links_.ids()) {
    const Link& link = links_[id];
    boost::add_edge(number(link.from), number(link.to), Edge{number(id)}, graph->bag);
    if (in_core(link.from) >= 0 && in_core(link.to) >= 0)
      boost::add_edge(in_core(link.from), in_core(link.to), Edge{number(id)}, graph->core);
  }
  graph_ = std::move(graph);

  int receivers = 0;
  for (const Holding& holding : layout.holdings)
    receivers_.add(has_own_receiver(holding) ? receivers++ : receivers - 1);
  for (const BuildingId id : layout.buildings.ids()) {
    const FabricLayout& fabric = layout.network.fabrics[id];
    const double scale_out = layout.platforms[layout.buildings[id].platform].scale_out;
    add_link({node_of(id), inside(id)}, fabric.bandwidth);
    for (const HolderId holder : layout.holdings.ids()) {
      if (!has_own_receiver(layout.holdings[holder])) continue;
      add_link({inside(id), replica_in(id, holder), 0, false},
               layout.holdings[holder].replica_gpus * scale_out * fabric.kind.efficiency);
    }
  }
}

void Site::add_link(const Link& link, double bandwidth) {
  links_.add(link);
  healthy_.add(bandwidth);
}

void Site::connect(NodeId first, NodeId second, double bandwidth, double metres) {
  add_link({first, second, metres}, bandwidth);
  add_link({second, first, metres}, bandwidth);
}

BuildingId Site::fabric_between(NodeId from, NodeId to) const {
  const BuildingId building{number(from) / stride_};
  const bool within = number(building) < buildings_ && number(to) / stride_ == number(building);
  return within ? building : no_id<BuildingId>;
}

std::vector<LinkId> Site::search(NodeId from, const Bandwidths& bandwidths) const {
  const Adjacency& graph = graph_->core;
  std::vector<LinkId> arrivals(boost::num_vertices(graph), no_id<LinkId>);
  std::vector<boost::default_color_type> colours(arrivals.size());
  boost::breadth_first_search(
      boost::make_filtered_graph(graph, IsUp{&graph, &bandwidths}), in_core(from),
      boost::visitor(RecordArrivals{{}, &arrivals}).color_map(colours.data()));
  return arrivals;
}

std::optional<Route> Site::route(NodeId from, NodeId to, const Bandwidths& bandwidths) const {
  Route route{from, to, {}, 0};
  route.links.reserve(4);
  const BuildingId building{number(to) / stride_};
  const int receiver = number(to) % stride_ - 1;
  if (number(building) < buildings_ && receiver > 0)
    route.links.push_back(LinkId{number(fabric_link(building)) + receiver});
  // BAG is several times narrower than a fabric, so traffic over it is not charged to one.
  if (fabric_between(from, to) != no_id<BuildingId>) {
    route.links.push_back(fabric_link(building));
  } else if (!trace_back_over_bag(route, bandwidths)) {
    return std::nullopt;
  }
  std::reverse(route.links.begin(), route.links.end());
  return route;
}

bool Site::trace_back_over_bag(Route& route, const Bandwidths& bandwidths) const {
  const bool leaves_building = in_core(route.from) < 0;
  const LinkId first = leaves_building ? uplink_of(route.from) : no_id<LinkId>;
  const NodeId entry = leaves_building ? links_[first].to : route.from;
  NodeId node = route.to;
  const auto step_back = [&](LinkId link) {
    if (link == no_id<LinkId> || bandwidths[link] == 0) return false;
    route.links.push_back(link);
    route.delay_seconds += links_[link].metres * seconds_per_metre;
    node = links_[link].from;
    return true;
  };
  if (in_core(node) < 0 && !step_back(LinkId{number(uplink_of(node)) + 1})) return false;
  const std::vector<LinkId> arrivals =
      node == entry ? std::vector<LinkId>{} : search(entry, bandwidths);
  while (node != entry) {
    if (!step_back(arrivals[in_core(node)])) return false;
  }
  return !leaves_building || step_back(first);
}

std::vector<BuildingId> Site::cut_off(const Bandwidths& bandwidths) const {
  const std::vector<LinkId> arrivals = search(node_of(HubId{0}), bandwidths);
  std::vector<BuildingId> buildings;
  for (const BuildingId building : IdRange<BuildingId>{0, buildings_}) {
    const LinkId uplink = uplink_of(node_of(building));
    const int hub = in_core(links_[uplink].to);
    if (bandwidths[uplink] == 0 || (hub > 0 && arrivals[hub] == no_id<LinkId>))
      buildings.push_back(building);
  }
  return buildings;
}

double Site::max_flow(NodeId from, NodeId to) const {
  // Edmonds-Karp lets an edge and its opposite be each other's residual.
  Adjacency graph = graph_->bag;
  std::vector<EdgeHandle> opposites(boost::num_edges(graph));
  for (const EdgeHandle edge : boost::make_iterator_range(boost::edges(graph))) {
    opposites[graph[edge].link ^ 1] = edge;
  }
  std::vector<double> capacities(healthy_.begin(), healthy_.end());
  std::vector<double> residuals(capacities.size());
  std::vector<boost::default_color_type> colours(nodes_);
  std::vector<EdgeHandle> arrivals(nodes_);
  const auto by_link = [&](auto& values) {
    return boost::make_iterator_property_map(values.begin(), boost::get(&Edge::link, graph));
  };
  return boost::edmonds_karp_max_flow(graph, number(from), number(to), by_link(capacities),
                                      by_link(residuals), by_link(opposites), colours.data(),
                                      arrivals.data());
}

void Site::cut(Bandwidths& bandwidths, LinkId link) {
  bandwidths[link] = bandwidths[LinkId{number(link) ^ 1}] = 0;
}

void Site::cut(Bandwidths& bandwidths, HubId hub) const {
  for (const LinkId link : links_.ids()) {
    if (links_[link].from == node_of(hub)) cut(bandwidths, link);
  }
}

}  // namespace racksim

// The network as a graph of buildings, hubs and storage, from which routes, reachability and
// capacities come.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/time.hpp"
#include "topology/layout.hpp"

namespace racksim {

// One direction of a connection.
struct Link {
  NodeId from{};
  NodeId to{};
  double metres = 0;
  bool shared = true;  // Otherwise each flow may use all of the bandwidth.
};

// Bytes a second. A link with none is down.
using Bandwidths = Table<LinkId, double>;

struct Route {
  NodeId from{};
  NodeId to{};
  std::vector<LinkId> links;
  double delay_seconds = 0;  // Of light in the fibre.
};

class Site {
 public:
  explicit Site(const Layout& layout);

  // A building as BAG sees it.
  NodeId node_of(BuildingId building) const { return NodeId{stride_ * number(building)}; }
  // A building's own GPUs, across its fabric.
  NodeId inside(BuildingId building) const { return NodeId{stride_ * number(building) + 1}; }
  // Any one of a holder's replicas in a building, as the receiver of its state.
  NodeId replica_in(BuildingId building, HolderId holder) const {
    return NodeId{stride_ * number(building) + 2 + receivers_[holder]};
  }
  NodeId node_of(HubId hub) const { return NodeId{stride_ * buildings_ + number(hub)}; }
  NodeId storage() const { return NodeId{nodes_ - 1}; }
  int nodes() const { return nodes_; }

  // The building whose fabric carries all of a route between these, if BAG has no part in it.
  BuildingId fabric_between(NodeId from, NodeId to) const;

  // The two directions of a BAG link, or of the link to storage, are this link and the next.
  static LinkId link_of(BagLinkId link) { return LinkId{2 * number(link)}; }
  LinkId storage_link() const { return storage_link_; }
  LinkId fabric_link(BuildingId building) const {
    return LinkId{number(storage_link_) + 2 + (stride_ - 1) * number(building)};
  }
  const Table<LinkId, Link>& links() const { return links_; }
  const Bandwidths& healthy() const { return healthy_; }

  // Over the fewest links that are up, so that neither distance nor bandwidth moves a route.
  std::optional<Route> route(NodeId from, NodeId to, const Bandwidths& bandwidths) const;

  // Those with no path to the first hub.
  std::vector<BuildingId> cut_off(const Bandwidths& bandwidths) const;

  // On the healthy network, over all paths at once.
  double max_flow(NodeId from, NodeId to) const;

  // Takes down both directions of a link, or all links of a hub.
  static void cut(Bandwidths& bandwidths, LinkId link);
  void cut(Bandwidths& bandwidths, HubId hub) const;

 private:
  struct Graph;

  void add_link(const Link& link, double bandwidth);
  void connect(NodeId first, NodeId second, double bandwidth, double metres);
  // A hub's or storage's number among those. It is negative for a node in a building.
  int in_core(NodeId node) const { return number(node) - stride_ * buildings_; }
  // From the building of this node to its hub.
  LinkId uplink_of(NodeId node) const { return link_of(BagLinkId{number(node) / stride_}); }
  // For each hub and storage, the link that reaches it from `from`, which is one of them.
  std::vector<LinkId> search(NodeId from, const Bandwidths& bandwidths) const;
  // Adds the route's links in BAG from the last to the first. Returns whether there is a path.
  bool trace_back_over_bag(Route& route, const Bandwidths& bandwidths) const;

  int buildings_;
  Table<HolderId, int> receivers_;  // Among a building's. A job's learners share one.
  int stride_;                      // Nodes of a building.
  int nodes_;
  Table<LinkId, Link> links_;
  Bandwidths healthy_;
  LinkId storage_link_{};
  std::shared_ptr<const Graph> graph_;
};

}  // namespace racksim

// What a healthy network can carry, and where one loss cuts it.
#pragma once

#include <string>
#include <vector>

#include "topology/site.hpp"

namespace racksim {

struct WeakPoint {
  Component component = Component::bag_link;  // Or a hub.
  int index = 0;
  std::string name;
  std::vector<BuildingId> cut_off;
  int job_gpus = 0;  // In those buildings.
};

class NetworkAnalysis {
 public:
  NetworkAnalysis(const Layout& layout, const Site& site);

  // Bytes a second over all paths at once.
  double capacity(HubId from, HubId to) const { return between_hubs_[from][to]; }
  double capacity(BuildingId from, BuildingId to) const;

  // Those that cut off most of the job come first.
  const std::vector<WeakPoint>& weak_points() const { return weak_points_; }

  const Layout& layout() const { return layout_; }
  std::int64_t optics_of(OpticId kind) const;

 private:
  const Layout& layout_;
  Table<HubId, Table<HubId, double>> between_hubs_;
  std::vector<WeakPoint> weak_points_;
};

}  // namespace racksim

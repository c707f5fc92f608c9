// The network that a scenario asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace racksim {

inline constexpr int most_hubs = 64;

// A kind of network within a building.
struct Fabric {
  std::string name;
  std::string description;
  std::string based_on;
  int tiers = 0;
  int switch_ports = 0;
  double oversubscription = 1;
  double bag_oversubscription = 1;
  double efficiency = 1;
  double rerouted = 1;
  int paths = 0;
};

struct Optic {
  std::string name;
  std::string description;
  std::string based_on;
  double reach = 0;  // Metres.
  double mtbf_seconds = 0;
};

struct HubLink {
  std::optional<std::string> name;
  std::string from;
  std::string to;
  double bandwidth = 0;
  double distance = 0;
  std::optional<int> planes;
};

struct Bag {
  // Buildings and links take this distance, oversubscription and planes unless they give their own.
  double distance = 0;
  std::optional<double> oversubscription;
  int planes = 0;
  double rerouted = 1;
  int switch_ports = 0;
  std::vector<std::string> hubs;
  std::vector<HubLink> links;

  std::vector<std::string> hub_names() const {
    return hubs.empty() ? std::vector<std::string>{"hub"} : hubs;
  }
};

struct Storage {
  double bandwidth = 0;
};

}  // namespace racksim

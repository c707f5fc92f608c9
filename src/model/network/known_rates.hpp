// The rates that the engine has given flows side by side, remembered by how the flows contend for
// links and not by where they run. Buildings and jobs are much alike, so few such patterns occur.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/network/engine.hpp"

namespace racksim {

class KnownRates {
 public:
  KnownRates(const Site& site, Engine& engine) : site_(site), engine_(engine) {}

  // What Engine::measure_rates() gives, but for rounding.
  std::vector<double> of(std::span<const Route* const> routes, const Bandwidths& bandwidths);

 private:
  struct Contender {
    int group;        // Flows of different groups have no bearing on each other.
    double cap;       // The bandwidth of its narrowest link.
    double crowding;  // Tells flows with the same cap apart, wherever they run.
    int index;        // Of its route.

    auto operator<=>(const Contender&) const = default;
  };
  struct LinkUse {
    double demand = 0;  // The sum of its flows' caps. Only a link that has less can slow them.
    int first_flow = -1;
    int label = 0;  // Links are numbered from 1 as a group's pattern meets them.
  };

  void sort_into_groups(std::span<const Route* const> routes, const Bandwidths& bandwidths);
  int group_of(int flow);
  const std::vector<double>& rates_of(std::span<const Contender> group,
                                      std::span<const Route* const> routes,
                                      const Bandwidths& bandwidths);

  const Site& site_;
  Engine& engine_;
  std::unordered_map<std::string, std::vector<double>> by_pattern_;
  std::size_t remembered_bytes_ = 0;

  // These are kept to spare allocations.
  std::vector<Contender> flows_;
  Table<LinkId, LinkUse> uses_;
  std::vector<double> pattern_;
  std::string key_;
};

}  // namespace racksim

// What one fault or repair did to the fleet, and to each holder.
#pragma once

#include <optional>
#include <vector>

#include "model/network/network_health.hpp"
#include "plan/fault.hpp"

namespace racksim {

// What the slowest straggler in a job leaves of its speed.
struct Straggling {
  double pace = 1;
  CauseId cause = no_id<CauseId>;

  bool operator==(const Straggling&) const = default;
};

// What a change did to one holder. The spans are of its ranks.
struct Impact {
  const Fault* fault = nullptr;  // The change's fault, or the eviction that came with it.
  std::vector<Span> wiped;       // Ranks on the hardware that the fault reached.
  std::vector<Span> stopped;     // Ranks that lost their domain or their connections.
  std::vector<Span> filled;      // Ranks in places that got a domain.
  std::vector<Span> moved;       // Ranks that went to other hardware by plan.
  std::vector<Span> reinforced;  // Ranks in degraded domains that got GPUs back.
  std::vector<PlaceId> opened;
  int planned_evictions = 0;  // Domains that it lost to the planned move of another holder.
  NetworkChange network;
  CauseId repaired = no_id<CauseId>;
  bool hidden_changed = false;  // Other ranks than before straggle or corrupt.
  bool corrupted = false;       // The fault that is found has spoilt the job's work.

  bool struck() const {
    return fault != nullptr && (!wiped.empty() || !stopped.empty() || corrupted);
  }
  bool any_in_its_hardware() const {
    return struck() || !filled.empty() || !moved.empty() || hidden_changed || !reinforced.empty();
  }
  bool any() const { return network.any() || any_in_its_hardware(); }
  void clear() {
    corrupted = hidden_changed = false;
    planned_evictions = 0;
    network = {};
    opened.clear();
    for (auto* ranks : {&wiped, &stopped, &filled, &moved, &reinforced}) ranks->clear();
  }
};

// By holder. Most changes concern one of them, so only those that were written to are visited.
class Impacts {
 public:
  explicit Impacts(int holders) : all_(holders) {}

  void begin(const Fault* fault) {
    for (const HolderId holder : touched()) all_[holder].clear();
    touched_ = 0;
    fault_ = fault;
    network_ = {};
  }
  Impact& on(HolderId holder) {
    if ((touched_ & bit_of(holder)) == 0) all_[holder].fault = fault_;
    touched_ |= bit_of(holder);
    return all_[holder];
  }
  // A change of the network concerns all.
  void end(const NetworkChange& network, CauseId repaired) {
    network_ = network;
    for (const HolderId holder : network.any() ? ids() : IdRange<HolderId>{}) on(holder);
    for (const HolderId holder : touched()) {
      all_[holder].network = network;
      all_[holder].repaired = repaired;
    }
  }

  const Impact& operator[](HolderId holder) const { return all_[holder]; }
  IdRange<HolderId> ids() const { return all_.ids(); }
  // A bit for each holder that may be concerned.
  std::uint64_t concerned() const { return touched_; }
  IdsIn<HolderId> touched() const { return {touched_}; }
  const NetworkChange& network() const { return network_; }

 private:
  Table<HolderId, Impact> all_;
  std::uint64_t touched_ = 0;
  const Fault* fault_ = nullptr;
  NetworkChange network_;
};

struct FleetChange {
  const Fault* fault = nullptr;
  NetworkChange network;
  bool power_changed = false;  // A building may have gone dark or come up.
  std::optional<Repair> repair;
  Impacts impacts;
};

}  // namespace racksim

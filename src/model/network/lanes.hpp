// The routes that flows take, and the rates that the engine gave flows on them side by side.
// Each fabric and BAG are zones of their own: flows in one never slow those in another.
#pragma once

#include <deque>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/network/building_shares.hpp"
#include "model/network/engine.hpp"
#include "model/network/known_rates.hpp"
#include "model/network/network_health.hpp"
#include "plan/exchange.hpp"

namespace racksim {

enum class LaneId : std::int32_t {};

// A fabric's zone goes by its building, and BAG has none.
inline constexpr BuildingId bag_zone = no_id<BuildingId>;

// A bit for each holder.
using ExchangeSet = std::uint64_t;
inline constexpr ExchangeSet all_exchanges = ~ExchangeSet{0};

struct Sharing {
  std::vector<double> rates;                 // Bytes a second for each flow, averaged over a step.
  std::vector<double> rates_alone;           // Each flow's rate while no exchange is on the links.
  Table<HolderId, double> exchange_seconds;  // Each exchange's stage in the zone, beside the flows.
  ExchangeSet beside = 0;                    // The exchanges that are in the zone.
  bool flows_are_slowed = false;             // Whether an exchange slows any flow.
};

class Lanes {
 public:
  Lanes(const Site& site, const NetworkHealth& health, const BuildingShares& building_shares,
        Exchanges exchanges, Engine& engine, bool remembers);

  LaneId between(NodeId from, NodeId to);
  BuildingId zone(LaneId lane) const { return lanes_[lane].zone; }
  const Site& site() const { return site_; }
  const BuildingShares& building_shares() const { return building_shares_; }
  const Exchanges& exchanges() const { return exchanges_; }
  ExchangeSet present() const { return present_; }

  // Null while there is no path.
  const Route* route(LaneId lane);
  Duration delay(LaneId lane);

  // Until this is called, BAG is taken to be as it was.
  void follow_bag();
  const Bandwidths& bandwidths(BuildingId zone) const;
  // The times of the holder's exchange over the buildings that are in its ring at present.
  const ExchangeTimes& times_at_full_rate(HolderId holder) const {
    return bag_->at_full_rate[holder];
  }

  const Ring& ring(HolderId holder) const { return bag_->rings[holder]; }
  // The exchanges whose rings send anything.
  ExchangeSet crossing() const { return bag_->crossing; }
  ExchangeSet exchanges_in(BuildingId zone) const {
    return zone == bag_zone ? crossing() : present_ & building_shares_.holders_in(zone);
  }

  // For flows of one zone. What it returns holds until the next call. If the lanes remember, it is
  // worked out once for each combination of bandwidths and flows.
  const Sharing& share(BuildingId zone, std::span<const LaneId> flows, ExchangeSet beside);

 private:
  struct Lane {
    NodeId from;
    NodeId to;
    BuildingId zone;
  };
  struct KnownRoute {
    bool looked_up = false;
    std::optional<Route> route;
  };
  // Most of the time BAG is in one of a few states, which come back again and again.
  struct BagState {
    int number = 0;
    Bandwidths bandwidths;
    std::deque<KnownRoute> routes;  // By lane.
    Table<HolderId, Ring> rings;
    ExchangeSet crossing = 0;
    Table<HolderId, ExchangeSet> neighbours;  // The rings that have a link in common with each.
    Table<HolderId, ExchangeTimes> at_full_rate;
  };
  // One exchange's stage in a zone.
  struct Stage {
    HolderId holder;
    double bytes;
    std::vector<const Route*> hops;
    std::vector<double> rates;  // Of the flows beside it, and then of its hops.
    double sending = 0;         // Seconds, beside the flows.
    double seconds = 0;         // With the delay of its ring.
    double busy = 0;            // The share of the time that it is sending.
    bool slows_flows = false;
    std::vector<std::pair<HolderId, double>> delays;  // The seconds that other exchanges add.
  };
  // Some flows in one zone, and what is known of the exchanges beside them.
  struct Contest {
    BuildingId zone{};
    std::vector<const Route*> routes;  // Null for a flow without a path.
    ExchangeSet measured = 0;
    std::vector<Stage> stages;  // By holder, of those that send anything.
    Sharing sharing;
  };

  void find_neighbours(BagState& state) const;
  std::vector<double> rates_of(std::span<const Route* const> routes, BuildingId zone);
  void begin_contest(Contest& contest, BuildingId zone, std::span<const LaneId> flows);
  std::vector<double> rates_beside(const Contest& contest,
                                   std::initializer_list<const Stage*> stages);
  Stage stage_of(HolderId holder, BuildingId zone);
  Stage measure_stage(const Contest& contest, HolderId holder);
  void let_rings_meet(const Contest& contest, Stage& first, Stage& second);
  void measure_stages(Contest& contest, ExchangeSet holders);
  void add_exchanges(Contest& contest, ExchangeSet beside);

  const Site& site_;
  const NetworkHealth& health_;
  const BuildingShares& building_shares_;
  Exchanges exchanges_;
  ExchangeSet present_ = 0;
  Engine& engine_;
  bool remembers_;
  KnownRates known_rates_;
  Table<LaneId, Lane> lanes_;
  std::unordered_map<std::int64_t, LaneId> lane_ids_;  // By both ends.
  std::map<std::vector<double>, BagState> bag_states_;
  BagState* bag_ = nullptr;
  int bag_states_seen_ = 0;
  std::unordered_map<std::u32string, Contest> remembered_;
  std::size_t remembered_size_ = 0;
  std::u32string key_;  // Numbers in a string, which comes with a hash.
};

}  // namespace racksim

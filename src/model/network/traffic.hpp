// The transfers under way, which compete for the site's links with each other and with the jobs'
// exchanges and syncs. A transfer is a group of flows, and is done when the last byte of each has
// arrived.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/network/syncs.hpp"
#include "model/network/transfer_forecast.hpp"

namespace racksim {

enum class TransferId : std::int64_t {};

struct Tag {
  HolderId owner{};
  int what = 0;  // Whatever its owner needs to know it by.
};

struct Transfer {
  TransferId id = no_id<TransferId>;
  Tag tag;
};

class Traffic {
 public:
  // With `shortcuts`, flows advance by arithmetic at rates remembered from the engine. Without,
  // each one runs in the engine, which says when it ends.
  Traffic(const Site& site, const NetworkHealth& health, const BuildingShares& building_shares,
          Exchanges exchanges, SyncRates sync_rates, Engine& engine, bool shortcuts);

  Lanes& lanes() { return lanes_; }
  const NetworkHealth& health() const { return health_; }

  // It is done no sooner than `earliest`. A flow without a path waits for one.
  TransferId start(std::span<const Flow> flows, Tag tag, Instant now, Instant earliest = time_zero);
  // Returns the bytes that it had not sent.
  double cancel(TransferId transfer, Instant now);

  // When advance() is next due.
  Instant due() const { return due_; }
  // Returns a transfer if one is done.
  std::optional<Transfer> advance(Instant now);

  void follow(const NetworkChange& change, Instant now);
  void set_exchanging(HolderId holder, bool exchanging, Instant now);
  // The times of the holder's exchange beside the transfers and exchanges under way.
  const ExchangeTimes& exchange_times(HolderId holder) const { return exchange_times_[holder]; }
  const ExchangeTimes& idle_exchange_times(HolderId holder) const { return idle_times_[holder]; }
  double pace_that_syncs_allow(HolderId holder) const { return syncs_.pace(holder); }
  // Grows whenever rates may have changed.
  std::int64_t changes() const { return changes_; }
  // The holders whose exchange has had other times, or whose syncs another pace, since the last
  // call.
  ExchangeSet take_retimed() { return std::exchange(retimed_, 0); }

  // Without shortcuts only the engine knows when flows end. This runs it up to `time`, unless a
  // flow ends first.
  bool flow_ends_before(Instant time);

  // Whether this load on BAG would change the rates of what is under way, or they its.
  bool would_compete(const Bandwidths& load);

 private:
  struct ActiveFlow {
    TransferId transfer;
    LaneId lane;
    double bytes;
    double rate = 0;
    double rate_alone = 0;  // Beside the other flows only.
    Instant ends = never;
    FlowId in_engine = no_id<FlowId>;
    double padding = 1;  // The bytes that the engine sends for each of the flow's own.
  };
  struct ActiveTransfer {
    Transfer transfer;
    int flows_left;
    Instant arrives;
  };

  void launch(ActiveFlow& flow);
  void recall(ActiveFlow& flow);
  void send_until(Instant now);
  void end_flow(const ActiveFlow& flow, Instant now);
  void time_idle_exchange(HolderId holder, const NetworkChange& change);
  void lengthen(HolderId holder, BuildingId zone, double seconds);
  void adopt_next_times();
  const Sharing& share(BuildingId zone, ExchangeSet beside);
  bool follow_rings();
  void share_zones();
  void share_with_syncs();
  void time_flows();
  void replan();

  Lanes lanes_;
  Syncs syncs_;
  const NetworkHealth& health_;

  Engine& engine_;
  bool runs_in_engine_;
  std::vector<ActiveFlow> flows_;  // By zone and lane, so that equal sets of flows look equal.
  std::vector<ActiveTransfer> transfers_;
  std::int64_t started_ = 0;
  Instant sent_until_ = time_zero;
  Instant due_ = never;

  std::int64_t changes_ = 0;
  ExchangeSet retimed_ = 0;

  ExchangeSet exchanging_;
  ExchangeSet meeting_;  // Those taken to meet each other on BAG while it carries no flow.
  // Each exchange's times with nothing else under way.
  Table<HolderId, Table<BuildingId, double>> idle_inside_;
  Table<HolderId, ExchangeTimes> idle_times_;
  Table<HolderId, ExchangeTimes> exchange_times_;
  ExchangeSet disturbed_ = 0;  // Those whose times may differ from the idle ones.

  // These are kept to spare allocations.
  Table<HolderId, ExchangeTimes> next_times_;  // The idle ones, but within replan().
  ExchangeSet next_disturbed_ = 0;
  std::vector<LaneId> active_lanes_;
  Bandwidths load_;
};

}  // namespace racksim

// A job's uploads and restores. Each building that it runs in carries the part of a checkpoint that
// its share of the job's GPUs makes up. A learner's uploads take no time, and it restores from the
// syncer at the first hub.
#pragma once

#include <optional>
#include <vector>

#include "model/jobs/training/progress.hpp"
#include "model/network/traffic.hpp"
#include "plan/plan.hpp"

namespace racksim {

class CheckpointTraffic {
 public:
  // Tags of transfers. Those from 0 up are replicas that fetch their state.
  static constexpr int upload_tag = -1;
  static constexpr int restore_tag = -2;

  CheckpointTraffic(const Plan& plan, const JobPlan& job, Traffic& traffic, Progress& progress);

  // Uploads are arithmetic as long as they meet no other transfer and do not slow the exchange.
  // This follows each change.
  void review(Instant now);

  // These two go before and after a change of BAG or storage.
  void pin_upload(Instant now);
  void follow_bag(Instant now);

  void start_upload(Instant now);

  // The time of a learner's fetch, if it is so short beside `restart` that what it meets on the way
  // is of no account. It then need not be a transfer.
  std::optional<Duration> brief_fetch(Duration restart);

  // False if there is nothing to wait for: the checkpoint has no size, and storage is up.
  bool start_restore(Instant now);

  void transfer_done(int tag);
  void cancel(Instant now);

  // What faults leave of the speed of a checkpoint that has the network to itself.
  double pace();

  // On the finished site, before any fault.
  const UploadTimes& usual_times() const { return usual_times_; }

 private:
  struct Carrier {
    BuildingId building;
    LaneId up;
    LaneId down;
    double share;

    bool operator==(const Carrier&) const = default;
  };

  bool may_be_arithmetic() const { return plan_.shortcuts && !job_.uploads_meet_others; }
  bool store_is_up() const { return job_.training.syncs || traffic_.health().storage_is_up(); }
  bool meets_exchange() const;
  bool choose_carriers();
  void time_uploads();
  template <class RouteOf>
  double seconds_for_each_byte(const Bandwidths& bandwidths, RouteOf route_of);
  const std::vector<Flow>& flows(int tag, double bytes);
  double upload_bytes() const { return progress_.uploading_delta() ? delta_bytes_ : full_bytes_; }
  void start_sized(int tag, double bytes, Instant now);
  void start_timed(int tag, Duration length, Instant now);

  const Plan& plan_;
  const JobPlan& job_;
  Traffic& traffic_;
  Progress& progress_;
  double full_bytes_;  // 0 where `persist` is given.
  double restore_bytes_;
  double delta_bytes_ = 0;
  std::vector<Carrier> carriers_;
  Table<BuildingId, std::optional<Route>> healthy_routes_;  // Looked up when first needed.
  std::vector<Flow> flows_;  // These two are kept to spare allocations.
  Table<LinkId, double> shares_;
  TransferForecast alone_;
  UploadTimes times_alone_;
  UploadTimes usual_times_;
  std::optional<Duration> fetch_alone_;  // Worked out when first needed after a change of BAG.

  struct {
    TransferId id = no_id<TransferId>;
    int tag = 0;
  } under_way_;
  Instant timed_ends_;              // Of a transfer without a size,
  std::optional<Duration> paused_;  // or what is left of it while storage is down.
};

}  // namespace racksim

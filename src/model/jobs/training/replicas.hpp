// Which replicas are live, and the way back of those that are out: detection, hardware, `rejoin`,
// and their state from a live one. A job without replicas is one replica.
#pragma once

#include <optional>

#include "base/bit_set.hpp"
#include "base/timers.hpp"
#include "model/jobs/live_gpus.hpp"
#include "model/jobs/training/progress.hpp"
#include "model/jobs/training/recovery/policy.hpp"
#include "model/jobs/workload.hpp"

namespace racksim {

class Replicas {
 public:
  Replicas(const Surroundings& around, const Progress& progress, const RecoveryPolicy& policy);

  int enlisted() const { return enlisted_.count(); }
  int live() const { return enlisted() - out_.count(); }
  int absent_weight() const { return absent_weight_; }
  // What degraded domains take from the live replicas' weight.
  double degraded_weight() const {
    return static_cast<double>(degraded_grains_) / grains_of_weight;
  }
  // Of its present or its last absence.
  CauseId cause_of(ReplicaId replica) const { return replicas_[replica].cause; }
  bool is_enlisted(ReplicaId replica) const { return enlisted_.contains(number(replica)); }
  bool is_live(ReplicaId replica) const {
    return is_enlisted(replica) && !out_.contains(number(replica));
  }
  IdRange<ReplicaId> ids() const { return replicas_.ids(); }
  // Only where power is modelled.
  const GpusByBuilding& live_gpus() const { return live_gpus_.value().by_building(); }
  double fill_in(Load& load) const { return live_gpus_.value().fill_in(load); }

  // It is live at once if it can be, and otherwise out through `shortage`.
  void enlist(ReplicaId id, CauseId shortage, Instant now);

  // One that is out already starts over.
  void take_out(ReplicaId id, CauseId cause, Instant detected, Instant now,
                double rejoin_factor = 1);

  // Sets it on its way back if it is out and has its hardware.
  void review(ReplicaId id, Instant now);

  // When advance() is next due. That returns a replica if one is ready to come back.
  Instant due() const { return ready_.next(); }
  std::optional<ReplicaId> advance(Instant now);
  void bring_back(ReplicaId id, Instant now);

  // Those whose state has lost its path turn to another live replica.
  void follow_bag(Instant now);

  // A job restart calls off all rejoining, and later brings up those that have their hardware.
  void suspend(Instant now);
  void bring_up_whole(Instant now);

  // Charges the absences so far to their causes.
  void close_books();

 private:
  // Whole numbers of these add up exactly, and return to 0.
  static constexpr double grains_of_weight = 0x1p32;

  struct Replica {
    PlaceId first_place{};
    BuildingId home{};  // Where it was last live.
    LaneId lane{};
    CauseId cause{};
    bool lacks_hardware = false;
    Instant detected;
    double rejoin_factor = 1;
    std::int64_t degraded_grains = 0;
    TransferId fetch = no_id<TransferId>;
    Duration charged_until{};  // On the clock of time spent training.
  };
  void call_off(ReplicaId id, Instant now);
  void recount(ReplicaId id) {
    if (live_gpus_) live_gpus_->recount(id, is_live(id));
    if (placement_.holding().degrades) follow_degraded_domains(id);
  }
  void follow_degraded_domains(ReplicaId id);
  void fetch_state(ReplicaId id, double bytes, Instant now);
  BuildingId building_of(ReplicaId id) const;
  void charge_absence(ReplicaId id);
  BuildingId donor_for(BuildingId building) const;

  const Plan& plan_;
  const JobPlan& job_;
  const Placement& placement_;
  Traffic& traffic_;
  const Progress& progress_;
  CauseTallies& causes_;
  Observer observer_;
  Duration rejoin_{};
  Table<ReplicaId, Replica> replicas_;
  Table<BuildingId, int> live_in_;
  std::optional<LiveGpus> live_gpus_;
  BitSet enlisted_;
  BitSet out_;
  int absent_weight_ = 0;
  std::int64_t degraded_grains_ = 0;
  Timers<ReplicaId> ready_;  // For the ends of `rejoin`.
  bool suspended_ = false;
};

}  // namespace racksim

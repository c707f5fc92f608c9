// A synchronous training job, or one learner: the stages that its recovery policy takes it through,
// and where its GPU time goes.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/jobs/trainer.hpp"
#include "model/jobs/training/checkpoint_traffic.hpp"
#include "model/jobs/training/recovery/policy.hpp"
#include "model/jobs/training/rollbacks.hpp"
#include "model/jobs/training/storage_delays.hpp"
#include "model/jobs/training/training_pace.hpp"

namespace racksim {

class TrainingJob final : public Trainer {
 public:
  explicit TrainingJob(const Surroundings& around);

  void start() override;
  JobTally finish(Instant now) override;
  void act(Instant now) override;
  void settle(Instant now) override;
  std::optional<observed::Sample> sample(Instant now) const override;
  void react(const Impacts& impacts, Instant now) override;
  void expect_bag_change(Instant now) override;
  void take_delivery(const Transfer& done, Instant now) override;
  void review(Instant now) override;

  bool is_training() const override { return stage_ == Stage::training; }
  CauseId idle_cause() const override;
  double free_steps_per_second() const override;
  double live_share() const override { return static_cast<double>(live_weight()) / rules_.gpus; }
  void feed(double steps_per_second) override;
  GpuTime output_lost_to(CauseId cause) const override { return rollbacks_.lost_output()[cause]; }

  // The rest is for a learner. It is up while it has its state, and no recovery is under way.
  bool is_up() const { return stage_ == Stage::training || stage_ >= Stage::planned_stop; }
  bool awaits_hardware() const {
    return stage_ == Stage::awaiting_start || (has_lost_state() && !has_enough_hardware());
  }
  // It has rolled back, and its restart has not yet begun.
  bool has_lost_state() const {
    return stage_ == Stage::restart_detect || stage_ == Stage::awaiting_restart;
  }
  CauseId last_cause() const { return cause_; }
  const Progress& progress() const { return progress_; }
  const Corruptions& corruptions() const { return corruptions_; }
  Corruptions& corruptions() { return corruptions_; }
  std::int64_t interruptions() const { return tally_.job_restarts + tally_.replica_recoveries; }
  // For an interruption that has just begun for several learners. It is counted for the first of
  // them, and as a restart once it is one for any.
  void share_interruption(std::shared_ptr<bool> is_restart, bool is_first);
  void set_quorum(bool is_met, Instant now);
  // It goes back to this sync, and cannot restore until the syncer has read its checkpoint.
  void lose_syncer(const Progress::Checkpoint& saved, Instant now);
  void regain_syncer(Instant now);

 private:
  enum class Stage {
    awaiting_start,
    training,
    replica_detect,
    replica_stall,
    restart_detect,
    awaiting_restart,
    restart,
    restore,
    // In these it stands still, but is up.
    planned_stop,
    ramp,
    growth,
    awaiting_quorum,
    awaiting_ramp  // Other learners are rising at all that the limit allows.
  };

  // A stage that is entered silently continues the activity of the one before.
  enum class Told { aloud, silently };

  void enter(Stage stage, Instant ends = never, Told told = Told::aloud);
  void end_stage();
  void plan_ahead();
  void update_rate();
  Bucket bucket() const;
  CauseId stop_cause() const;
  bool reads_storage() const {
    return stage_ == Stage::restore && !rollbacks_.restores_from_memory();
  }
  // The stage that it is in when it would train, and when that ends.
  std::pair<Stage, Instant> stage_when_up() const;
  void stop_if_due();
  int live_weight() const { return std::max(0, weight_ - replicas_.absent_weight()); }
  bool has_enough_hardware() const { return placement_.whole_replicas() >= least_replicas_; }

  // These are in training_job_recovery.cpp.
  void take_fault(const Impact& change);
  void interrupt(const Impact& change, const Response& response, Instant detected);
  void join_interruption(const Impact& change, const Response& response, Instant detected);
  void take_fault_in_restart(const Impact& change, const Response& response, Instant detected);
  void take_out_reached(const Impact& change, Instant detected);
  void count_interruption(CauseId cause, std::int64_t& kind);
  void leave_replicas_behind(const Response& response, CauseId cause);
  void count_as_restart();
  void abandon_run(std::span<const Span> wiped, CauseId cause);
  void end_stall();
  void start_if_possible();
  Duration restart_time() const;
  void begin_restart();
  void end_restart();
  void begin_restore();
  void finish_restore();
  bool befalls(const char* key, double chance, std::uint64_t& tries) const;
  void take_back(ReplicaId replica);
  void stop_to_grow(CauseId cause);

  void follow_network(const Impact& change);
  void grow(const Impact& change);
  void hold_until(Instant end, CauseId cause);
  void follow_calendar();

  const Plan& plan_;
  const Job& given_;
  const TrainingRules& rules_;
  HolderId holder_;
  const Holding& holding_;
  Random random_;
  const Fleet& fleet_;
  const Placement& placement_;
  DegradedDomains& degraded_;
  Traffic& traffic_;
  Facility* facility_;
  CauseTallies& causes_;
  Ledger& ledger_at_end_;
  Observer observer_;

  JobTally tally_;
  std::unique_ptr<const RecoveryPolicy> policy_;
  Progress progress_;
  CheckpointTraffic checkpoints_;
  Replicas replicas_;
  StorageDelays storage_delays_;
  Corruptions corruptions_;
  Rollbacks rollbacks_;
  TrainingPace pace_;

  Stage stage_ = Stage::awaiting_start;
  Instant now_ = time_zero;
  Instant stage_ends_ = never;
  Response response_;                        // To the fault of the present stall.
  double restart_factor_ = 1;                // The highest of the faults since the job was last up.
  std::shared_ptr<bool> shared_is_restart_;  // Null unless it shares the interruption.
  CauseId cause_{};                          // Of the present stop.
  CauseId shortage_cause_{};                 // Of the lack of hardware.
  int weight_ = 0;                           // Of the places that are open.
  int open_gpus_ = 0;
  int least_replicas_ = 1;
  GpuTime elapsed_ = 0;
  bool was_short_ = false;
  std::vector<ReplicaId> newly_out_;
  std::uint64_t restarts_tried_ = 0;
  std::uint64_t stalls_tried_ = 0;

  std::optional<CauseId> growth_owed_to_;
  Instant grown_at_ = time_zero - forever;
  bool has_quorum_ = true;
  bool has_syncer_ = true;

  Instant next_planned_stop_ = never;
  Instant held_until_ = time_zero;
  CauseId hold_cause_ = no_id<CauseId>;
};

}  // namespace racksim

// A synchronous training job: the stages that its recovery policy takes it through, and where its
// GPU time goes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/jobs/training/checkpoint_traffic.hpp"
#include "model/jobs/training/recovery/policy.hpp"
#include "model/jobs/training/rollbacks.hpp"
#include "model/jobs/training/storage_delays.hpp"
#include "model/jobs/training/training_pace.hpp"

namespace racksim {

class TrainingJob final : public Workload {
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

  // The rest is for the trainer of reinforcement learning.
  bool is_training() const { return stage_ == Stage::training; }
  // Why it takes no steps, if that has a cause.
  CauseId idle_cause() const;
  double free_steps_per_second() const;
  double live_share() const { return static_cast<double>(live_weight()) / rules_.gpus; }
  // The most steps a second that there are rollouts for.
  void feed(double steps_per_second);
  const Table<CauseId, GpuTime>& lost_output() const { return rollbacks_.lost_output(); }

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
    planned_stop,
    ramp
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
  // It has its state, and no recovery is under way.
  bool is_up() const {
    return stage_ == Stage::training || stage_ == Stage::planned_stop || stage_ == Stage::ramp;
  }
  int live_weight() const { return std::max(0, weight_ - replicas_.absent_weight()); }
  bool has_enough_hardware() const { return placement_.whole_replicas() >= least_replicas_; }

  void take_fault(const Impact& change);
  void take_out_reached(const Impact& change, Instant detected);
  void count_interruption(CauseId cause, std::int64_t& kind);
  void leave_replicas_behind(const Response& response, CauseId cause);
  void abandon_run(const Impact& change, CauseId cause);

  void follow_network(const Impact& change);
  void grow(const Impact& change);
  void hold_until(Instant end, CauseId cause);
  void follow_calendar();

  void start_if_possible();
  bool restart_fails();
  void finish_restore();
  void take_back(ReplicaId replica);

  const Plan& plan_;
  const Job& given_;
  const TrainingRules& rules_;
  HolderId holder_;
  const Holding& holding_;
  Random random_;
  const Fleet& fleet_;
  const Placement& placement_;
  Traffic& traffic_;
  Facility* facility_;
  CauseTallies& causes_;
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
  Duration stall_{};          // What follows the detection that is under way.
  CauseId cause_{};           // Of the present stop.
  CauseId shortage_cause_{};  // Of the lack of hardware.
  int weight_ = 0;            // Of the places that are open.
  int least_replicas_ = 1;
  GpuTime elapsed_ = 0;
  bool was_short_ = false;
  std::vector<ReplicaId> newly_out_;
  std::uint64_t restarts_tried_ = 0;

  Instant next_planned_stop_ = never;
  Instant held_until_ = time_zero;
  CauseId hold_cause_ = no_id<CauseId>;
};

}  // namespace racksim

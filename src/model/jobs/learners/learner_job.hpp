// Decoupled learners: training jobs that go their own ways, but for a quorum and their syncer.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "base/timers.hpp"
#include "model/jobs/learners/syncer.hpp"
#include "model/jobs/training/training_job.hpp"

namespace racksim {

class LearnerJob final : public Trainer {
 public:
  explicit LearnerJob(const Surroundings& around);

  void start() override;
  JobTally finish(Instant now) override;
  void act(Instant now) override;
  void settle(Instant now) override;
  std::optional<observed::Sample> sample(Instant now) const override;
  void react(const Impacts& impacts, Instant now) override;
  void expect_bag_change(Instant now) override { settle(now); }
  void take_delivery(const Transfer& done, Instant now) override;
  void review(Instant now) override { follow_traffic(all_exchanges, now); }
  void follow_traffic(ExchangeSet retimed, Instant now) override;

  bool is_training() const override { return training_ != 0; }
  CauseId idle_cause() const override;
  double free_steps_per_second() const override;
  double live_share() const override;
  void feed(double steps_per_second) override;
  GpuTime output_lost_to(CauseId cause) const override;

 private:
  // What one of the syncer's checkpoints holds of a learner.
  struct Saved {
    Instant taken;
    Progress::Checkpoint sync;
  };
  struct Learner {
    std::unique_ptr<TrainingJob> job;
    HolderId holder;
    double speed;  // Of its steps, against the mean.
    Saved durable;
    Saved newest;
    Instant spoils_syncer = never;  // Just before its next sync, while its work is corrupted.
  };
  // A hidden fault's work that has reached the syncer, and through it all learners.
  struct SyncedCorruption {
    Instant since;
    Instant clean;  // When the syncer's last checkpoint before that was taken.
  };

  // Goes before any other call that takes a learner to this time.
  TrainingJob& reach(Learner& learner, Instant now);
  Learner& learner_of(HolderId holder) { return learners_[number(holder) - number(plan_.holder)]; }
  void count_interruption_once(std::uint64_t interrupted);
  void follow_losses(std::uint64_t lost, Instant clean, Instant now);
  void spoil_syncer(const Learner& source, Instant now);
  void follow_storage(Instant now);
  void take_stock();
  void follow_quorum(Instant now);
  void plan_ahead(Instant now);
  GpuTime sound_output() const;
  Instant earliest_end(Instant now);

  Instant end_;  // Of the run.
  const JobPlan& plan_;
  Traffic& traffic_;
  Syncer syncer_;
  std::vector<Learner> learners_;
  bool awaits_syncer_ = false;
  bool has_quorum_ = true;
  std::map<std::uint64_t, SyncedCorruption> synced_corruptions_;  // By the fault's key.
  std::int64_t checkpoints_read_ = 0;

  Instant now_ = time_zero;
  // These have a bit for each learner, so that an event need not visit them all.
  std::uint64_t all_ = 0;
  std::uint64_t reached_ = 0;  // Since the last look ahead.
  std::uint64_t training_ = 0;
  std::uint64_t up_ = 0;
  Timers<HolderId> timers_;
  Duration uptime_{};
};

}  // namespace racksim

// Decoupled learners: training jobs that go their own ways, but for a quorum and their syncer.
#pragma once

#include <memory>
#include <vector>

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

  bool is_training() const override { return training_ > 0; }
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
  };

  // Goes before any other call that takes a learner to this time.
  TrainingJob& reach(Learner& learner, Instant now);
  bool is_of_another_fabric(const Impact& impact, const Learner& learner) const;
  void count_interruption_once(std::uint64_t interrupted);
  void follow_losses(std::uint64_t lost, Instant now);
  void follow_bag(Instant now);
  bool syncs_have_changed() const { return links_can_fill_ && syncing_ != traffic_.exchanging(); }
  void follow_syncs(Instant now);
  void follow_quorum(Instant now);
  void plan_ahead(Instant now);
  GpuTime sound_output() const;
  Instant earliest_end(Instant now);

  const Plan& whole_plan_;
  const JobPlan& plan_;
  Traffic& traffic_;
  Syncer syncer_;
  std::vector<Learner> learners_;
  bool awaits_syncer_ = false;
  bool has_quorum_ = true;
  bool links_can_fill_ = false;  // If all learners of all jobs sync.
  ExchangeSet syncing_ = 0;
  std::int64_t checkpoints_read_ = 0;

  Instant now_ = time_zero;
  int training_ = 0;  // Learners.
  Duration uptime_{};
};

}  // namespace racksim

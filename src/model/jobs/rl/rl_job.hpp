// Reinforcement learning: a trainer and a pool of rollout workers, joined by a queue and by
// broadcasts of the weights.
#pragma once

#include <memory>

#include "model/jobs/open_causes.hpp"
#include "model/jobs/rl/rollout_queue.hpp"
#include "model/jobs/trainer.hpp"
#include "model/jobs/workers/workers.hpp"

namespace racksim {

class RlJob final : public Workload {
 public:
  RlJob(const Surroundings& around, std::unique_ptr<Trainer> trainer);

  void start() override;
  JobTally finish(Instant now) override;
  void act(Instant now) override;
  void settle(Instant now) override;
  std::optional<observed::Sample> sample(Instant now) const override;
  void react(const Impacts& impacts, Instant now) override;
  void expect_bag_change(Instant now) override { trainer_->expect_bag_change(now); }
  void take_delivery(const Transfer& done, Instant now) override;
  void review(Instant now) override;

 private:
  void follow_network(CauseId repaired);
  void balance(Instant now);

  Surroundings around_;
  const RlRules& rules_;
  const Reinforcement& given_;
  std::unique_ptr<Trainer> trainer_;
  Workers workers_;
  RolloutQueue queue_;
  OpenCauses network_;
  Loss degraded_;  // The part of each broadcast that faults add.
};

}  // namespace racksim

// A job that trains, as reinforcement learning needs it beside its rollout workers.
#pragma once

#include "model/jobs/workload.hpp"

namespace racksim {

class Trainer : public Workload {
 public:
  virtual bool is_training() const = 0;
  // Why it takes no steps, if that has a cause.
  virtual CauseId idle_cause() const = 0;
  // If it never lacked rollouts.
  virtual double free_steps_per_second() const = 0;
  // The share of a whole batch that each of those steps takes.
  virtual double live_share() const = 0;
  // The most steps a second that there are rollouts for.
  virtual void feed(double steps_per_second) = 0;
  virtual GpuTime output_lost_to(CauseId cause) const = 0;
};

}  // namespace racksim

// A fleet of boxes that serves a daily demand. The load is spread over the boxes that are thought
// to be up, so a box's share is lost until its fault is detected, and then shifts to the others.
#pragma once

#include "model/jobs/workers/workers.hpp"

namespace racksim {

class ServingJob final : public Workload {
 public:
  explicit ServingJob(const Surroundings& around);

  void start() override;
  JobTally finish(Instant now) override;
  void act(Instant now) override;
  void settle(Instant now) override { boxes_.settle(now); }
  void react(const Impacts& impacts, Instant now) override;
  void expect_bag_change(Instant /*now*/) override {}
  void take_delivery(const Transfer& done, Instant now) override;
  void review(Instant now) override;

 private:
  struct Capacity {
    int up = 0;
    double speed = 0;
    int undetected = 0;

    bool operator==(const Capacity&) const = default;
  };

  void serve_until(Instant now);
  Busy busy() const;

  const ServingRules& rules_;
  HolderId holder_;
  bool draws_power_;
  Workers boxes_;
  // The draw follows the demand hour by hour.
  Instant hour_began_ = time_zero;
  Instant next_hour_ = never;
  Capacity capacity_;
  Instant since_ = time_zero;
  ServingTally tally_;
};

}  // namespace racksim

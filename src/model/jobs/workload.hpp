// A job of any kind, as the simulation sees it.
#pragma once

#include <optional>

#include "model/facility/facility.hpp"
#include "model/fleet/fleet.hpp"
#include "model/network/traffic.hpp"

namespace racksim {

// What a job runs on, and where it reports to.
struct Surroundings {
  const Plan& plan;
  const JobPlan& job;
  const Random& random;
  const Fleet& fleet;
  HiddenFaults& hidden;       // The fleet's, which learn from a job whose work they corrupt.
  DegradedDomains& degraded;  // The fleet's, which wait for a job's next interruption.
  Traffic& traffic;
  Facility* facility;  // Null where power is not modelled.
  CauseTallies& causes;
  Table<HolderId, Ledger>& ledgers;  // Each trainer leaves its own there as it finishes.
  Observer observer;

  Surroundings for_learner(const JobPlan& learner) const {
    return {plan,    learner,  random, fleet,   hidden,  degraded,
            traffic, facility, causes, ledgers, observer};
  }
};

class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  virtual void start() = 0;
  // Its work is done. Only finish() may follow.
  bool finished() const { return finished_; }
  virtual JobTally finish(Instant now) = 0;

  // When act() is next due.
  Instant due() const { return due_; }
  virtual void act(Instant now) = 0;

  // Brings its books up to the time. That alone changes no result.
  virtual void settle(Instant now) = 0;
  // Once it is settled, how far it has come. Nothing for a job that does not train.
  virtual std::optional<observed::Sample> sample(Instant /*now*/) const { return std::nullopt; }

  virtual void react(const Impacts& impacts, Instant now) = 0;
  // Goes before the traffic is told of a change of BAG.
  virtual void expect_bag_change(Instant now) = 0;
  virtual void take_delivery(const Transfer& done, Instant now) = 0;
  // Follows a change of the traffic or of the power caps.
  virtual void review(Instant now) = 0;
  // For a change of the traffic alone, which gave these holders' exchanges other times.
  virtual void follow_traffic(ExchangeSet /*retimed*/, Instant now) { review(now); }

 protected:
  Instant due_ = never;
  bool finished_ = false;
};

}  // namespace racksim

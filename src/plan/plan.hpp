// Everything that the replications of a scenario have in common, worked out once.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plan/fault_model.hpp"
#include "plan/learner_rules.hpp"
#include "plan/power_rules.hpp"
#include "plan/rare_faults.hpp"
#include "plan/rl_rules.hpp"
#include "plan/serving_rules.hpp"
#include "plan/training_rules.hpp"
#include "topology/site.hpp"

namespace racksim {

struct JobPlan {
  const Job* given = nullptr;
  HolderId holder{};       // Its trainer, its first learner, or its boxes.
  TrainingRules training;  // Empty for serving.
  std::optional<RlRules> rl;
  std::optional<ServingRules> serving;
  std::optional<HolderId> workers;  // A further holder beside its trainer.
  double worker_speed = 0;          // Of the GPUs of its workers or boxes.

  std::optional<SyncerRules> syncer;
  std::vector<JobPlan> learners;  // Each as a job of its own.

  // Other cycles use BAG too, so its uploads cannot be arithmetic.
  bool uploads_meet_others = false;

  bool trains() const { return training.gpus > 0; }
  // Its learners, or else itself.
  std::span<const JobPlan> trainers() const {
    return learners.empty() ? std::span(this, 1) : std::span(learners);
  }
  IdRange<HolderId> holders() const {
    return {number(holder),
            number(holder) + static_cast<int>(trainers().size()) + (workers ? 1 : 0)};
  }
  // Of its weights to its workers. Null if it has none.
  const Exchange* broadcast() const { return rl && rl->broadcast ? &*rl->broadcast : nullptr; }
  // How much its GPUs have to do at the start. Nothing for those that always have work.
  std::optional<Busy> busy_at_start(const Holding& holding) const {
    return serving ? std::optional(serving->busy_in_hour(holding.replicas(), time_zero))
                   : std::nullopt;
  }

  // Work without an end on borrowed domains does not keep a run going.
  bool is_awaited() const { return !given->borrows || training.work; }

  // The name of one of its figures. Under `job`, those are the fleet's.
  std::string figure(const std::string& name) const {
    return given->name.empty() ? name : given->key(name);
  }
};

struct Plan {
  // Throws InputError.
  explicit Plan(std::shared_ptr<const Scenario> checked);

  // By holder: a gradient exchange, a broadcast or null.
  Exchanges exchanges() const;
  // By holder, the bytes a second that a learner's syncs send each way at the full pace.
  Table<HolderId, double> sync_rates() const;
  // A bit for each holder with an exchange or with checkpoints that have a size.
  std::uint64_t senders() const;
  // Whether anyone asks what the crews and the shelves do.
  bool watches_shop() const {
    const Faults& given = scenario->faults;
    const RepairShop& shop = given.shop;
    return (shop.crews || shop.hands_on || shop.shift || !shop.parts.empty() ||
            scenario->cost.crew_hour) &&
           (!given.classes.empty() || given.trace || !given.script.empty());
  }
  // Whether any fault, outage of the grid or overload can come.
  bool can_fail() const;
  // Whether a class or a trace brings faults.
  bool fails_at_random() const;
  // Whether the run ends once all `work` is done.
  bool has_an_end() const;
  // Its `duration`, or less if its `work` is likely to be done by then.
  Duration usual_length() const;
  // The rules of the holder's job, or its own if it is a learner.
  const TrainingRules& training_of(HolderId holder) const {
    const Holding& holding = layout.holdings[holder];
    const JobPlan& job = jobs[holding.job];
    return (holding.learner ? job.learners[*holding.learner] : job).training;
  }
  // Null if there are several.
  const JobPlan* sole_job() const { return jobs.size() == 1 ? &jobs[JobId{0}] : nullptr; }

  std::shared_ptr<const Scenario> scenario;
  Layout layout;
  Site site;
  FaultModel faults;
  std::optional<PowerRules> power;
  Table<JobId, JobPlan> jobs;
  std::vector<RareFault> rare_faults;

  // Off, each step and checkpoint is an event, and each transfer runs its whole length as flows.
  bool shortcuts = true;
};

// The most uploads of a run that are events of their own. An upload is arithmetic unless it slows
// the exchange among buildings, meets others or holds up a queue of rollouts.
double uploads_as_events(const Plan& plan, const JobPlan& job);

}  // namespace racksim

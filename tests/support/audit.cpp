#include "support/audit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

#include "model/simulation.hpp"
#include "run/replications.hpp"
#include "support/hardware_audit.hpp"
#include "support/ledger_audit.hpp"
#include "support/power_audit.hpp"

namespace racksim::testing {
namespace {

// Enough for a job that moves no bytes, and needs no process of its own.
class ClockAlone final : public Engine {
 public:
  std::optional<EndedFlow> wait_until(Instant time) override {
    EXPECT_TRUE(time >= now_) << "the engine's clock goes back";
    now_ = time;
    return std::nullopt;
  }
  FlowId start_flow(const Route& /*route*/, double /*bytes*/,
                    const Bandwidths& /*bandwidths*/) override {
    no_network();
  }
  double cancel_flow(FlowId /*flow*/) override { no_network(); }
  std::vector<double> measure_rates(std::span<const Route* const> /*routes*/,
                                    const Bandwidths& /*bandwidths*/) override {
    no_network();
  }

 private:
  [[noreturn]] static void no_network() { throw std::logic_error("this job moves no bytes"); }

  Instant now_ = time_zero;
};

bool moves_bytes(const Plan& plan) {
  return std::any_of(plan.jobs.begin(), plan.jobs.end(), [](const JobPlan& job) {
    const TrainingRules& rules = job.training;
    return rules.checkpoint_bytes > 0 || rules.replica_state > 0 || rules.exchange ||
           (job.rl && job.rl->broadcast);
  });
}

Tally simulate(const Plan& plan, const Listener& listener = {}) {
  const auto seed = static_cast<std::uint64_t>(plan.scenario->seed);
  if (moves_bytes(plan)) {
    return run_replications(plan, {seed, 0, 1}, {.processes = 1, .listener = listener}).front();
  }
  ClockAlone engine;
  return simulate_once(plan, Random(seed, 0), engine, Observer(listener ? &listener : nullptr));
}

std::vector<std::int64_t> counts_of(const Tally& tally) {
  std::vector<std::int64_t> counts{tally.power.drops};
  for (const JobTally& job : tally.jobs) {
    counts.insert(counts.end(), {job.job_restarts, job.replica_recoveries, job.storage_rollbacks,
                                 job.holding.domain_swaps, job.holding.spare_host_runouts,
                                 job.rl.workers_lost, job.serving.boxes_lost});
  }
  for (const CauseTally& cause : tally.causes) {
    counts.insert(counts.end(), {cause.faults, cause.strikes, cause.interruptions});
  }
  return counts;
}

void expect_same(const Tally& left, const Tally& right, GpuTime slack, const char* claim) {
  SCOPED_TRACE(claim);
  EXPECT_EQ(counts_of(left), counts_of(right));
  EXPECT_NEAR(ticks(left.fleet.held), ticks(right.fleet.held), ticks(slack));
  for (const JobId job : left.jobs.ids()) {
    SCOPED_TRACE("job " + std::to_string(number(job)));
    expect_near(left.jobs[job].ledger, right.jobs[job].ledger, slack);
    EXPECT_NEAR(ticks(left.jobs[job].output), ticks(right.jobs[job].output), ticks(slack));
  }
  for (const CauseId cause : left.causes.ids()) {
    EXPECT_NEAR(ticks(left.causes[cause].lost), ticks(right.causes[cause].lost), ticks(slack));
  }
}

// An interruption comes with its fault, and never with one that is still hidden. A planned move can
// bring several evictions with it.
void expect_only_faults_interrupt(const Replication& run) {
  std::vector<const Observation*> latest;
  for (const Observation& seen : run.observations) {
    if (seen.is<observed::Fault>() || seen.is<observed::Onset>() || seen.is<observed::Drain>()) {
      latest = {&seen};
    } else if (seen.is<observed::Eviction>()) {
      latest.push_back(&seen);
    } else if (seen.is<observed::RolledBack>()) {
      EXPECT_GE(event_in<observed::RolledBack>(seen).training_lost.count(), 0);
    }
    if (!seen.is<observed::Interruption>()) continue;
    const auto explains_it = [&](const Observation* last) {
      return last->at == seen.at && last->cause() == seen.cause() && !last->is<observed::Onset>() &&
             (!last->is<observed::Eviction>() || last->holder == seen.holder);
    };
    ASSERT_TRUE(std::any_of(latest.begin(), latest.end(), explains_it));
  }
}

void expect_told_in_order(const Replication& run) {
  EXPECT_TRUE(std::is_sorted(
      run.observations.begin(), run.observations.end(),
      [](const Observation& left, const Observation& right) { return left.at < right.at; }));
  EXPECT_EQ((run.observations.back().at - time_zero).count(), run.tally.elapsed.count());
}

}  // namespace

Replication audit_run(const Plan& plan) {
  Replication run;
  run.tally = simulate(plan, [&](const Observation& seen) { run.observations.push_back(seen); });
  expect_told_in_order(run);
  expect_only_faults_interrupt(run);
  audit_ledgers(plan, run);
  audit_tenancy(plan, run);
  const Tally unheard = simulate(plan);
  expect_same(unheard, run.tally, 0, "listening changes nothing");
  audit_power(plan, run);
  expect_same_energy(plan, unheard, run.tally, no_time);

  Plan stepwise = plan;
  stepwise.shortcuts = false;
  // Flows end on whole microseconds, which the engine and the arithmetic may round apart. No run
  // has more of those than it has observations.
  const Duration rounding = moves_bytes(plan) ? one_tick * std::ssize(run.observations) : no_time;
  int gpus = 0;
  for (const Holding& holding : plan.layout.holdings) gpus += holding.gpus;
  const Tally stepped = simulate(stepwise);
  expect_same(unheard, stepped, gpu_time(gpus, rounding), "shortcuts change nothing");
  expect_same_energy(plan, unheard, stepped, rounding);
  return run;
}

}  // namespace racksim::testing

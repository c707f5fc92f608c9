// What holds in every run: in random scenarios, and with a fault at every moment of a small one.
#include <gtest/gtest.h>

#include <set>

#include "support/hardware_audit.hpp"
#include "support/random_scenario.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

// Set RACKSIM_RANDOM_SCENARIOS to some thousands after a change to the model, and
// RACKSIM_FIRST_SCENARIO to go on from a seed.
TEST(Invariants, HoldInRandomScenarios) {
  std::set<std::string_view> kinds;
  std::set<Activity> activities;
  for (const int seed : random_seeds(400)) {
    if (HasFailure()) return;
    const std::string text = random_mixed_scenario(seed);
    SCOPED_TRACE(text);
    try {
      const Plan plan(scenario_from(text));
      audit_hardware(plan);
      for (const Observation& seen : audit_run(plan).observations) {
        kinds.insert(seen.name());
        if (const auto* const next = seen.as<observed::NewActivity>())
          activities.insert(next->activity);
      }
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }
  kinds.insert(observed::Repeat::name);  // Takes more cycles than these runs have.
  kinds.insert(observed::Sample::name);  // Only a History asks for it.
  EXPECT_EQ(kinds.size(), std::variant_size_v<observed::Event>);
  EXPECT_EQ(activities.size(), static_cast<std::size_t>(Activity::quorum_wait) + 1);
}

TEST(Invariants, HoldWhereCyclesAreToldAsRepeats) {
  const Timeline run({{20.5, "host", 0}, {50.001, "domain", 1, 5}},
                     {"job.step=100ms", "job.checkpoint={interval: 1s, stall: 7ms, persist: 1.2s}",
                      "job.checkpoint.memory={interval: 300ms, stall: 3ms}",
                      "job.recovery.replica={gpus: 64, rejoin: 25min, min: 1}"});
  EXPECT_FALSE(run.times_of<observed::Repeat>().empty());
  EXPECT_EQ(run["interruptions"], 2);
}

// The minutes at which anything happens, a microsecond to either side, and halfway between.
std::set<double> moments_of(const Timeline& run) {
  constexpr double tick = 1 / 60e6;
  std::set<double> moments;
  double before = 0;
  for (const Observation& seen : run.observations()) {
    const double minute = to_seconds(seen.at - time_zero) / 60;
    moments.insert({(before + minute) / 2, std::max(0.0, minute - tick), minute, minute + tick});
    before = minute;
  }
  std::erase_if(moments, [&](double minute) { return minute >= before; });
  return moments;
}

// Each Timeline audits itself.
void try_everywhere(const std::vector<Hit>& script, const Settings& settings,
                    const std::vector<Hit>& extras) {
  const std::set<double> moments = moments_of(Timeline(script, settings));
  ASSERT_GT(moments.size(), 40U);
  for (Hit extra : extras) {
    int struck = 0;
    for (const double minute : moments) {
      SCOPED_TRACE(extra.component + " at minute " + std::to_string(minute));
      extra.minute = minute;
      extra.more_keys = "cause: extra";
      std::vector<Hit> longer = script;
      longer.push_back(extra);
      const std::vector<CauseResult> causes = Timeline(longer, settings).result().causes();
      const CauseResult& cause = causes.at(1);  // After the script's own.
      ASSERT_EQ(cause.faults, 1);
      ASSERT_FALSE(::testing::Test::HasFailure());
      struck += static_cast<int>(cause.strikes);
    }
    EXPECT_GT(struck, 20) << extra.component;
  }
}

TEST(FaultAtEveryMoment, OfJobRestarts) {
  try_everywhere({{25.5, "domain", 0, 6}},
                 {"duration=70min", "job.checkpoint={interval: 8min, stall: 1min, persist: 9min}",
                  "job.checkpoint.memory={interval: 5min, stall: 30s, restore: 1min}"},
                 {{0, "host", 1, 0}, {0, "domain", 1, 7}});
}

TEST(FaultAtEveryMoment, OfReplicaRecoveries) {
  try_everywhere({{12.5, "domain", 0, 8}, {45, "pod", 1, 4}},
                 {"duration=80min", "job.gpus=256", "cluster.pod_domains=2",
                  "job.checkpoint={interval: 10min, stall: 1min, persist: 3min}",
                  "job.recovery.replica={gpus: 64, stall: 3min, rejoin: 6min, min: 3}"},
                 {{0, "host", 1, 0}, {0, "domain", 1, 7}, {0, "pod", 0, 0}});
}

TEST(FaultAtEveryMoment, OfElasticLearnersOnDegradedDomains) {
  try_everywhere(
      {{12.5, "host", 0, 14}, {30, "building", 0, 2}},
      {"duration=55min", "job.gpus=288", "cluster.spares.gpus_per_domain=0",
       "job.learners={count: 2, sync_every: 7, quorum: 2}", "job.checkpoint.interval=9min",
       "job.recovery.replica={gpus: 72, rejoin: 6min, min: 1, grow: 1min}",
       "job.recovery.replica.stall_again=false", "job.recovery.degrade.min=64"},
      {{0, "host", 1, 9}, {0, "domain", 2, 0}});
}

TEST(FaultAtEveryMoment, OfUploadsAndRestores) {
  try_everywhere(
      {{25.5, "host", 0}},
      {"duration=55min", "cluster.storage.bandwidth=1GB/s", "job.checkpoint.persist=null",
       "job.checkpoint={interval: 10min, stall: 1min, size: 200GB}",
       "job.checkpoint.delta={share: 30%, full_every: 2}"},
      {{0, "host", 1, 0}});
}

TEST(FaultAtEveryMoment, OfRampsDimmingAndRideThrough) {
  try_everywhere(
      {{12.5, "cooling_unit", 0, 8}},
      {"duration=70min", "job.checkpoint={interval: 10min, stall: 1min}",
       "job.recovery.replica={gpus: 64, stall: 1min, rejoin: 4min, min: 1}",
       "power={limits: {site: 80%}, ramp: {site: 2kW/s}, floor: 40%}",
       "power.dimmer={step: 10%, every: 30s}", "power.trip={after: 2min, reset: 3min}",
       "power.grid.outage={at: 40min, length: 4min}", "power.backup.rack_batteries.energy=3kWh"},
      {{0, "host", 1, 0}, {0, "building", 0, 2}});
}

// Checkpoint k is taken at 11 k and durable at 11 k + 3, with 10 k minutes of work.
TEST(FaultAtEveryMoment, LosesTheWorkSinceTheNewestDurableCheckpoint) {
  const Settings settings{"job.checkpoint={interval: 10min, stall: 1min, persist: 3min}"};
  for (const double minute : moments_of(Timeline({}, settings))) {
    const double trained = 10 * std::floor(minute / 11) + std::min(10.0, std::fmod(minute, 11));
    const double saved = 10 * std::max(0.0, std::floor((minute - 3) / 11));
    const Timeline run({{minute, "host", 0}}, settings);
    EXPECT_EQ(run["job_restarts"], 1);
    EXPECT_NEAR(100 * run["ledger.lost_work"], trained - saved, 1e-9) << minute;
  }
}

}  // namespace
}  // namespace racksim::testing

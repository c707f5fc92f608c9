// Changes whose direction is known, in random scenarios.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <ostream>
#include <utility>

#include "base/sample.hpp"
#include "base/statistics.hpp"
#include "racksim/input_error.hpp"
#include "run/replications.hpp"
#include "support/ledger_audit.hpp"
#include "support/random_scenario.hpp"
#include "support/timeline.hpp"
#include "topology/parts.hpp"

namespace racksim::testing {
namespace {

std::vector<Tally> tallies_of(const std::string& text, const Settings& settings, int count) {
  const Plan plan(scenario_from(text, settings));
  return run_replications(plan, {static_cast<std::uint64_t>(plan.scenario->seed), 0, count},
                          {.processes = 1});
}

// In its keys, JOB stands for the scenario's last job.
struct Mechanism {
  std::string name;
  Settings without;
  Settings at_zero;  // On top of `without`.
};

std::ostream& operator<<(std::ostream& out, const Mechanism& mechanism) {
  return out << mechanism.name;
}

Mechanism switched(const std::string& name, const std::string& key, const std::string& zero) {
  return {name, {key + "=null"}, {key + "=" + zero}};
}

Mechanism in_power(const std::string& name, const std::string& keys) {
  return {name, {"power=null", "power={}"}, {"power={" + keys + "}"}};
}

// Where a key refuses 0, the mechanism is kept from ever acting in another way.
std::vector<Mechanism> mechanisms() {
  const std::string silent =
      "faults.classes.zero={component: host, mtbf: 1h, repair: 1h, timeline: [{at: 0s, scale: "
      "0}], ";
  return {switched("prediction", "faults.prediction", "{recall: 0%, precision: 50%}"),
          switched("diagnosis", "faults.shop.diagnosis", "{missed: 0%, wrong: 0%}"),
          switched("relapse", "faults.shop.relapse", "{share: 0%, after: 1min}"),
          switched("quarantine", "faults.shop.quarantine", "0s"),
          switched("automatic", "faults.shop.automatic", "{time: 0s, success: 0%}"),
          switched("retire", "faults.shop.retire", "{faults: 1000, within: 1us, replacement: 0s}"),
          switched("crews", "faults.shop.crews", "1000000"),
          switched("lemon_factor", "faults.lemons", "{share: 50%, factor: 1}"),
          switched("lemon_share", "faults.lemons", "{share: 0%, factor: 30}"),
          switched("screening", "faults.screening", "{catches: 0%}"),
          switched("timeline", "faults.timeline", "[{at: 0s, scale: 1}]"),
          switched("burst", "faults.classes.class_0.burst", "{size: 1, within: 1min, scope: site}"),
          {"straggler", {}, {silent + "straggler: {slowdown: 50%, found: 1h}}"}},
          {"corruption", {}, {silent + "corruption: {found: 1h}}"}},
          switched("restart_fails", "JOB.recovery.restart_fails", "0.000000001%"),
          switched("bad_checkpoints", "JOB.checkpoint.bad", "0.000000001%"),
          switched("planned_stop", "maintenance.stops", "[{at: 1y, length: 1h}]"),
          switched("rollout", "maintenance.rollouts", "[{at: 1y}]"),
          {"power", {"power=null", "cost.kwh=null"}, {"power={}"}},
          in_power("site_limit", "limits: {site: 100%}"),
          in_power("building_limit", "limits: {building: 100%}"),
          in_power("domain_limit", "limits: {domain: 100%}"),
          in_power("grid", "grid: {sag: {mtbf: 10min, length: 5min, supply: 100%}}"),
          in_power("floor", "floor: 80%"),
          {"dimmer",
           {"power=null", "power={limits: {site: 100%}}"},
           {"power.dimmer={threshold: 100%}"}}};
}

Settings for_the_job_of(const std::string& text, Settings settings) {
  const bool has_several = text.find("\njobs:") != std::string::npos;
  for (std::string& setting : settings) {
    if (setting.starts_with("JOB")) setting.replace(0, 3, has_several ? "jobs.last" : "job");
  }
  return settings;
}

class ZeroStrength : public ::testing::TestWithParam<Mechanism> {};

// A scenario is passed over if the mechanism does not fit it, as a burst does not fit an optic.
TEST_P(ZeroStrength, ChangesNothing) {
  int compared = 0;
  for (const int seed : random_seeds(10)) {
    const std::string text = random_mixed_scenario(seed);
    SCOPED_TRACE(text);
    const Settings without = for_the_job_of(text, GetParam().without);
    try {
      const Tally zero = tallies_of(text, without + for_the_job_of(text, GetParam().at_zero), 1)[0];
      const Tally none = tallies_of(text, without, 1)[0];
      for (const JobId id : none.jobs.ids())
        expect_near(zero.jobs[id].ledger, none.jobs[id].ledger, 0);
      EXPECT_EQ(zero.work.job_restarts, none.work.job_restarts);
      EXPECT_EQ(zero.fleet.hosts_down_mean, none.fleet.hosts_down_mean);
      ++compared;
    } catch (const InputError&) {
      continue;
    }
    if (HasFailure()) return;
  }
  EXPECT_GT(compared, 0);
}

INSTANTIATE_TEST_SUITE_P(Mechanisms, ZeroStrength, ::testing::ValuesIn(mechanisms()));

// Jobs that share a fleet gain from each other's delays, so these scenarios have one.
TEST(LaterFoundCorruption, NeverRaisesGoodput) {
  constexpr int runs = 12;
  int clear_losses = 0;
  for (const int seed : random_seeds(10)) {
    const std::string text = random_scenario(seed);
    const Plan plan(scenario_from(text));
    const auto goodputs = [&](const std::string& found) {
      const std::string silent = fmt::format(
          "faults.classes.silent={{component: host, mtbf: {}s, repair: 0s, corruption: {{found: "
          "{}}}}}",
          count_of(plan.layout, Component::host) * to_seconds(plan.scenario->duration) / 4, found);
      std::vector<double> shares;
      for (const Tally& tally : tallies_of(text, {silent, "warmup=1h"}, runs))
        shares.push_back(ticks(tally.work.ledger[Bucket::productive]) /
                         ticks(tally.work.ledger.total()));
      return shares;
    };
    std::vector<double> earlier = goodputs("5min");
    for (const char* found : {"40min", "1y"}) {
      std::vector<double> gains = goodputs(found);
      for (int run = 0; run < runs; ++run) gains[run] -= std::exchange(earlier[run], gains[run]);
      const double gain = mean_of(gains);
      const double margin = student_quantile(0.9995, runs - 1) * sample_of(gains).standard_error();
      EXPECT_LE(gain, margin) << found << " in\n" << text;
      if (gain < -margin) ++clear_losses;
    }
  }
  EXPECT_GT(clear_losses, 0);
}

}  // namespace
}  // namespace racksim::testing

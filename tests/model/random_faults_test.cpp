// Fault classes against closed forms. Tolerances are four standard deviations.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

Result run_small(const Settings& settings) {
  return run_scenario(small_scenario(settings));
}

CauseResult only_cause(const Settings& settings) {
  return run_small(settings).causes().at(0);
}

void expect_poisson(double count, double expected) {
  EXPECT_NEAR(count, expected, 4 * std::sqrt(expected));
}

// The interval's half width is about two standard errors.
void expect_mean(const Result& result, const std::string& figure, double expected) {
  const Estimate found = result.figure(figure);
  EXPECT_NEAR(found.mean, expected, found.ci95_high - found.ci95_low) << figure;
  EXPECT_LT(found.ci95_high - found.ci95_low, 0.1 * expected) << "too wide to tell";
}

// Two buildings of five domains, of which the job uses four.
TEST(FaultClasses, EachComponentFailsAtItsRate) {
  const std::vector<std::tuple<std::string, int, int>> all_and_held{
      {"gpu", 720, 512}, {"host", 180, 128}, {"nvlink_switch", 90, 72},
      {"domain", 10, 8}, {"pod", 4, 2},      {"building", 2, 2}};
  for (const auto& [component, all, held] : all_and_held) {
    SCOPED_TRACE(component);
    const CauseResult cause =
        only_cause({"duration=10000h", "job.gpus=512", "cluster.buildings=[{count: 2, domains: 5}]",
                    "faults.classes.a={repair: 0s, component: " + component + "}",
                    "faults.classes.a.mtbf=" + std::to_string(all) + "h"});
    expect_poisson(cause.faults, 10'000);
    expect_poisson(cause.strikes, 10'000.0 * held / all);
  }
}

// The job has 32 hosts and leaves 4 idle, and each would fail 1,000 times in each of 8 runs.
TEST(FaultClasses, IdleHardwareFailsAtItsFactor) {
  const Settings hosts{"duration=10000h", "replications=8",
                       "faults.classes.a={component: host, mtbf: 10h, repair: 0s}"};
  const std::vector<std::pair<Settings, double>> factors{
      {{}, 1},
      {{"faults.idle_factor=0"}, 0},
      {{"faults.idle_factor=0.25"}, 0.25},
      {{"faults.idle_factor=3"}, 3},
      {{"faults.idle_factor=3", "faults.classes.a.idle_factor=0.5"}, 0.5}};
  for (const auto& [settings, factor] : factors) {
    const CauseResult cause = only_cause(hosts + settings);
    expect_poisson(8 * cause.strikes, 8 * 32'000);
    expect_poisson(8 * (cause.faults - cause.strikes), 8 * 4000 * factor);
  }
}

// 1.28 million GPU-hours.
TEST(FaultClasses, AShareIsOfTheMtbiWhateverTheComponent) {
  for (const std::string component : {"gpu", "host", "nvlink_switch", "domain", "pod"}) {
    SCOPED_TRACE(component);
    const Settings share{"duration=10000h", "cluster.pod_domains=2", "faults.mtbi=32 gpu-h",
                         "faults.classes.a={share: 25%, repair: 0s, component: " + component + "}"};
    expect_poisson(only_cause(share).strikes, 10'000);
    expect_poisson(only_cause(share + Settings{"faults.mtbi=64 gpu-h"}).strikes, 5000);
    expect_poisson(only_cause(share + Settings{"faults.classes.a.scale=3"}).strikes, 30'000);
  }
}

// Whatever the repair's distribution, a host is down 10 hours in 50, and fails only in the 40.
TEST(FaultClasses, APartFailsOnlyWhileItIsUp) {
  for (const std::string repair : {"10h", "{distribution: exponential, mean: 10h}",
                                   "{distribution: uniform, min: 0h, max: 20h}",
                                   "{distribution: lognormal, mean: 10h, sigma: 1}"}) {
    SCOPED_TRACE(repair);
    const Result result =
        run_small({"duration=1000h", "warmup=300h", "replications=30",
                   "faults.classes.a={component: host, mtbf: 40h, repair: " + repair + "}"});
    expect_mean(result, "hosts_down_mean", 36 * 0.2);
    // A renewal count of this kind varies less than a Poisson one.
    expect_poisson(30 * result.causes().at(0).faults, 30 * 36 * 1000 / 50.0);
  }
}

// The machine-repair queue: with k of 36 hosts down, P(k + 1) / P(k) = (36 - k) / 20 / crews at
// work.
TEST(FaultClasses, CrewsMakeAQueue) {
  constexpr int crews = 2;
  double weight = 1;
  double weights = 0;
  double down = 0;
  for (int count = 0; count <= 36; ++count) {
    weights += weight;
    down += count * weight;
    weight *= (36 - count) / 20.0 / std::min(count + 1, crews);
  }
  expect_mean(run_small({"duration=5000h", "warmup=200h", "replications=30", "faults.shop.crews=2",
                         "faults.classes.a={component: host, mtbf: 20h}",
                         "faults.classes.a.repair={distribution: exponential, mean: 1h}"}),
              "hosts_down_mean", down / weights);
}

TEST(FaultClasses, EachHasItsDetection) {
  const Timeline run(
      {}, {"duration=200h", "faults.classes.plain={component: domain, mtbf: 9h, repair: 0s}",
           "faults.classes.slow={component: domain, mtbf: 9h, repair: 0s, detect_factor: 2.5}",
           "faults.classes.own={component: domain, mtbf: 9h, repair: 0s, detect: 7min}",
           "faults.classes.drawn={component: domain, mtbf: 9h, repair: 0s}",
           "faults.classes.drawn.detect={distribution: empirical, values: [1min, 3min]}"});
  std::map<std::string, std::set<double>> minutes;
  Observation began;
  for (const Observation& seen : run.observations()) {
    if (seen.is<observed::Interruption>()) began = seen;
    if (!begins(seen, Activity::restart)) continue;
    minutes[run.result().plan->faults.causes[began.cause()]].insert(to_seconds(seen.at - began.at) /
                                                                    60);
  }
  const decltype(minutes) expected{{"plain", {2}}, {"slow", {5}}, {"own", {7}}, {"drawn", {1, 3}}};
  EXPECT_EQ(minutes, expected);
}

// With faults at a rate of 2 an hour, and times in hours, the long-run goodput is
//   interval exp(-2 persist) / ((exp(2 (interval + stall)) - 1) exp(2 restart) (1/2 + detect)).
TEST(ClosedForms, JobRestarts) {
  const Result result = run_small({"duration=2000h", "replications=30",
                                   "faults.classes.a={component: host, mtbf: 16h, repair: 0s}",
                                   "job.checkpoint={interval: 15min, stall: 3min, persist: 6min}",
                                   "job.recovery={detect: 6min, restart: 12min}"});
  expect_mean(result, "goodput", 0.25 * std::exp(-0.2) / (std::expm1(0.6) * std::exp(0.4) * 0.6));
  expect_mean(result, "ledger.detect", 0.1 / 0.6);
  expect_mean(result, "mtbi_gpu_hours", 128 * 0.6);
  expect_mean(result, "mtbf_gpu_hours", 128 * 0.5);
}

// A replica is live if it had no fault in the last half hour, and only then does one interrupt.
// Ten are as good as never all out. A lost step costs 5 ms in 15 minutes.
TEST(ClosedForms, ReplicaRecovery) {
  const Result result = run_small(
      {"duration=500h", "replications=30", "job={gpus: 640, step: 10ms}",
       "faults.classes.a={component: domain, mtbf: 2h, repair: 0s}",
       "job.recovery={detect: 0s, replica: {gpus: 64, stall: 0s, rejoin: 30min, min: 1}}"});
  expect_mean(result, "goodput", std::exp(-0.25));
  expect_mean(result, "replica_recoveries", 500 * 5 * std::exp(-0.25));
}

// Each of three domains is up 4 hours in 5, and the job needs two.
TEST(ClosedForms, SpareDomains) {
  const Result result = run_small(
      {"duration=3000h", "warmup=50h", "replications=30", "cluster.spares.domains=1",
       "faults.classes.a={component: domain, mtbf: 4h, repair: 1h}", "job.recovery.detect=0s"});
  expect_mean(result, "ledger.waiting", 0.2 * 0.2 * 0.2 + 3 * 0.2 * 0.2 * 0.8);
  expect_mean(result, "spare_domains_free_mean", 0.8 * 0.8 * 0.8);
}

// Half of 360 hosts are down in the long run, and next to none after a minute.
TEST(Warmup, StartsTheJobOnAnAgedFleet) {
  const Settings fleet{"duration=1min", "replications=30", "cluster.spares.domains=18",
                       "faults.classes.a={component: host, mtbf: 100h}",
                       "faults.classes.a.repair={distribution: exponential, mean: 100h}"};
  EXPECT_LT(mean(run_small(fleet + Settings{"warmup=0s"}), "hosts_down_mean"), 1);
  const Result aged = run_small(fleet + Settings{"warmup=1000h"});
  expect_mean(aged, "hosts_down_mean", 180);
  EXPECT_LT(aged.causes().at(0).faults, 1) << "the warm-up's faults are not counted";
  EXPECT_DOUBLE_EQ(mean(aged, "elapsed_hours"), 1 / 60.0);
}

// Both domains fail within moments of the warm-up's start, and so are out until minute 40.
TEST(Warmup, AJobThatLacksHardwareWaitsWithoutAnInterruption) {
  const Timeline run({}, {"warmup=20min", "duration=39min",
                          "faults.classes.rack={component: domain, mtbf: 1s, repair: 1h}"});
  EXPECT_EQ(run.ledger(), "waiting 39");
  EXPECT_EQ(run.causes(), "rack 39 in 0");
}

// The building is out for the first 40 minutes or so, and then as long as it takes to fail again.
TEST(Warmup, TheFirstStartIsNoRestart) {
  const Timeline run({}, {"warmup=20min", "duration=41min",
                          "faults.classes.power={component: building, mtbf: 1s, repair: 1h}"});
  ASSERT_EQ(run.times_of<observed::Repair>().size(), 1U);
  EXPECT_EQ(run.starts_of(Activity::training), run.times_of<observed::Repair>());
  EXPECT_EQ(run["ledger.restart"], 0);
}

}  // namespace
}  // namespace racksim::testing

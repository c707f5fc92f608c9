// The step that follows from `job.model`, as planned and as SimGrid measures its exchange.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "model/network/watched_run.hpp"
#include "report/json/json.hpp"

namespace racksim::testing {
namespace {

// A copy of the model takes the 64 GPUs of one domain, whose ports carry 6.4 TB/s. Its gradients
// are 1 TB, and none of their exchange is hidden. Two domains compute a step in
// 6 x 500e9 x 128,000 / (128 x 2.5e15 x 40%) = 3 s, and exchange in 1 s.
constexpr const char* two_halls = R"(
duration: 1000s
replications: 1
fabrics: {nsf: {efficiency: 100%, paths: 4}}
cluster:
  platform: catalina
  spares: {domains: 0}
  buildings: [{name: hall, count: 2, domains: 1, distance: 0km, bandwidth: 1TB/s, planes: 2}]
  storage: {bandwidth: 100TB/s}
job:
  gpus: fill
  model: {parameters: 500B, tokens_per_step: 128k, gpus: 64, overlap: 0, buckets: 1}
  checkpoint: {interval: 1d, stall: 0s}
  recovery: {detect: 0s, restart: 5s}
)";

constexpr double compute = 3;

double all_reduce(int members, double latency, double terabytes_a_second) {
  return 2 * (members - 1) * (latency + 1 / (members * terabytes_a_second));
}

Settings halls(int count, int domains) {
  return {fmt::format("cluster.buildings.0.count={}", count),
          fmt::format("cluster.buildings.0.domains={}", domains),
          fmt::format("job.model.tokens_per_step={}", 64'000 * count * domains)};
}

// Each part is down for the first half of the run.
Settings losing(const std::vector<std::string>& parts) {
  std::string script;
  for (const std::string& part : parts)
    script += "{at: 0s, repair: 500s, component: " + part + "},";
  return {"faults.script=[" + script + "]"};
}

double derived(const Result& result, const std::string& key) {
  return nlohmann::json::parse(run_json(result)).at("derived").at(key);
}

class Exchanges : public WatchedRun {
 protected:
  // The repaired network of the second half must add nothing.
  void expect_times(const Settings& settings, double healthy, double degraded) {
    SCOPED_TRACE(::testing::PrintToString(settings));
    const Result result = run(two_halls, settings);
    EXPECT_EQ(first<observed::Repair>(), 500);
    EXPECT_NEAR(derived(result, "exchange_seconds"), healthy, 1e-12);
    EXPECT_NEAR(derived(result, "step_seconds"), compute + healthy, 1e-6);
    EXPECT_NEAR(mean(result, "ledger.slowdown"),
                (1 - (compute + healthy) / (compute + degraded)) / 2, few_ticks / 1000);
    EXPECT_EQ(mean(result, "interruptions"), 0);
  }
};

// A hop is two links of 100 km.
TEST_P(Exchanges, ARingAcrossBuildingsTakesTheTextbookTime) {
  for (const int members : {2, 3, 4, 7}) {
    expect_times(halls(members, 1) + losing({"bag_plane, of: hall-1"}) +
                     Settings{"cluster.buildings.0.distance=100km"},
                 all_reduce(members, 1e-3, 1), all_reduce(members, 1e-3, 0.5));
  }
}

TEST_P(Exchanges, ARingWithinABuildingTakesTheTextbookTime) {
  for (const int members : {2, 3, 4, 7}) {
    expect_times(halls(1, members) + losing({"optic, index: 0"}), all_reduce(members, 0, 6.4),
                 all_reduce(members, 0, 6.4 * 3 / 4));
  }
}

TEST_P(Exchanges, TheTwoRingsAddUpWhicheverIsDegraded) {
  const double inside = all_reduce(4, 0, 6.4);
  const double across = all_reduce(3, 0, 1);
  expect_times(halls(3, 4) + losing({"optic, of: hall-2"}), inside + across,
               inside * 4 / 3 + across);
  expect_times(halls(3, 4) + losing({"bag_plane, of: hall-2"}), inside + across,
               inside + 2 * across);
}

// Storage has no part in the exchange, but its fault has all of BAG measured.
TEST_P(Exchanges, AHealthyNetworkIsMeasuredAsPlanned) {
  const Result result = run(two_halls, halls(3, 4) + losing({"storage"}));
  EXPECT_EQ(first<observed::Repair>(), 500);
  EXPECT_EQ(mean(result, "goodput"), 1);
}

// The ring crosses between a and b once each way, over 100 km, or over c and 600 km.
TEST_P(Exchanges, AReroutedRingHasTheBandwidthAndDelayOfItsNewPath) {
  const Settings triangle = {
      ("cluster.buildings=[{domains: 1, hub: a}, {domains: 1, hub: b}, {domains: 1, hub: a},"
       " {domains: 1, hub: b}]"),
      "cluster.bag.distance=0km", "cluster.bag.hubs=[a, b, c]",
      ("cluster.bag.links=[{from: a, to: b, bandwidth: 1TB/s, distance: 100km},"
       " {from: a, to: c, bandwidth: 0.25TB/s, distance: 200km},"
       " {from: c, to: b, bandwidth: 2TB/s, distance: 400km}]"),
      "job.model.tokens_per_step=256k"};
  expect_times(triangle + losing({"bag_link, of: a-b"}), all_reduce(4, 0.5e-3 * 2 / 4, 1),
               all_reduce(4, 3e-3 * 2 / 4, 0.25));
}

// Each domain has 432 of the optics.
TEST_P(Exchanges, TheDomainWithMostPathsLostSetsTheFabricsBandwidth) {
  const double healthy = all_reduce(4, 0, 6.4);
  const auto expect_paths_left = [&](const std::vector<std::string>& parts, int left) {
    expect_times(halls(1, 4) + losing(parts), healthy, healthy * 4 / left);
  };
  expect_paths_left({"fabric_switch, index: 0"}, 3);
  expect_paths_left({"optic, index: 0", "optic, index: 0"}, 3);
  expect_paths_left({"optic, index: 0", "optic, index: 432"}, 3);
  expect_paths_left({"optic, index: 0", "optic, index: 431"}, 2);
  expect_paths_left({"optic, index: 1727", "fabric_switch, index: 0"}, 2);
  expect_paths_left({"optic, index: 0", "optic, index: 1", "optic, index: 2", "optic, index: 3"},
                    1);
}

TEST_P(Exchanges, AFabricsKeysSetItsBandwidthAndWhatAPathIsWorth) {
  const double full = all_reduce(4, 0, 6.4);
  const Settings hall = halls(1, 4) + losing({"optic, index: 0"});
  expect_times(hall + Settings{"fabrics.nsf.paths=2"}, full, 2 * full);
  expect_times(hall + Settings{"fabrics.nsf.efficiency=50%"}, 2 * full, 2 * full * 4 / 3);
  expect_times(hall + Settings{"fabrics.nsf.oversubscription=3"}, 3 * full, 4 * full);
  for (const std::string key : {"cluster.fabric", "cluster.buildings.0.fabric"}) {
    expect_times(hall + Settings{key + "=dsf"}, full / 0.95, full / 0.95 * 32 / 31);
  }
}

// Beside a transfer the exchange has half a link, so it takes 2 s of a step of 5 s in place of 1 s
// of 4 s. The transfer has half the link for those 2 s and all of it for 3 s, or 0.8 TB/s. So each
// hall's 10 TB take 12.5 s, in which training loses a fifth.
TEST_P(Exchanges, AnUploadAndTheExchangeSlowEachOther) {
  const Result result =
      run(two_halls, {"duration=150s", "job.checkpoint.interval=100s", "job.checkpoint.size=20TB"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 112.5, few_ticks);
  EXPECT_NEAR(150 * mean(result, "ledger.slowdown"), 2.5, few_ticks);
}

// At that rate 4 TB take from 58 to 63, while the other half of the job loses a fifth.
TEST_P(Exchanges, StateAndTheExchangeSlowEachOther) {
  const Result result =
      run(two_halls, {"job.recovery.replica={gpus: 64, stall: 0s, rejoin: 10s, state: 4TB}",
                      "faults.script=[{at: 48s, component: host, index: 0, repair: 0s}]"});
  EXPECT_NEAR(first<observed::ReplicaBack>(), 63, few_ticks);
  EXPECT_NEAR(1000 * mean(result, "ledger.slowdown"), 0.5, few_ticks);
}

// The state is 500e9 x (2 + 2 + 12) bytes = 8 TB. Each hall restores half of it at the full 1 TB/s.
TEST_P(Exchanges, ARestoreMeetsNoExchange) {
  run(two_halls, {"job.checkpoint.interval=100s",
                  "faults.script=[{at: 150s, component: host, index: 0, repair: 0s}]"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 105, few_ticks);
  EXPECT_NEAR(resumed_after(150), 159, few_ticks);
}

// In one hall, two copies exchange 1 TB over 6.4 TB/s. With one in each they take a second on BAG.
TEST_P(Exchanges, CrossBagOnceTheJobTakesASpareInAnotherBuilding) {
  const Result result =
      run(two_halls, {"cluster.buildings=[{domains: 2}, {domains: 1, bandwidth: 1TB/s}]",
                      "cluster.bag.distance=0km", "cluster.spares={pool: cluster, domains: 1}",
                      "faults.script=[{at: 0s, component: domain, index: 0, repair: 1h}]"});
  EXPECT_NEAR(mean(result, "ledger.slowdown") / mean(result, "goodput"),
              (compute + 1) / (compute + 1 / 6.4) - 1, 1e-3);
}

INSTANTIATE_TEST_SUITE_P(Network, Exchanges, ::testing::Bool(), WatchedRun::name);

double planned(const std::string& key, const Settings& settings = {}) {
  return derived(run_yaml(two_halls, settings), key);
}

TEST(ModelKeys, ComputeFollowsTheFormula) {
  const std::vector<std::pair<std::string, double>> rows = {
      {"job.model.precision=bf16", 3},         {"job.model.precision=fp8", 1.5},
      {"job.model.precision=fp4", 0.75},       {"job.model.mfu=20%", 6},
      {"job.model.parameters=250B", 1.5},      {"job.model.active_parameters=50B", 0.3},
      {"job.model.tokens_per_step=256k", 6},   {"cluster.buildings.0.count=4", 1.5},
      {"cluster.platform=clemente", 3 / 1.075}};
  for (const auto& [setting, seconds] : rows) {
    EXPECT_NEAR(planned("compute_seconds", {setting}), seconds, 1e-12) << setting;
  }
}

TEST(ModelKeys, TheStepIsComputeAndWhatItDoesNotHide) {
  const std::vector<std::pair<Settings, double>> rows = {
      {{}, 4},
      {{"job.model.gradient_bytes=1"}, 3.5},
      {{"job.model.active_parameters=250B"}, 1.5 + 1},
      {{"job.model.overlap=20%", "job.model.buckets=10"}, 3 + (1 - 0.6)},
      {{"job.model.overlap=100%", "job.model.buckets=10"}, 3 + 0.1},  // The last bucket.
      {{"job.model.buckets=10", "cluster.buildings.0.distance=100km"}, 4 + 10 * 2 * 1e-3},
      {{"job.model.sync_every=10"}, 3.1},
      {halls(2, 2) + Settings{"job.model.sync_every=10"}, 3.1 + all_reduce(2, 0, 6.4)},
      {halls(1, 4) + Settings{"job.model.gpus=128"}, 3 + all_reduce(2, 0, 12.8)}};
  for (const auto& [settings, seconds] : rows) {
    EXPECT_NEAR(planned("step_seconds", settings), seconds, 1e-6)
        << ::testing::PrintToString(settings);
  }
}

TEST(ModelKeys, SizesFollowUnlessGiven) {
  const std::vector<std::pair<std::string, double>> rows = {{"job.model.precision=bf16", 8e12},
                                                            {"job.model.precision=fp8", 7.5e12},
                                                            {"job.model.precision=fp4", 7.25e12},
                                                            {"job.model.gradient_bytes=4", 9e12},
                                                            {"job.model.optimizer_bytes=4", 4e12}};
  for (const auto& [setting, bytes] : rows) {
    EXPECT_EQ(planned("checkpoint_bytes", {setting}), bytes) << setting;
    const Plan plan(scenario_from(two_halls, {setting, "job.recovery.replica.gpus=64"}));
    EXPECT_EQ(plan.sole_job()->training.replica_state, bytes) << setting;
  }
  EXPECT_EQ(planned("checkpoint_bytes", {"job.checkpoint.size=1TB"}), 1e12);
}

TEST(ModelKeys, TheExchangeCostsSpeedAndNotGoodput) {
  const Result result = run_yaml(two_halls);
  EXPECT_EQ(mean(result, "goodput"), 1);
  EXPECT_NEAR(mean(result, "effective_gpus"), 128 * 3.0 / 4, 1e-9);
  EXPECT_NEAR(mean(result, "tokens_per_second"), 128'000.0 / 4, 1e-6);
  EXPECT_NEAR(3600 * mean(run_yaml(two_halls, {"job.tokens=12.8M"}), "elapsed_hours"), 400, 1e-6);
}

}  // namespace
}  // namespace racksim::testing

// Who takes part in the exchange, and when it is on the links.
#include "model/network/watched_run.hpp"

namespace racksim::testing {
namespace {

// Each hall is one copy and one replica, and computes a step in
// 6 x 500e9 x 128,000 / (128 x 2.5e15 x 40%) = 3 s. The ring of both takes 1 s more.
constexpr const char* ring_of_two = R"(
duration: 1200s
warmup: 0s
replications: 1
cluster:
  platform: catalina
  spares: {domains: 0}
  bag: {distance: 0km}
  buildings: [{domains: 1, bandwidth: 1TB/s}, {name: far, domains: 1, bandwidth: 1TB/s}]
  storage: {bandwidth: 100TB/s}
job:
  gpus: fill
  model: {parameters: 500B, tokens_per_step: 128k, gpus: 64, overlap: 0, buckets: 1}
  checkpoint: {interval: 1d, stall: 0s}
  recovery: {detect: 0s, replica: {gpus: 64, stall: 0s, rejoin: 0s, state: 0B}}
)";

class RingOfHalls : public WatchedRun {};

// Alone, the first hall gives all of its 64 GPUs. Together they give 128 x 3/4.
TEST_P(RingOfHalls, LeavesOutOneThatIsYetToOpen) {
  const auto effective = [&](const std::string& opens) {
    return mean(run(ring_of_two, {"cluster.buildings.1.in_service=" + opens}), "effective_gpus");
  };
  EXPECT_NEAR(effective("5y"), 64, 1e-3);
  EXPECT_NEAR(effective("600s"), (64 + 96) / 2.0, 1e-3);
}

TEST_P(RingOfHalls, LeavesOutOneThatIsCutOffOrDark) {
  for (const std::string component : {"bag_link", "building"}) {
    const Result result =
        run(ring_of_two,
            {"faults.script=[{at: 600s, of: far, repair: 1d, component: " + component + "}]"});
    EXPECT_NEAR(mean(result, "effective_gpus"), (96 + 64) / 2.0, 1e-3) << component;
    EXPECT_NEAR(mean(result, "goodput"), 0.75, 1e-6) << component;
  }
}

// Beside the exchange each hall uploads 0.8 TB/s, and without it 1 TB/s. Of its 10 TB, 4 are sent
// from 100 to 105, and the other 6 during the stop.
TEST_P(RingOfHalls, IsOffTheLinksDuringAPlannedStop) {
  run(ring_of_two, {"job.checkpoint={interval: 100s, size: 20TB}",
                    "maintenance.stops=[{at: 105s, length: 1min}]"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 111, few_ticks);
}

// The next checkpoint is due after a step of 5 s, at 9. The other 6 TB are sent while training
// waits.
TEST_P(RingOfHalls, IsOffTheLinksWhileTrainingWaitsForAnUpload) {
  run(ring_of_two, {"duration=1min", "job.checkpoint={interval: 4s, size: 20TB}"});
  EXPECT_NEAR(first<observed::CheckpointDurable>(), 15, few_ticks);
}

INSTANTIATE_TEST_SUITE_P(Network, RingOfHalls, ::testing::Bool(), WatchedRun::name);

}  // namespace
}  // namespace racksim::testing

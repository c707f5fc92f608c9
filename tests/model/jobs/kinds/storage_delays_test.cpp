// The time that a job waits longer for storage has the fault as its cause.
#include <gmock/gmock.h>

#include <algorithm>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

// The checkpoint of minute 30 cannot leave until 66, and the next is due at 60. With 240 GB it then
// takes 4 minutes, which would not have been waited for either.
TEST(StorageDelays, AWaitForAnUploadIsChargedToTheOutage) {
  const Timeline timed({{20, "storage", 0, 46}});
  EXPECT_EQ(timed.ledger(), "productive 94, checkpoint 6");
  EXPECT_EQ(timed.causes(), "script 6 in 0");
  const Timeline sized({{20, "storage", 0, 46}}, {"cluster.storage.bandwidth=1GB/s",
                                                  "job.checkpoint={persist: null, size: 240GB}"});
  EXPECT_EQ(sized.causes(), "script 10 in 0");
}

// The job would wait from 60 to 70 anyway. An outage in the upload adds its 5 minutes, and one
// before it nothing.
TEST(StorageDelays, TheUsualWaitHasNoCause) {
  const Timeline run({{35, "storage", 0, 5}}, {"job.checkpoint.persist=40min"});
  EXPECT_EQ(run.ledger(), "productive 85, checkpoint 15");
  EXPECT_EQ(run.causes(), "script 5 in 0");
  EXPECT_EQ(Timeline({{20, "storage", 0, 5}}, {"job.checkpoint.persist=40min"}).causes(),
            "script 0 in 0");
}

// The host costs 10 + 2 + 10 minutes until 52, and storage is back at 60.
TEST(StorageDelays, AWaitToRestoreIsChargedToTheOutage) {
  const Timeline run({{35, "storage", 0, 25, "cause: store"}, {40, "host", 0, 0, "cause: host"}});
  EXPECT_EQ(run.causes(), "store 8 in 0, host 22 in 1");
}

// On both planes of the building's link a checkpoint takes 20 minutes, and on one 40.
Timeline on_one_plane(std::vector<Hit> script, const Settings& settings = {}) {
  script.insert(script.begin(), {0, "bag_plane", 0, for_good, "of: hall, cause: plane"});
  return Timeline(script, Settings{"cluster.buildings=[{name: hall, domains: 2, bandwidth: 1GB/s}]",
                                   "cluster.bag={distance: 0km, planes: 2}",
                                   "job.checkpoint={persist: null, size: 1.2TB}"} +
                              settings);
}

// From minute 30 each cycle has 30 minutes of steps and 10 of waiting.
TEST(StorageDelays, UploadsOnADegradedLinkAreChargedToItsFault) {
  EXPECT_EQ(on_one_plane({}).causes(), "plane 10 in 0");
  EXPECT_EQ(on_one_plane({}, {"duration=4030min"}).causes(), "plane 1000 in 0");
}

// The host costs 10 + 2 + 10 minutes, and the 20 that a restore takes on a sound link.
TEST(StorageDelays, ARestoreOnADegradedLinkIsChargedToBothFaults) {
  EXPECT_EQ(on_one_plane({{10, "host", 0, 0, "cause: host"}}).causes(),
            "plane 20 in 0, host 42 in 1");
}

// The job trains on for about 15 minutes of each outage of 6 hours. Of the rest, other faults take
// their usual 3.5% for detection and stalls.
TEST(StorageDelays, AreTheCostliestCauseOfPrometheusWithAnUnreliableStore) {
  const Result result =
      run_yaml("{extends: prometheus-32k, warmup: 14d, replications: 40}",
               {"faults.classes.store={component: storage, mtbf: 10d, repair: 6h}"});
  const std::vector<CauseResult> causes = result.causes();
  const CauseResult& costliest = *std::max_element(
      causes.begin(), causes.end(), [](const CauseResult& left, const CauseResult& right) {
        return left.lost_gpu_hours < right.lost_gpu_hours;
      });
  EXPECT_EQ(costliest.name, "store");
  EXPECT_NEAR(costliest.lost_gpu_hours / 32'768 / costliest.faults, 5.75 * 0.965, 0.15);
}

}  // namespace
}  // namespace racksim::testing

// Planned work is known ahead, so cold and borrowed spares stand in for it as idle ones do.
#include <gtest/gtest.h>

#include "model/jobs/shared_run.hpp"

namespace racksim::testing {
namespace {

// Each domain is a pod, and takes 10 minutes from 20 on.
const Settings rolling_out{"cluster.pod_domains=1",
                           "maintenance.rollouts=[{at: 20min, pod_time: 10min, stop: 1min}]"};

// The job moves off domain 0, off domain 1, and off the spare that it took first.
TEST(RollOut, CallsColdSparesAhead) {
  const Settings one_spare = rolling_out + Settings{"cluster.spares.domains=1"};
  const Timeline warm({}, one_spare);
  EXPECT_EQ(warm.ledger(), "productive 97, maintenance 3");
  for (const std::string bring_in : {"0s", "1s", "5min", "3d"}) {
    const Timeline cold({}, one_spare + Settings{"cluster.spares.cold.bring_in=" + bring_in});
    EXPECT_EQ(cold.ledger(), warm.ledger()) << bring_in;
    EXPECT_EQ(cold.moves(), warm.moves()) << bring_in;
  }
}

// It is over at 50. The fault at 60 waits 15 minutes for the spare, of which it detects for 2.
TEST(RollOut, LeavesTheSparesColdAfterwards) {
  const Timeline run(
      {{60, "domain", 0, for_good}},
      rolling_out + Settings{"cluster.spares={domains: 1, cold: {bring_in: 15min}}"});
  EXPECT_NEAR(100 * run["ledger.waiting"], 13, 1e-9);
}

// The spare, domain 2, is broken until 45, and the crew looks again every 10 minutes.
TEST(RollOut, WaitsForABrokenColdSpareAsForAWarmOne) {
  const Timeline run({{5, "domain", 2, 40}},
                     rolling_out + Settings{"cluster.spares={domains: 1, cold: {bring_in: 1h}}"});
  EXPECT_EQ(run.starts_of(Activity::maintenance), (Minutes{50, 60, 70}));
  EXPECT_EQ(run["interruptions"], 0);
}

// One spare never covers a pod of two, so the roll-out takes what there is. It is done with the
// three domains at 40, whatever stands in a hall that opens later.
TEST(RollOut, WaitsForNoSparesThatAreYetToOpen) {
  const Timeline run(
      {}, rolling_out + Settings{"cluster.pod_domains=2", "cluster.spares.pool=cluster",
                                 "cluster.buildings=[{domains: 3}, {domains: 9, in_service: 1d}]"});
  EXPECT_NEAR(60 * run["rollout_hours"], 20, 1e-9);
}

TEST(RollOut, GivesABorrowerItsNoticeAhead) {
  const Timeline run({}, fleet_of({{"owner", ""}, {"filler", on_notice}}, 1) + rolling_out);
  EXPECT_EQ(run.ledger("owner"), "productive 98, maintenance 2");
  EXPECT_EQ(run.times_of<observed::Eviction>(), (Minutes{20, 30}));
}

TEST(ColdSpares, ThatAreThereAtOnceAreWarmOnes) {
  const auto goodput = [](const Settings& settings) {
    return mean(run_yaml("{extends: firmware-rollout, replications: 3, warmup: 2d}", settings),
                "goodput");
  };
  EXPECT_EQ(goodput({"cluster.spares.cold.bring_in=0s"}), goodput({}));
}

// Domain 2 is broken, so 3 is called, and is there at 25.
TEST(ColdSpares, AreCalledSoundOnesFirst) {
  const Timeline run({{5, "domain", 2, for_good}, {10, "domain", 0, for_good}},
                     {"cluster.spares={domains: 2, cold: {bring_in: 15min}}"});
  EXPECT_EQ(run.moves(), (Moves{"at 10 domain 0 leaves place 0", "at 25 domain 3 joins place 0"}));
}

}  // namespace
}  // namespace racksim::testing

// Timelines of domains that stay in the job with fewer GPUs.
#include <gmock/gmock.h>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Two replicas of two domains, each of 16 hosts and no spare one. Recovery takes no time, so a
// replica that lacks one host costs the job 1/32 of its speed.
const Settings degradable{"platforms.bare={gpus_per_host: 4, hosts_per_domain: 16}",
                          "cluster.platform=bare",
                          "cluster.spares.gpus_per_domain=0",
                          "job.gpus=256",
                          "job.step=1s",
                          "job.recovery={detect: 0s, degrade: {min: 56}}",
                          "job.recovery.replica={gpus: 128, stall: 0s, rejoin: 0s, min: 1}"};

double minutes_slowed(const Timeline& run) {
  return 100 * run["ledger.slowdown"];
}

TEST(DegradedDomains, AReplicaRunsAtThePaceOfItsWeakest) {
  const Timeline run({{10, "host", 0, 32}, {10, "host", 16, 32}, {10, "host", 17, 32}}, degradable);
  EXPECT_NEAR(minutes_slowed(run), 2, 1e-6);
  EXPECT_EQ(run.causes(), "script 0 in 3, degraded_domains 2 in 0");
  EXPECT_NEAR(run["degraded_domains_mean"], 2 * 0.32, 1e-9);
  EXPECT_THAT(run.moves(), IsEmpty());
}

// Eight of 256 GPUs draw a quarter of their power, unless the others are given it.
TEST(DegradedDomains, DrawPowerForTheGpusThatTheyHaveAndForTheirBoost) {
  const auto peak = [](const std::vector<Hit>& script, const std::string& boost) {
    return Timeline(
        script, degradable + Settings{"power={}", "platforms.bare.power=100kW",
                                      "job.recovery.degrade.boost=" + boost})["power.peak_watts"];
  };
  const std::vector<Hit> two_hosts{{0, "host", 0, for_good}, {0, "host", 1, for_good}};
  const double whole = peak({}, "0%");
  EXPECT_NEAR(peak(two_hosts, "0%") / whole, 1 - 0.75 * 8 / 256, 1e-9);
  EXPECT_NEAR(peak(two_hosts, "7.2%") / whole, 1 - 0.75 * 4 / 256, 1e-9);
  EXPECT_NEAR(peak(two_hosts, "30%") / whole, 1, 1e-9);
}

TEST(DegradedDomains, BoostGivesSpeedBackUpToTheFullRate) {
  const auto slowed = [](const std::string& boost) {
    return minutes_slowed(Timeline({{10, "host", 0, 32}, {10, "host", 1, 32}},
                                   degradable + Settings{"job.recovery.degrade.boost=" + boost}));
  };
  EXPECT_NEAR(slowed("10%"), 32 * (1 - 1.1 * 56 / 64) / 2, 1e-6);
  EXPECT_EQ(slowed("30%"), 0);
}

// With 52 GPUs it is out from 20, and comes back degraded with the repair at 30.
TEST(DegradedDomains, OneLeavesBelowItsMinimumAndReturnsAtIt) {
  const Timeline run({{10, "host", 0, for_good}, {10, "host", 1, for_good}, {20, "host", 2, 10}},
                     degradable);
  EXPECT_THAT(run.moves(),
              ElementsAre("at 20 domain 0 leaves place 0", "at 30 domain 0 joins place 0"));
  EXPECT_NEAR(100 * run["ledger.replica_out"], 5, 1e-6);
  EXPECT_NEAR(minutes_slowed(run), 80.0 / 16, 1e-6);
}

TEST(DegradedDomains, ARepairedHostStepsInAtThePriceOfGrowing) {
  const Timeline run({{10, "host", 0, 34}},
                     degradable + Settings{"job.recovery.replica.grow=2min"});
  EXPECT_THAT(run.starts_of(Activity::growth), ElementsAre(10, 44));
  EXPECT_NEAR(minutes_slowed(run), 1, 1e-6);
}

// The spare domain is back at 25, and takes over at the interruption at 42.
TEST(DegradedDomains, AFreeSpareTakesOverAtTheNextInterruption) {
  const Timeline run({{5, "domain", 4, 20}, {10, "host", 0, for_good}, {42, "host", 40}},
                     degradable + Settings{"cluster.spares.domains=1"});
  EXPECT_THAT(run.moves(),
              ElementsAre("at 42 domain 0 leaves place 0", "at 42 domain 4 joins place 0"));
  EXPECT_NEAR(minutes_slowed(run), 1, 1e-6);
}

TEST(DegradedDomains, AColdSpareIsCalledAndKeptForIt) {
  const Timeline run(
      {{10, "host", 0, for_good}, {42, "host", 40}},
      degradable + Settings{"cluster.spares={domains: 1, cold: {domains: 1, bring_in: 20min}}"});
  EXPECT_NEAR(minutes_slowed(run), 1, 1e-6);
}

TEST(DegradedDomains, ASpareThatIsThereComesFirst) {
  const Timeline run({{10, "host", 0, for_good}},
                     degradable + Settings{"cluster.spares.domains=1"});
  EXPECT_THAT(run.times_of<observed::Degraded>(), IsEmpty());
}

// Apart, the two would slow both replicas for 64 minutes.
TEST(DegradedDomains, AreGatheredIntoTheFewestReplicas) {
  const Timeline run({{36, "host", 0, for_good}, {36, "host", 40, for_good}}, degradable);
  EXPECT_NEAR(minutes_slowed(run), 2, 1e-6);
  EXPECT_EQ(run["domain_swaps"], 0);
}

}  // namespace
}  // namespace racksim::testing

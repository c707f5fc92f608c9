// Jobs that borrow idle spares.
#include <gmock/gmock.h>

#include <cmath>

#include "model/jobs/shared_run.hpp"

namespace racksim::testing {
namespace {

Settings owner_and_filler(int spare_domains) {
  return fleet_of({{"owner", ""}, {"filler", on_notice}}, spare_domains);
}

Minutes evictions_in(const Timeline& run) {
  return run.times_of<observed::Eviction>();
}

// The owner loses its domain at 40, detects until 42, gets the filler's at 45 and trains from 55.
// The filler loses the 15 minutes since its checkpoint, has nothing to detect, gets the repaired
// domain at 70 and trains from 80.
TEST(Eviction, ComesAfterTheNotice) {
  const Timeline run({{40, "domain", 0, 30}}, owner_and_filler(1));
  EXPECT_EQ(run.moves(), (Moves{"at 40 domain 0 leaves owner", "at 45 domain 1 leaves filler",
                                "at 45 domain 1 joins owner", "at 70 domain 0 joins filler"}));
  EXPECT_EQ(run.ledger("owner"), "productive 75, lost_work 10, detect 2, waiting 3, restart 10");
  EXPECT_EQ(run.ledger("filler"), "productive 50, lost_work 15, waiting 25, restart 10");
  EXPECT_EQ(run.causes("owner"), "script 25 in 1, eviction 0 in 0");
  EXPECT_EQ(run.causes("filler"), "script 0 in 0, eviction 50 in 1");
  EXPECT_DOUBLE_EQ(run["fleet_goodput"], 64.0 * (75 + 50) / (144 * 100));
  EXPECT_EQ(run["cluster.active_gpus"], 64);
  // The filler's wait is not the fleet's.
  EXPECT_DOUBLE_EQ(run["hardware_short_share"], 0.05);
  // A spare was there, and only had to be given back.
  EXPECT_EQ(run["hardware_short_chance"], 0);
  EXPECT_EQ(Timeline({{40, "domain", 0, 30}, {41, "domain", 1, 30}},
                     owner_and_filler(1))["hardware_short_chance"],
            1);
  // The two held their domains for 95 and 75 minutes, and there was one fault.
  EXPECT_DOUBLE_EQ(run["mtbf_gpu_hours"], 64 * (95 + 75) / 60.0);
  EXPECT_TRUE(std::isnan(run["jobs.filler.mtbf_gpu_hours"]));
}

TEST(Eviction, WithoutNoticeCostsTheOwnerNothing) {
  const Timeline run({{40, "domain", 0, 30}},
                     owner_and_filler(1) + Settings{"jobs.filler.borrows.notice=0s"});
  EXPECT_EQ(evictions_in(run), Minutes{40});
  EXPECT_EQ(run.ledger("owner"), "productive 78, lost_work 10, detect 2, restart 10");
}

// The owner has its own domain back at 43.
TEST(Eviction, IsCalledOffWhenTheNeedPasses) {
  const Timeline run({{40, "domain", 0, 3}}, owner_and_filler(1));
  EXPECT_EQ(run.ledger("owner"), "productive 77, lost_work 10, detect 2, waiting 1, restart 10");
  EXPECT_EQ(run.ledger("filler"), "productive 100");
}

// The notice of 40 is withdrawn at 43, so the need of 44 waits until 49.
TEST(Eviction, ANewNeedGivesANewNotice) {
  const Timeline run({{40, "domain", 0, 3}, {44, "domain", 0, for_good}}, owner_and_filler(1));
  EXPECT_EQ(evictions_in(run), Minutes{49});
}

TEST(Eviction, IsNotNeededWhileASpareIsIdle) {
  const Timeline run({{40, "domain", 0, for_good}}, owner_and_filler(2));
  EXPECT_EQ(run.moves(), (Moves{"at 40 domain 0 leaves owner", "at 40 domain 2 joins owner"}));
  EXPECT_EQ(run.ledger("filler"), "productive 100");
}

// Three hosts down leave domain 1 with 60 GPUs: enough for this filler, and not for the owner.
TEST(Eviction, SparesADomainThatWouldNotDo) {
  const Timeline run({{0, "host", 33, for_good},
                      {0, "host", 34, for_good},
                      {0, "host", 35, for_good},
                      {40, "domain", 0, for_good}},
                     owner_and_filler(1) + Settings{"jobs.filler.gpus=32"});
  EXPECT_EQ(run.ledger("filler"), "productive 100");
  EXPECT_EQ(run.ledger("owner"), "productive 30, lost_work 10, detect 2, waiting 58");
}

// Its last replica goes at 45, and the other stalls until 46. The domain is there again at 70 and
// the replica at 74, so half of the job is out for 28 minutes.
TEST(Eviction, TakesOneReplicaOfAFillerThatHasThem) {
  const Timeline run(
      {{40, "domain", 0, 30}},
      owner_and_filler(2) +
          Settings{"jobs.filler.gpus=fill",
                   "jobs.filler.recovery.replica={gpus: 64, stall: 1min, rejoin: 4min, min: 1}"});
  EXPECT_THAT(run.moves(), ::testing::Contains("at 45 domain 2 leaves filler"));
  EXPECT_EQ(run.ledger("filler"), "productive 85, restart 1, replica_out 14");
  EXPECT_EQ(run["jobs.filler.replica_recoveries"], 1);
}

Settings two_borrowers(int priority_of_second) {
  return fleet_of({{"owner", ""}, {"first", on_notice}, {"second", on_notice}}, 2) +
         Settings{"jobs.second.priority=" + std::to_string(priority_of_second)};
}

TEST(Eviction, TakesTheLowestBorrowerFirst) {
  const Timeline run({{10, "domain", 0, for_good}, {50, "domain", 2, for_good}}, two_borrowers(-1));
  EXPECT_EQ(run.moves(), (Moves{"at 10 domain 0 leaves owner", "at 15 domain 2 leaves second",
                                "at 15 domain 2 joins owner", "at 50 domain 2 leaves owner",
                                "at 55 domain 1 leaves first", "at 55 domain 1 joins owner"}));
}

TEST(Eviction, ServesAHigherBorrowerButNoEqualOne) {
  const std::vector<Hit> script{{10, "domain", 1, for_good}};
  EXPECT_EQ(Timeline(script, two_borrowers(-1)).moves(),
            (Moves{"at 10 domain 1 leaves first", "at 15 domain 2 leaves second",
                   "at 15 domain 2 joins first"}));
  EXPECT_EQ(Timeline(script, two_borrowers(0)).moves(), Moves{"at 10 domain 1 leaves first"});
}

// Of the two spares 2 is cold, so the filler has only 1. At 40 the owner calls for both.
Timeline with_cold_spare(const std::string& bring_in) {
  return Timeline({{40, "domain", 0, for_good}},
                  owner_and_filler(2) +
                      Settings{"jobs.filler.gpus=fill",
                               "cluster.spares.cold={domains: 1, bring_in: " + bring_in + "}"});
}

TEST(ColdSpareBesideABorrower, SavesItIfItComesWithinTheNotice) {
  const Timeline run = with_cold_spare("3min");
  EXPECT_EQ(run.moves(), (Moves{"at 40 domain 0 leaves owner", "at 43 domain 2 joins owner"}));
  EXPECT_EQ(run.ledger("filler"), "productive 100");
}

// The filler is evicted at 45, gets the cold one at 48, and trains from 58.
TEST(ColdSpareBesideABorrower, GoesToItIfItComesLater) {
  const Timeline run = with_cold_spare("8min");
  EXPECT_EQ(run.ledger("owner"), "productive 75, lost_work 10, detect 2, waiting 3, restart 10");
  EXPECT_EQ(run.ledger("filler"), "productive 72, lost_work 15, waiting 3, restart 10");
}

TEST(Eviction, AFaultOfTheSameNameStillCountsInTheMtbf) {
  const auto mtbf = [](const std::string& cause) {
    return Timeline({{40, "domain", 0, 30, "cause: " + cause}},
                    fleet_of({{"owner", ""}, {"filler", on_notice}}, 1))["mtbf_gpu_hours"];
  };
  EXPECT_EQ(mtbf("eviction"), mtbf("other"));
}

}  // namespace
}  // namespace racksim::testing

// Timelines of copies in memory and of deltas. Timeline's header gives the scenario.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;

// Eight domains in two pods. Copies follow the checkpoint of minute 30 at 34 and 38.
Timeline with_copies(const std::vector<Hit>& script, const std::string& peer,
                     const Settings& more = {}) {
  return Timeline(
      script,
      Settings{"job.gpus=512", "job.checkpoint.memory={interval: 4min, stall: 0s, restore: 1min}",
               "job.checkpoint.memory.peer=" + peer} +
          more);
}

// For a fault at 41.
constexpr const char* from_memory = "productive 84, lost_work 3, detect 2, restart 11";
constexpr const char* from_storage = "productive 77, lost_work 11, detect 2, restart 10";

// A checkpoint is a copy as well, and the next copy counts from it.
TEST(MemoryCopies, StallBetweenCheckpoints) {
  const Timeline run({}, {"job.checkpoint.memory={interval: 10min, stall: 1min}"});
  EXPECT_THAT(run.times_of<observed::MemoryCopy>(), ElementsAre(11, 22, 43, 54, 75, 86));
  EXPECT_EQ(run.ledger(), "productive 94, checkpoint 6");
}

TEST(MemoryCopies, SurviveFaultsThatStopShortOfThePeer) {
  const std::vector<std::string> peers{"none", "host", "domain", "pod"};
  const std::vector<std::string> components{"host", "domain", "pod", "building"};
  for (std::size_t peer = 0; peer < peers.size(); ++peer) {
    for (std::size_t reach = 0; reach < components.size(); ++reach) {
      EXPECT_EQ(with_copies({{41, components[reach], 0}}, peers[peer]).ledger(),
                reach < peer ? from_memory : from_storage)
          << peers[peer] << " against " << components[reach];
    }
  }
}

// A pod further on would lead round the 4.5 domains, and back into the domain it started in.
TEST(MemoryCopies, ASmallJobKeepsThemAsFarApartAsItCan) {
  EXPECT_EQ(with_copies({{41, "domain", 0}}, "pod", {"job.gpus=288"}).ledger(), from_memory);
  EXPECT_EQ(with_copies({{41, "host", 0}}, "domain", {"job.gpus=64"}).ledger(), from_memory);
}

// Host 36 is the first of four GPUs, after the hosts of two.
TEST(MemoryCopies, AreAWholeHostApartOnMixedPlatforms) {
  const Settings mixed{"job.gpus=128",
                       "cluster.buildings=[{platform: catalina, domains: 1}, "
                       "{platform: clemente, domains: 1}]"};
  EXPECT_EQ(with_copies({{41, "host", 36}}, "host", mixed).ledger(), from_memory);
}

TEST(MemoryCopies, AreNotKeptInABuildingThatIsYetToOpen) {
  const Settings growing{"job.gpus=fill",
                         "cluster.buildings=[{domains: 2}, {domains: 2, in_service: 200min}]"};
  EXPECT_DOUBLE_EQ(with_copies({{41, "building", 0}}, "pod", growing)["ledger.lost_work"], 0.11);
  EXPECT_DOUBLE_EQ(with_copies({{41, "domain", 0}}, "pod", growing)["ledger.lost_work"], 0.03);
}

// Domain 0 keeps its second copy in domain 1, and domain 7 in domain 0.
TEST(MemoryCopies, ASecondFaultCanTakeTheLastHolder) {
  const auto ledger = [](int second) {
    return with_copies({{41, "domain", 0}, {42, "domain", second}}, "domain").ledger();
  };
  EXPECT_EQ(ledger(1), from_storage);
  EXPECT_EQ(ledger(7), from_storage);
  EXPECT_EQ(ledger(2), from_memory);
}

// The restore runs from 53 to 54.
TEST(MemoryCopies, AreWholeAgainOnlyAfterTheRestore) {
  EXPECT_EQ(with_copies({{41, "domain", 0}, {53.5, "domain", 1}}, "domain").ledger(),
            "productive 64.5, lost_work 11, detect 4, restart 20.5");
  EXPECT_EQ(with_copies({{41, "domain", 0}, {54, "domain", 1}}, "domain").ledger(),
            "productive 71, lost_work 3, detect 4, restart 22");
}

// The upload from 30 is dropped at 35. The job resumes at 48 with 34 minutes, and so a checkpoint
// overdue.
TEST(MemoryCopies, ADroppedUploadIsMadeUpForAfterTheRestore) {
  const Timeline run = with_copies({{35, "host", 0}}, "host", {"job.checkpoint.persist=8min"});
  EXPECT_THAT(run.times_of<observed::CheckpointTaken>(), ElementsAre(30, 48, 78));
}

TEST(MemoryCopies, AnotherReplicaHoldsThemToo) {
  EXPECT_EQ(
      with_copies({{41, "pod", 0}}, "none", {"job.recovery.replica={gpus: 256, min: 2}"}).ledger(),
      from_memory);
}

// Replica 2 is out from 39 to 41, and the next copy is at 44. Pod 0 takes the two other replicas.
TEST(MemoryCopies, AReplicaThatRejoinedHoldsOnlyLaterOnes) {
  const Settings thirds{"job.gpus=384", "job.recovery.replica={gpus: 128, stall: 0s, rejoin: 0s}"};
  EXPECT_DOUBLE_EQ(
      with_copies({{39, "domain", 4}, {43, "pod", 0}}, "none", thirds)["ledger.lost_work"], 0.11);
  EXPECT_DOUBLE_EQ(
      with_copies({{39, "domain", 4}, {45, "pod", 0}}, "none", thirds)["ledger.lost_work"], 0.01);
}

// A full checkpoint takes 4 minutes to write or to read.
const Settings sized_checkpoints{"cluster.storage.bandwidth=1GB/s", "job.checkpoint.persist=null",
                                 "job.checkpoint={interval: 10min, size: 240GB}"};
const Settings deltas =
    sized_checkpoints + Settings{"job.checkpoint.delta={share: 25%, full_every: 3}"};

TEST(Deltas, AreQuickerToWrite) {
  const Settings brief{"duration=50min"};
  EXPECT_THAT(Timeline({}, sized_checkpoints + brief).times_of<observed::CheckpointDurable>(),
              ElementsAre(14, 24, 34, 44));
  EXPECT_THAT(Timeline({}, deltas + brief).times_of<observed::CheckpointDurable>(),
              ElementsAre(11, 21, 34, 41));
  EXPECT_THAT(
      Timeline({}, deltas + brief + Settings{"job.checkpoint.delta={share: 50%, full_every: 2}"})
          .times_of<observed::CheckpointDurable>(),
      ElementsAre(12, 24, 32, 44));
}

// At 32 the full checkpoint of minute 30 is not durable, so two deltas are read as well.
TEST(Deltas, ARestoreReadsTheWholeChain) {
  EXPECT_EQ(Timeline({{15, "host", 0}}, deltas).ledger(),
            "productive 78, lost_work 5, detect 2, restart 15");
  EXPECT_EQ(Timeline({{32, "host", 0}}, deltas).ledger(),
            "productive 70, lost_work 12, detect 2, restart 16");
  EXPECT_EQ(Timeline({{35, "host", 0}}, deltas).ledger(),
            "productive 79, lost_work 5, detect 2, restart 14");
}

TEST(Causes, TheWorkInALostCopyGoesToTheFaultThatTookIt) {
  EXPECT_EQ(
      with_copies({{41, "domain", 0, 0, "cause: first"}, {42, "domain", 1, 0, "cause: second"}},
                  "domain")
          .causes(),
      "first 15 in 1, second 8 in 0");
}

}  // namespace
}  // namespace racksim::testing

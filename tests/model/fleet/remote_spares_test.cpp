// Spares in another building: when a job takes them, and when it leaves them again.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "model/fleet/two_halls.hpp"
#include "model/jobs/shared_run.hpp"

namespace racksim::testing {
namespace {

// Two domains compute a step in 6 x 500e9 x 2.56e6 / (128 x 2.5e15 x 40%) = 60 s. The job is one
// copy, so it exchanges nothing in one hall. Across two it sends its 1 TB of gradients over the far
// link, which takes 60 s more. Domains 0 and 1 are near, and 2 and 3 far.
Settings near_and_far(const std::string& job = "job") {
  return {"cluster.platform=catalina",
          "cluster.spares={pool: cluster, domains: 1}",
          "cluster.bag.distance=0km",
          fmt::format("cluster.buildings=[{{domains: 2}}, {{domains: 2, bandwidth: {:.0f}B/s}}]",
                      1e12 / 60),
          job + ".gpus=128",
          job + ".model={parameters: 500B, tokens_per_step: 2560k, gpus: 128, overlap: 0}",
          job + ".checkpoint.interval=1d"};
}

// The job restarts from 10 to 22, and goes at half its pace until the repair at 40.
TEST(RemoteSpare, IsLeftOnceThereIsRoomAtHome) {
  const Timeline run({{10, "domain", 0, 30, "cause: rack"}}, near_and_far());
  EXPECT_EQ(run.moves(), (Moves{"at 10 domain 0 leaves place 0", "at 10 domain 2 joins place 0",
                                "at 40 domain 2 leaves place 0", "at 40 domain 0 joins place 0"}));
  EXPECT_EQ(run.starts_of(Activity::maintenance), Minutes{40});
  EXPECT_EQ(run.ledger(),
            "productive 68, lost_work 10, detect 2, restart 10, slowdown 9, maintenance 1");
  EXPECT_EQ(run.causes(), "rack 32 in 1");
}

// At half the pace, staying costs as much as a stop of 20 minutes after 40.
TEST(RemoteSpare, IsLeftOnlyOnceItHasCostAsMuchAsTheMove) {
  const Timeline run({{10, "domain", 0, 30}},
                     near_and_far() + Settings{"cluster.spares.move_stop=20min"});
  EXPECT_EQ(run.starts_of(Activity::maintenance), Minutes{50});
  EXPECT_EQ(run.ledger(),
            "productive 44, lost_work 10, detect 2, restart 10, slowdown 14, maintenance 20");
}

TEST(RemoteSpare, IsKeptIfItSlowsNothingOrNextToNothing) {
  const std::vector<Hit> script{{10, "domain", 0, 30}};
  const Moves taken{"at 10 domain 0 leaves place 0", "at 10 domain 2 joins place 0"};
  EXPECT_EQ(Timeline(script, near_and_far() + Settings{"job.step=1min"}).moves(), taken);
  EXPECT_EQ(
      Timeline(script, near_and_far() + Settings{"cluster.buildings.1.bandwidth=6TB/s"}).moves(),
      taken);
}

TEST(RemoteSpare, IsKeptUntilTheJobCanLeaveItsBuildingWhole) {
  const Timeline run(
      {{10, "domain", 0, 30}, {10, "domain", 1, 50}, {10, "domain", 2, 50}},
      near_and_far() + Settings{"job.gpus=192", "job.model.gpus=192",
                                "cluster.buildings.0.domains=3", "cluster.buildings.1.domains=3"});
  // The whole job is in the far hall, where it is as fast as at home.
  EXPECT_EQ(run.ledger(), "productive 78, lost_work 10, detect 2, restart 10");
}

// Half of a checkpoint of 20 TB takes 10 minutes over the far link, and one is due every 5.
TEST(RemoteSpare, IsLeftIfItHoldsUpTheUploads) {
  const Timeline run(
      {{10, "domain", 0, 30}},
      near_and_far() + Settings{"job.step=1min", "job.checkpoint={interval: 5min, size: 20TB}"});
  EXPECT_EQ(run.starts_of(Activity::maintenance), Minutes{40});
}

// The filler has both far spares until the owner takes one at 15. It gets the repaired domain at
// 40, and has had its notice of 5 minutes since the owner went there.
TEST(RemoteSpare, IsLeftForADomainThatWasBorrowedMeanwhile) {
  const Timeline run({{10, "domain", 0, 30}}, fleet_of({{"owner", ""}, {"filler", on_notice}}) +
                                                  near_and_far("jobs.owner") +
                                                  Settings{"jobs.filler.gpus=128"});
  EXPECT_EQ(run.moves(), (Moves{"at 10 domain 0 leaves owner", "at 15 domain 3 leaves filler",
                                "at 15 domain 3 joins owner", "at 40 domain 0 joins filler",
                                "at 40 domain 0 leaves filler", "at 40 domain 3 leaves owner",
                                "at 40 domain 0 joins owner", "at 40 domain 3 joins filler"}));
}

// Of four replicas one is a quarter of the job, and the far hall would cost about half. A job that
// needs all four has no choice.
TEST(RemoteSpare, IsTakenOnlyIfItBringsMoreThanItCosts) {
  const Settings replicas = near_and_far() + Settings{"job.gpus=256", "job.model.gpus=64",
                                                      "job.model.tokens_per_step=5120k",
                                                      "job.recovery.replica={gpus: 64, state: 0B}",
                                                      "cluster.buildings.0.domains=4"};
  const std::vector<Hit> one{{10, "domain", 0, 30}};
  EXPECT_EQ(Timeline(one, replicas).moves(),
            (Moves{"at 10 domain 0 leaves place 0", "at 40 domain 0 joins place 0"}));
  EXPECT_EQ(Timeline(one, replicas + Settings{"cluster.buildings.1.bandwidth=1TB/s"}).moves()[1],
            "at 10 domain 4 joins place 0");
  EXPECT_EQ(Timeline(one, replicas + Settings{"job.recovery.replica.min=4"}).moves()[1],
            "at 10 domain 4 joins place 0");
}

// Beyond the fault's own 7 minutes of recovery, the 10 minutes at most that it loses and the 3 slow
// ones, ten days lose the move's 1 minute.
TEST(RemoteSpare, CostsTenDaysNoMoreThanMinutes) {
  const Settings full{"cluster.spares.pool=cluster", "cluster.buildings.0.domains=256"};
  const Result struck = run_yaml(
      two_halls_apart,
      full + Settings{"faults.script=[{at: 1h, component: domain, index: 0, repair: 10min}]"});
  const double minutes = 10 * 24 * 60;
  EXPECT_NEAR(minutes * mean(struck, "ledger.maintenance"), 1, 1e-9);
  EXPECT_NEAR(
      minutes * (mean(run_yaml(two_halls_apart, full), "goodput") - mean(struck, "goodput")),
      7 + 1 + 6.5, 6.5);
}

// The whole job is in the far hall from 10 on. There its two copies exchange 1 TB over the 6.4 TB/s
// of a domain's ports, less what the fabric takes.
TEST(RemoteSpare, BringsTheFabricOfItsBuilding) {
  const Timeline run({{10, "building", 0, for_good}},
                     near_and_far() + Settings{"job.model.gpus=64", "fabrics.nsf.efficiency=100%",
                                               "fabrics.thin={based_on: nsf, efficiency: 1%}",
                                               "cluster.buildings.1.fabric=thin"});
  EXPECT_NEAR(100 * run["goodput"], 78 * (60 + 1 / 6.4) / (60 + 100 / 6.4), 1e-4);
}

}  // namespace
}  // namespace racksim::testing

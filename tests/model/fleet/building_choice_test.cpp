// Which of the given buildings a job starts in.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "model/fleet/two_halls.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

// Each job's domains in each building: "a 2, c 1", with "; " between the jobs.
std::string domains_taken(const std::string& buildings, const Settings& settings) {
  const Layout layout =
      lay_out(*small_scenario(Settings{"cluster.buildings=" + buildings} + settings));
  std::vector<std::string> holders;
  for (const Holding& holding : layout.holdings) {
    std::vector<std::string> parts;
    for (const BuildingId id : layout.buildings.ids()) {
      const auto is_there = [&](const Place& place) { return place.home == id; };
      if (const auto count = std::count_if(holding.places.begin(), holding.places.end(), is_there))
        parts.push_back(fmt::format("{} {}", layout.buildings[id].name, count));
    }
    holders.push_back(join(parts, ", "));
  }
  return join(holders, "; ");
}

class BuildingChoice : public ::testing::TestWithParam<std::string> {
 protected:
  // For a job of four domains, unless the settings say otherwise.
  static std::string taken(const std::string& buildings, const Settings& settings = {}) {
    return domains_taken(buildings,
                         Settings{"job.gpus=256", "cluster.spares.pool=" + GetParam()} + settings);
  }
};

TEST_P(BuildingChoice, TakesTheFewestThatHoldTheJob) {
  EXPECT_EQ(taken("[{name: a, domains: 4}, {name: b, domains: 4}]"), "a 4");
  EXPECT_EQ(taken("[{name: a, domains: 3}, {name: b, domains: 3}, {name: c, domains: 3}]"),
            "a 2, b 2");
  EXPECT_EQ(taken("[{name: a, domains: 3}, {name: b, domains: 3}, {name: c, domains: 4}]"), "c 4");
}

TEST_P(BuildingChoice, TakesTheNearestOfThose) {
  EXPECT_EQ(taken("[{name: a, domains: 9, distance: 9km}, {name: b, domains: 4, distance: 1km}]"),
            "b 4");
  EXPECT_EQ(taken("[{name: a, domains: 3, distance: 9km}, {name: b, domains: 1, distance: 1km},"
                  " {name: c, domains: 3, distance: 2km}]"),
            "b 1, c 3");
  EXPECT_EQ(taken("[{name: a, domains: 4, distance: 1km, hub: west},"
                  " {name: b, domains: 4, distance: 5km}]",
                  {"cluster.bag={hubs: [east, west], links: [{from: east, to: west, "
                   "bandwidth: 1Pb/s, distance: 40km}]}"}),
            "b 4");
}

TEST_P(BuildingChoice, WaitsForNoBuildingThatItCanDoWithout) {
  const std::string later = "{name: later, domains: 9, in_service: 60d}";
  EXPECT_EQ(taken("[" + later + ", {name: a, domains: 2}, {name: b, domains: 2}]"), "a 2, b 2");
  EXPECT_EQ(taken("[" + later + ", {name: a, domains: 2}, {name: b, domains: 2, in_service: 1d}]"),
            "a 2, b 2");
}

TEST_P(BuildingChoice, TakesNoSlowerPlatformThanItHasTo) {
  EXPECT_EQ(taken("[{name: slow, platform: catalina, domains: 9}, {name: a, domains: 2},"
                  " {name: b, domains: 2}]"),
            "a 2, b 2");
}

TEST_P(BuildingChoice, IsTheSameWithReplicas) {
  const std::string halls = "[{name: h, count: 3, domains: 3}]";
  EXPECT_EQ(taken(halls, {"job.gpus=384"}), "h-0 3, h-1 3");
  EXPECT_EQ(taken(halls, {"job.gpus=384", "job.recovery.replica.gpus=128"}), "h-0 3, h-1 3");
}

TEST_P(BuildingChoice, FollowsTheNamesThatTheJobGives) {
  const std::string halls = "[{name: a, domains: 4}, {name: h, count: 2, domains: 4}]";
  EXPECT_EQ(taken(halls, {"job.buildings=[h-1]"}), "h-1 4");
  EXPECT_EQ(taken(halls, {"job.buildings=[h]"}), "h-0 2, h-1 2");
  EXPECT_EQ(taken(halls, {"job.buildings=[a, h-1]", "job.gpus=fill"}), "a 4, h-1 4");
}

TEST_P(BuildingChoice, KeepsEachOfSeveralJobsTogether) {
  const std::string halls = "[{name: a, domains: 4}, {name: b, domains: 4}, {name: c, domains: 4}]";
  const Settings jobs{"job=null", "jobs={one: {gpus: 192}, two: {gpus: 192}}"};
  EXPECT_EQ(taken(halls, jobs), "a 3; b 3");
  EXPECT_EQ(taken(halls, jobs + Settings{"jobs.two.buildings=[a]"}), "b 3; a 3");
  EXPECT_EQ(taken(halls, {"job.gpus=192", "job.rl={workers: 2, worker_gpus: 64, batch: 1min}"}),
            "a 3; b 2");
}

TEST_P(BuildingChoice, PutsBoxesWhereTheyCanServeFromTheStart) {
  EXPECT_EQ(taken("[{name: later, domains: 9, in_service: 1d}, {name: a, domains: 4}]",
                  {"cluster.platform=gh200", "cluster.spares.gpus_per_domain=0", "job=null",
                   "job.serving={boxes: 4, scoring: {flops: 5e8}, demand: {peak: 1000}}"}),
            "a 4");
}

INSTANTIATE_TEST_SUITE_P(Pool, BuildingChoice, ::testing::Values("building", "cluster"),
                         [](const auto& pool) { return pool.param; });

TEST(PoolOfTheCluster, HasItsSparesBeforeItsLastBuildingOpens) {
  EXPECT_EQ(domains_taken("[{name: a, domains: 4}, {name: later, domains: 4, in_service: 1d}]",
                          {"job.gpus=fill", "cluster.spares={pool: cluster, domains: 1}"}),
            "a 3, later 4");
}

TEST(PoolOfTheCluster, GivesEachJobItsOwnSparesNearBy) {
  const Layout layout =
      lay_out(*small_scenario({"job=null", "jobs={one: {gpus: 64}, two: {gpus: 64}}",
                               "cluster.spares={pool: cluster, shared: false}",
                               "cluster.buildings=[{domains: 4}, {domains: 4, distance: 100km}]"}));
  for (const Pool& pool : layout.pools) {
    ASSERT_EQ(pool.sections.size(), 2U);
    for (const Section& section : pool.sections) EXPECT_EQ(section.indexes.count, 2);
  }
}

TEST(NamedBuildings, AreRefusedWithARemedy) {
  const auto error = [](const Settings& settings) { return error_from(two_halls_apart, settings); };
  EXPECT_THAT(error({"job.buildings=[near, fra]"}),
              AllOf(HasSubstr("job.buildings.1"), HasSubstr("did you mean 'far'")));
  EXPECT_THAT(error({"job.buildings=[far]", "cluster.buildings=null"}),
              HasSubstr("Give `cluster.buildings`"));
  EXPECT_THAT(error({"job.buildings=[far]", "job.platform=catalina"}),
              HasSubstr("'far' holds 'clemente', and the job runs on 'catalina'"));
  EXPECT_THAT(error({"job.buildings=[far]", "job.gpus=32768"}),
              HasSubstr("do not fit into `job.buildings` beside the spares. Use at most 16,384"));
}

// The job meets the very same faults, wherever the hall stands in the list.
TEST(UnusedBuilding, ThatOpensLaterChangesNothing) {
  const auto goodput = [](const std::string& buildings) {
    return mean(run_yaml("{faults: {preset: muse-wonder}, job: {gpus: 8192}, replications: 3}",
                         {"duration=30d", "warmup=2d", "cluster.buildings=[" + buildings + "]"}),
                "goodput");
  };
  const std::string now = "{name: now, domains: 262}";
  const std::string later = "{name: later, domains: 262, in_service: 20d}";
  const double alone = goodput(now);
  EXPECT_NEAR(alone, 0.959, 0.01);
  EXPECT_EQ(goodput(now + ", " + later), alone);
  EXPECT_EQ(goodput(later + ", " + now), alone);
}

// Of 16,384 GPUs at a speed of 1.075, only the last bucket's 1/128 of the exchange is lost, and
// 2 s for a checkpoint in each 602.
TEST(UnusedBuilding, FarAwayIsNoPartOfTheRing) {
  const double alone =
      mean(run_yaml(two_halls_apart, {"cluster.buildings=[{domains: 262}]"}), "effective_gpus");
  EXPECT_NEAR(alone, 17'544, 1);
  for (const std::string pool : {"building", "cluster"}) {
    EXPECT_NEAR(mean(run_yaml(two_halls_apart, {"cluster.spares.pool=" + pool}), "effective_gpus"),
                alone, 1e-6);
  }
  EXPECT_NEAR(mean(run_yaml(two_halls_apart, {"job.buildings=[near, far]"}), "effective_gpus"),
              9'782, 1);
}

}  // namespace
}  // namespace racksim::testing

// The search for the best design, also on Meta's study of spares.
#include "study/search/optimization.hpp"

#include <gmock/gmock.h>

#include "support/examples.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

Optimization search(const std::string& scenario, const std::vector<Setting>& settings,
                    const std::string& vary, bool maximize, const std::string& objective,
                    const std::vector<std::string>& requirements = {}) {
  const Sweep sweep{Draft(scenario, settings), Grid({parse_axis(vary, {})}, false)};
  Goal goal = parse_objective(objective, maximize, sweep.grid, {});
  for (const std::string& text : requirements)
    goal.requirements.push_back(parse_requirement(text, {}));
  return optimize(sweep, goal);
}

// Goodput falls as exp(-restart / 1 h): 0.776 at 4 minutes, 0.738 at 7 and 0.702 at 10.
TEST(Optimize, FindsTheLongestRestartThatKeepsATarget) {
  const Scratch scratch;
  const std::string path = scratch.write("crashes.yaml", crashes);
  const auto longest = [&](const std::string& requirement) {
    return search(path, {}, "job.recovery.restart=1min:16min:3min", true, "job.recovery.restart",
                  {requirement});
  };
  const Optimization found = longest("goodput>=72%");
  EXPECT_EQ(found.winner.value().number, 2);
  EXPECT_TRUE(found.ties.empty());
  EXPECT_NE(found.winner.value().summary.figures.at("goodput").estimate.mean,
            found.points[2].summary.figures.at("goodput").estimate.mean)
      << "on fresh seeds";
  EXPECT_FALSE(longest("goodput>=99%").winner.has_value());
  // One run's goodput has a standard deviation of about 0.011, so its P5 at 7 minutes is 0.72.
  EXPECT_EQ(longest("goodput.p5>=73.5%").winner.value().number, 1);
}

// At 7 minutes the goodput is 0.738. Two runs often fall below 0.733, and more of them clear it.
TEST(Optimize, GivesANearMissItsTrial) {
  const Scratch scratch;
  const std::string path = scratch.write("crashes.yaml", crashes);
  int near_misses = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    const Optimization found =
        search(path, {{"replications=2"}, {"seed=" + std::to_string(seed)}},
               "job.recovery.restart=1min,7min", true, "job.recovery.restart", {"goodput>=73.3%"});
    if (found.points[1].summary.figures.at("goodput").estimate.mean >= 0.733) continue;
    near_misses += found.winner.value().number == 1 ? 1 : 0;
  }
  EXPECT_GT(near_misses, 0);
}

TEST(Optimize, ListsWhatItCannotTellApart) {
  const Scratch scratch;
  const Optimization found = search(scratch.write("crashes.yaml", crashes), {},
                                    "cluster.pod_domains=1,2,0", true, "goodput");
  EXPECT_EQ(found.winner.value().number, 0);
  ASSERT_EQ(found.ties.size(), 1);
  EXPECT_EQ(found.ties[0].number, 1);
  EXPECT_FALSE(found.points[2].summary.valid());
}

TEST(MetaSparing, BestSpareDomainsAreThePapers) {
  const auto best = [](const char* spare_gpus, int from, int to) {
    const std::string range = std::to_string(from) + ":" + std::to_string(to) + ":1";
    return from + search("meta-sparing",
                         {{std::string("cluster.spares.gpus_per_domain=") + spare_gpus}},
                         "cluster.spares.domains=" + range, true, "fleet_goodput")
                      .winner.value()
                      .number;
  };
  EXPECT_NEAR(best("0", 19, 25), 22, 1);
  EXPECT_NEAR(best("8", 1, 7), 4, 1);
}

TEST(MetaSparing, SpareTraysWinByThreePercent) {
  const auto effective = [](const std::string& spare_gpus) {
    return mean(run_scenario(load_scenario("meta-sparing",
                                           {{"cluster.spares.gpus_per_domain=" + spare_gpus},
                                            {"cluster.spares.domains=4"},
                                            {"job.recovery.replica={gpus: 2304, min: 100%}"}})),
                "effective_gpus");
  };
  EXPECT_NEAR(effective("8") / effective("0"), 1.03, 0.01);
}

}  // namespace
}  // namespace racksim::testing

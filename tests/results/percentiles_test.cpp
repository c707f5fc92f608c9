// Requirements on percentiles, which only enough runs can show.
#include <gmock/gmock.h>

#include "results/expectations.hpp"
#include "study/search/optimization.hpp"
#include "support/examples.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

// All of 59 runs lie above the P5 with the chance 0.95^59 = 4.8%, and all of 58 with 5.1%. At most
// one of 93 lies below it with the chance 4.998%.
TEST(Percentiles, AreBoundedByRanks) {
  EXPECT_EQ(runs_to_bound(0.05), 59);
  EXPECT_EQ(runs_to_bound(0.99), 299);
  EXPECT_EQ(ranks_around(0.05, 58).first, -1);
  EXPECT_EQ(ranks_around(0.05, 59).first, 0);
  EXPECT_EQ(ranks_around(0.05, 93).first, 1);
  EXPECT_EQ(ranks_around(0.95, 58).second, 58);
  EXPECT_EQ(ranks_around(0.95, 59).second, 58);
}

// A bound just above the true P5 is missed, and may be taken for met once in twenty times.
TEST(Percentiles, ARequirementThatIsMissedIsSeldomShownAsMet) {
  const Result all = run_yaml(crashes, {"replications=4000", "duration=5d"});
  const Statistic p5 = split_statistic("goodput.p5");
  const Requirement requirement{p5, true, all.value(p5) + 1e-4};
  for (const auto& [replications, most] : {std::pair(10, 0), {100, 4}}) {
    int met = 0;
    for (const Result& run : in_groups(all, replications))
      met += requirement.shown_by(run) == Showing::met ? 1 : 0;
    EXPECT_LE(met, most) << replications << " replications";
  }
}

// One run's goodput is 0.702 with a standard deviation of 0.012, so the P5 is near 0.68.
TEST(Percentiles, InExpectPassOnlyOnEnoughRuns) {
  const Scratch scratch;
  scratch.write("a.yaml", std::string(crashes) + "expect: {goodput.p5: {min: 60%}}\n");
  const Outcome few = scratch.racksim({"check", "a.yaml"});
  EXPECT_EQ(few.status, 1);
  EXPECT_THAT(few.out, HasSubstr("at least 60%, which takes 59 or more replications to show"));
  EXPECT_EQ(scratch.racksim({"check", "a.yaml", "--replications", "59"}).status, 0);

  const auto passes = [](const std::string& expected) {
    return judge(run_yaml(crashes + expected, {"replications=100"})).front().passed;
  };
  EXPECT_TRUE(passes("expect: {goodput: {min: 69%}}"));
  EXPECT_FALSE(passes("expect: {goodput.p5: {min: 69%}}"));
  EXPECT_TRUE(passes("expect: {goodput.p95: {max: 76%}}"));
  EXPECT_TRUE(judge(run_yaml(std::string(one_fault) + "expect: {goodput.p5: 95%}")).front().passed);
  EXPECT_THAT(error_from(std::string(crashes) + "expect: {goodput.p5: {min: 85}}"),
              HasSubstr("85%"));
}

TEST(Percentiles, OptimizeAddsTheRunsThatARequirementTakes) {
  const Scratch scratch;
  const Sweep sweep{Draft(scratch.write("crashes.yaml", crashes), {{"replications=10"}}),
                    Grid({parse_axis("job.recovery.restart=1min,16min", {})}, false)};
  Goal goal = parse_objective("job.recovery.restart", true, sweep.grid, {});
  goal.requirements.push_back(parse_requirement("goodput.p5>=70%", {}));
  const Point winner = optimize(sweep, goal).winner.value();
  EXPECT_EQ(winner.number, 0);
  EXPECT_EQ(winner.summary.replications, 59);
}

}  // namespace
}  // namespace racksim::testing

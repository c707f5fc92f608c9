// Replications, and the means and intervals that they give.
#include <gmock/gmock.h>

#include <cmath>

#include "results/closed_form.hpp"
#include "support/examples.hpp"

namespace racksim::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Replications, DoNotDependOnHowManyRunOrOnHowManyCores) {
  const auto goodputs = [](int replications, int jobs) {
    const Result result =
        prometheus({"duration=5d", "replications=" + std::to_string(replications)},
                   {.execution = {.processes = jobs}});
    std::vector<double> hours(3);
    for (int index = 0; index < 3; ++index) {
      hours[index] = to_gpu_hours(result.tallies[index].work.ledger[Bucket::productive]);
    }
    return hours;
  };
  const std::vector<double> three = goodputs(3, 1);
  EXPECT_EQ(goodputs(5, 2), three);
  EXPECT_NE(three[0], three[1]);
}

// Of 400 intervals 380 cover on average, with a standard deviation of 4.4.
TEST(Intervals, CoverTheExactAnswerNineteenTimesInTwenty) {
  int goodputs = 0;
  int mtbis = 0;
  for (const Result& run : in_groups(run_yaml(crashes, {"replications=4000"}), 10)) {
    const auto covers = [&](const char* figure, double exact) {
      return run.figure(figure).ci95_low <= exact && exact <= run.figure(figure).ci95_high ? 1 : 0;
    };
    goodputs += covers("goodput", exact_goodput);
    mtbis += covers("mtbi_gpu_hours", exact_mtbi);
  }
  EXPECT_NEAR(goodputs, 380, 15);
  EXPECT_NEAR(mtbis, 380, 15);
}

TEST(WantedPrecision, AddsReplicationsAndRunsAgainToTheSame) {
  const Result sharp =
      run_yaml(crashes, {}, {.precision = WantedPrecision{"goodput", 0.001, false}});
  EXPECT_GT(sharp.replications(), 20);
  EXPECT_LE(sharp.figure("goodput").ci95_high - mean(sharp, "goodput"), 0.001);
  EXPECT_EQ(sharp.scenario().replications, sharp.replications());
  EXPECT_EQ(mean(run_scenario(sharp.plan->scenario), "goodput"), mean(sharp, "goodput"));
  EXPECT_THAT(
      run_yaml(crashes, {}, {.precision = WantedPrecision{"goodput", 1e-9, true}}).missed_precision,
      HasSubstr("over the limit"));
}

TEST(Metrics, TheMtbiIsPooledAndUnknownWithoutInterruptions) {
  const Settings rare{"replications=30",
                      "faults.classes.a={component: host, mtbf: 50h, repair: 0s}"};
  const Result result = run_scenario(small_scenario(rare));
  ASSERT_EQ(result.figure("interruptions").p5, 0);
  ASSERT_GT(mean(result, "interruptions"), 0);
  EXPECT_DOUBLE_EQ(mean(result, "mtbi_gpu_hours"),
                   128 * 100 / 60.0 / mean(result, "interruptions"));
  EXPECT_TRUE(std::isnan(Timeline({})["mtbi_gpu_hours"]));
}

// There is one strike more than there are interruptions.
TEST(Metrics, AWarningComesWhenMtbiAndMtbfAreOverFivePercentApart) {
  const auto warnings = [](int interruptions) {
    std::vector<Hit> script{{0.5, "host", 0}};
    for (int count = 0; count < interruptions; ++count) script.push_back({3.0 * count, "host", 0});
    return Timeline(script).result().warnings();
  };
  EXPECT_THAT(warnings(19), Contains(HasSubstr("The MTBI is 5% above the MTBF")));
  EXPECT_THAT(warnings(21), IsEmpty());
}

TEST(ClosedForm, IsExactForRestartsAndNearForReplicas) {
  const auto restarts = closed_form(run_yaml(crashes));
  EXPECT_NEAR(restarts.value().goodput, exact_goodput, 1e-12);
  EXPECT_NEAR(restarts.value().mtbi_gpu_hours, exact_mtbi, 1e-9);
  // What it leaves out, a job restart for one fault in 1,700, costs less than a tenth of a point.
  const Result replicas = run_scenario(load_scenario("prometheus-32k"));
  EXPECT_NEAR(closed_form(replicas).value().goodput, mean(replicas, "goodput"), 0.001);
  EXPECT_FALSE(closed_form(run_yaml(one_fault)).has_value());
}

}  // namespace
}  // namespace racksim::testing

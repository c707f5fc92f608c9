// Runs that are too short to tell a figure must not pass for good ones.
#include <gmock/gmock.h>

#include <cmath>

#include "support/examples.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// The 90 h of work take 95 with a restart of 5 h, and are not done by 100 h with one of 20.
class TooShort : public ::testing::Test {
 protected:
  TooShort() {
    scratch.write("base.yaml", one_fault);
    scratch.write("work.yaml",
                  "extends: base.yaml\nplatforms: {clemente: {price: 1}}\njob: {work: 90h}\n");
  }

  Outcome racksim(const std::string& arguments) const {
    return scratch.shell("racksim " + arguments);
  }

  Scratch scratch;
};

// With 3 domains for 100 h it would cost less than with 4 for 95.
TEST_F(TooShort, UndoneWorkWinsNoSearchForTheLowestCost) {
  const std::string search =
      "optimize work.yaml --zip --vary job.recovery.restart=20h,5h --vary "
      "cluster.spares.domains=1,2 --store points ";
  for (const std::string goal : {"--minimize cost.total", "--minimize cost.total.p50",
                                 "--minimize cluster.gpus --require 'elapsed_hours<=100'"}) {
    const Outcome run = racksim(search + goal);
    EXPECT_THAT(run.out, HasSubstr("domains=2")) << goal;
    EXPECT_THAT(run.err, HasSubstr("domains=1: `job.work` was not done"));
  }
}

TEST_F(TooShort, UndoneWorkMeetsAMinimumAndNoMaximum) {
  const std::string check =
      "check work.yaml --set job.recovery.restart=20h --set expect.elapsed_hours.";
  const Outcome run = racksim(check + "max=100");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("100 or more"));
  EXPECT_THAT(run.err, HasSubstr("Raise `duration`"));
  EXPECT_EQ(racksim(check + "min=100").status, 0);
  EXPECT_EQ(racksim(check + "min=101").status, 1);
}

TEST_F(TooShort, ReportsMarkUndoneWork) {
  const Outcome compared = racksim("compare work.yaml --vary job.recovery.restart=5h,20h");
  EXPECT_THAT(compared.out, AllOf(HasSubstr("≥ 100"), HasSubstr("work is undone")));
  EXPECT_THAT(compared.err, HasSubstr("restart=20h: `job.work` was not done"));
  EXPECT_THAT(racksim("run work.yaml --set job.work=99h").out,
              HasSubstr("or more, as work is undone"));
  EXPECT_THAT(
      racksim("sensitivity work.yaml --figure cost.total --vary job.recovery.restart=1h,20h").err,
      HasSubstr("Raise `duration`"));
  scratch.succeed(
      "racksim sweep work.yaml --vary job.work=98h,99h --figure cost.total --html r.html");
  EXPECT_THAT(scratch.read("r.html"), HasSubstr("<h1>No point has a value for total cost"));
  EXPECT_THAT(racksim("sweep work.yaml --vary job.work=90h,98h,99h").err,
              HasSubstr("at job.work=98h, and likewise at 1 other point: `job.work` was not done"));
}

// 128 GPUs run for 100 h.
TEST_F(TooShort, NoInterruptionMeetsAnMtbiUpToTheHoursSimulated) {
  const std::string check = "check base.yaml --set faults=null --set expect.mtbi_gpu_hours.";
  EXPECT_EQ(racksim(check + "min=12800").status, 0);
  EXPECT_THAT(racksim(check + "min=12801").out,
              AllOf(HasSubstr("MISSED"), HasSubstr("12800 or more")));
  EXPECT_EQ(racksim(check + "max=1e9").status, 1);
  EXPECT_THAT(racksim("optimize base.yaml --vary faults.script.0.at=10h,200h --maximize goodput "
                      "--require 'mtbi_gpu_hours>=9000' --require 'mtbi_gpu_hours.p5>=9000'")
                  .out,
              AllOf(HasSubstr("at=200h"), HasSubstr("≥ 12,800")));
}

// Without the fault the MTBI is at least 12,800, and with two it is 6,400.
TEST_F(TooShort, NoInterruptionBeatsSomeAndIsNoSmallEffect) {
  const std::string vary =
      " base.yaml --vary 'faults.script=[],[{at: 1h, component: host, index: 0, repair: 0s}, {at: "
      "9h, component: host, index: 0, repair: 0s}]'";
  EXPECT_THAT(racksim("optimize --maximize mtbi_gpu_hours" + vary).out,
              AllOf(HasSubstr("≥ 12,800"), ::testing::Not(HasSubstr("Cannot be told"))));
  EXPECT_THAT(racksim("compare" + vary).out, HasSubstr("≥ 12,800"));
  EXPECT_THAT(racksim("sensitivity --figure mtbi_gpu_hours" + vary).err,
              HasSubstr("no run has such a fault"));
}

TEST(WantedPrecision, AsAShareIsNotMetByAFigureThatHasNotOccurred) {
  const RunOptions options{.precision = WantedPrecision{"hardware_short_share", 0.1, true}};
  const Result result =
      run_scenario(small_scenario({"replications=10",
                                   "faults.classes.a={component: host, mtbf: 10y, repair: 1h}"}),
                   options);
  EXPECT_THAT(result.missed_precision, HasSubstr("was 0 in all 10 replications"));
}

TEST(LowerBound, IsNotGivenForTheMtbiOfServing) {
  const Result result =
      run_yaml("{extends: andromeda-2024, duration: 1d, replications: 1, faults: null}");
  EXPECT_TRUE(std::isnan(result.lower_bound("mtbi_gpu_hours")));
  EXPECT_DOUBLE_EQ(result.lower_bound("mtbf_gpu_hours"), 840 * 24);
}

TEST(LowerBound, SparesThePercentilesThatEnoughRunsReach) {
  const Result all = run_yaml(crashes, {"job.work=5d"});
  const Estimate hours = all.figure("elapsed_hours");
  const Result cut =
      run_yaml(crashes, {"job.work=5d", "duration=" + std::to_string(hours.p50) + "h"});
  EXPECT_TRUE(std::isnan(all.lower_bound("elapsed_hours")));
  EXPECT_TRUE(std::isnan(cut.lower_bound("elapsed_hours", 0.05)));
  EXPECT_EQ(cut.figure("elapsed_hours").p5, hours.p5);
  EXPECT_NEAR(cut.lower_bound("elapsed_hours", 0.95), hours.p50, 1e-5);
  EXPECT_LT(cut.lower_bound("elapsed_hours"), hours.mean);
  EXPECT_TRUE(std::isnan(cut.lower_bound("cost.total")));
  EXPECT_TRUE(std::isnan(cut.lower_bound("goodput")));
}

TEST_F(TooShort, PlansPastTheEndAreToldOf) {
  for (const auto& [setting, key] :
       {std::pair<std::string, std::string>("maintenance.stops=[{at: 100h, length: 1h}]",
                                            "maintenance.stops.0"),
        {"maintenance.rollouts=[{at: 1y}]", "maintenance.rollouts.0.at"},
        {"power.grid.dip={at: 5d, length: 1s}", "power.grid.dip"}}) {
    EXPECT_THAT(run_yaml(one_fault, {setting}).warnings(),
                ::testing::Contains(HasSubstr(key + "` has no effect, as the run ends first")));
  }
}

TEST_F(TooShort, FinishIsToldToBeElapsedHours) {
  EXPECT_THAT(racksim("optimize work.yaml --vary seed=1,2 --minimize finish.p90.hours").err,
              HasSubstr("use 'elapsed_hours'"));
}

}  // namespace
}  // namespace racksim::testing

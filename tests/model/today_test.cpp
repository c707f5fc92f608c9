// Runs that start from today: repairs under way, work that is done, and a deadline.
#include <gmock/gmock.h>

#include <cmath>

#include "report/outlook_words.hpp"
#include "study/comparison.hpp"
#include "support/examples.hpp"
#include "support/mistakes.hpp"

namespace racksim::testing {
namespace {

// Next to no new fault comes. It has 16 domains in the job, and one spare.
const std::string quiet_fleet = R"(
duration: 10h
replications: 20
cluster: {spares: {domains: 1}}
faults: {classes: {tray: {component: host, mtbf: 1e9h, repair: 10h}}}
job: {gpus: 1024, checkpoint: {stall: 0s}}
)";

TEST(Today, WhatIsDownStrikesNothing) {
  const Result result = run_yaml(quiet_fleet, {"today={hosts_down: 2, domains_down: 1}"});
  EXPECT_EQ(result.figure("hosts_down_max").p50, 2);
  EXPECT_EQ(result.figure("spare_domains_free_min").p95, 0);
  EXPECT_EQ(result.figure("interruptions").p95, 0);
  EXPECT_EQ(result.figure("goodput").p5, 1);
}

TEST(Today, HostsMayHaveATimeLeftOfTheirOwn) {
  const Result result = run_yaml(quiet_fleet, {"today={hosts_down: 4, time_left: 1h}"});
  // The rare new faults add 1.6e-6.
  EXPECT_NEAR(mean(result, "hosts_down_mean"), 0.4, 1e-5);
}

TEST(Today, TakesThePlaceOfTheWarmUp) {
  const Settings busy{"faults.classes.tray.mtbf=100h", "duration=1s"};
  EXPECT_GT(mean(run_yaml(quiet_fleet, busy), "hosts_down_mean"), 20);
  EXPECT_LT(mean(run_yaml(quiet_fleet, busy + Settings{"today.hosts_down=0"}), "hosts_down_mean"),
            0.1);
}

// The job starts with the first of two repairs, each uniform over 10 hours, and needs no restart.
TEST(Today, AJobThatIsShortWaitsForARepair) {
  const Result result = run_yaml(quiet_fleet, {"today.domains_down=2", "replications=400"});
  EXPECT_NEAR(mean(result, "ledger.waiting"), 1.0 / 3, 0.04);
  EXPECT_EQ(result.figure("ledger.restart").p95, 0);
}

// What is left of a length under way has the mean E[length^2] / (2 E[length]).
TEST(Today, RepairsHaveTheTimeLeftOfOneThatIsFoundUnderWay) {
  const auto hours_left = [](const Settings& settings) {
    const Result result =
        run_yaml(quiet_fleet,
                 Settings{"today.hosts_down=100", "duration=1000h", "replications=300"} + settings);
    return mean(result, "hosts_down_mean") * 1000 / 100;
  };
  for (const auto& [repair, expected] : std::vector<std::pair<std::string, double>>{
           {"10h", 5},
           {"{distribution: exponential, mean: 10h}", 10},
           {"{distribution: lognormal, mean: 10h, sigma: 1}", 5 * std::exp(1)},
           {"{distribution: weibull, mean: 10h, shape: 0.5}", 30},
           {"{distribution: uniform, min: 0h, max: 30h}", 10},
           {"{distribution: empirical, values: [0h, 1h, 9h]}", 4.1}}) {
    EXPECT_NEAR(hours_left({"faults.classes.tray.repair=" + repair}), expected, 0.04 * expected)
        << repair;
  }
  // Ten in eleven of the hosts that are down are in the longer repair.
  EXPECT_NEAR(hours_left({"faults.classes.reset={component: gpu, mtbf: 4e9h, repair: 1h}"}),
              (10 * 5 + 0.5) / 11, 0.1);
  EXPECT_NEAR(hours_left({"faults.shop.automatic={time: 1s, success: 100%}"}), 5, 0.1);
}

TEST(Today, IsRefusedWhereItMakesNoSense) {
  expect_refused(quiet_fleet + "today: {hosts_down: 290}",
                 {{"today.hosts_down=307", "today.hosts_down", "has 306 hosts"},
                  {"today.domains_down=1", "today.hosts_down", "288 hosts in its other domains"},
                  {"today.domains_down=18", "today.domains_down", "has 17 domains"},
                  {"faults=null", "today", "nothing says how long"}});
}

const std::string job_under_way = R"(
start: 2027-01-01
duration: 20d
replications: 1
job: {gpus: 128, work: 10d, work_done: 4d, deadline: 2027-01-07, checkpoint: {stall: 0s}}
)";

TEST(WorkDone, IsLeftOutOfTheRun) {
  EXPECT_EQ(mean(run_yaml(job_under_way), "elapsed_hours"), 6 * 24);
  EXPECT_EQ(mean(run_yaml(job_under_way, {"job.work_done=25%"}), "elapsed_hours"), 7.5 * 24);
  EXPECT_NEAR(mean(run_yaml(job_under_way, {"job.learners.count=2"}), "elapsed_hours"), 6 * 24,
              1e-6);
  const Settings tokens{"job={model: {parameters: 1B, tokens_per_step: 1M}, tokens: 1T}"};
  const auto hours = [&](const std::string& done) {
    return mean(run_yaml(job_under_way, tokens + Settings{"job.work_done=" + done}),
                "elapsed_hours");
  };
  EXPECT_NEAR(hours("75%"), hours("0%") / 4, 1e-3);
}

TEST(Deadline, IsMetByWorkThatIsDoneAsItsDayBegins) {
  EXPECT_EQ(mean(run_yaml(job_under_way), "finish.on_time"), 1);
  EXPECT_EQ(mean(run_yaml(job_under_way, {"job.checkpoint.stall=1s"}), "finish.on_time"), 0);
  EXPECT_TRUE(std::isnan(mean(run_yaml(job_under_way, {"job.deadline=null"}), "finish.on_time")));
}

TEST(Deadline, ThatAllOfAFewRunsMeetOrMissIsNoCertainty) {
  const auto run = [](const std::string& deadline) {
    return run_yaml(quiet_fleet,
                    {"faults.classes.tray.mtbf=1000h", "job.work=2h", "job.deadline=" + deadline});
  };
  const Result met = run("10h");
  const Result missed = run("1h");
  // Clopper and Pearson's limit for no event in 20 tries.
  const double exact = 1 - std::pow(0.025, 1.0 / 20);
  EXPECT_EQ(mean(met, "finish.on_time"), 1);
  EXPECT_NEAR(met.figure("finish.on_time").ci95_low, 1 - exact, 0.01);
  EXPECT_NEAR(missed.figure("finish.on_time").ci95_high, exact, 0.01);
  EXPECT_THAT(finish_of(met), ::testing::HasSubstr("100.0% of runs, so the chance is 83."));

  const Estimate change = difference(met, run("9h"), "finish.on_time").change;
  EXPECT_NEAR(change.ci95_low, -exact, 0.01);
  EXPECT_NEAR(change.ci95_high, exact, 0.01);
  EXPECT_TRUE(difference(met, missed, "finish.on_time").is_clear());
  EXPECT_EQ(run_yaml(job_under_way).figure("finish.on_time").ci95_low, 1);
}

TEST(Deadline, BeyondARunThatIsCutShortGivesOnlyALowerBound) {
  EXPECT_EQ(run_yaml(job_under_way, {"duration=5d"}).lower_bound("finish.on_time"), 0);
  EXPECT_TRUE(std::isnan(
      run_yaml(job_under_way, {"duration=5d", "job.deadline=4d"}).lower_bound("finish.on_time")));
}

TEST(Deadline, AndWorkDoneAreRefusedWhereTheyMakeNoSense) {
  expect_refused(job_under_way,
                 {{"job.work=null", "job.deadline", "has no end"},
                  {"job.work_done=10d", "job.work_done", "nothing to do"},
                  {"job.deadline=2026-12-01", "job.deadline", "not after the run's start"},
                  {"start=null", "job.deadline", "Give `start`"}});
}

}  // namespace
}  // namespace racksim::testing

// How `jobs` is written, changed and refused.
#include "support/mistakes.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* three_jobs = R"(
cluster: {spares: {domains: 2}}
jobs:
  big: {gpus: 128, priority: 1}
  small: {gpus: 64}
  filler: {gpus: fill, borrows: {}}
expect:
  jobs.big.goodput: {min: 90%}
  jobs.filler.goodput: {min: 50%}
)";

TEST(JobsInput, MistakesNameTheKeyAndTheRemedy) {
  expect_refused(
      three_jobs,
      {{"jobs=[{name: big, gpus: 64}]", "jobs", "write each as `NAME: {...}`"},
       {"job.gpus=64", "job.gpus", "as in jobs.big.gpus, or set jobs=null first"},
       {"jobs.bug.priority=2", "jobs.bug.gpus", "missing"},
       {"jobs={a.b: {gpus: 64}}", "jobs", "Rename the job"},
       {"jobs={big: null, small: null}", "jobs", "all of them borrow"},
       {"jobs={big: null, small: null, filler: null}", "jobs", "it has no job"},
       {"jobs.big.priority=1e6", "jobs.big.priority", "1,000"},
       {"jobs.big.platform=clement", "jobs.big.platform", "did you mean 'clemente'"},
       {"jobs.big.recovery.replica.gpus=48", "jobs.big.gpus", "`jobs.big.recovery.replica.gpus`"},
       {"jobs.small.gpus=fill", "jobs.small.gpus", "Give `cluster.buildings`"},
       {"jobs.filler.priority=1", "jobs.filler.priority", "Use at most the 0 of 'small'"},
       {"jobs.filler.borrows.notice=5", "jobs.filler.borrows.notice", "5min"},
       {"jobs.filler.gpus=192", "jobs.filler.gpus", "Use at most 128 or fill, or keep more spares"},
       {"jobs.filler.platform=catalina", "jobs.filler.gpus", "on 'catalina'"},
       {"jobs.more={gpus: fill, borrows: {}}", "jobs.more.gpus", "the other work that borrows"},
       {"cluster.spares.domains=0", "jobs.filler.gpus", "Keep more spares"},
       {"cluster.spares.cold={domains: 2, bring_in: 1h}", "jobs.filler.gpus",
        "the warm spare domains"},
       {"cluster.buildings=[{domains: 4}]", "jobs.small.gpus", "and the other work"},
       {"expect.jobs.bag.goodput.min=1%", "expect.jobs.bag.goodput", "did you mean 'big'"},
       {"expect.jobs.big.cost.total.min=1", "expect.jobs.big.cost.total", "unknown figure"}});
}

TEST(JobsInput, OneJobHasNothingToShare) {
  expect_refused("job: {gpus: 64}",
                 {{"job.priority=1", "job.priority", "Write them under `jobs`"},
                  {"job.borrows={}", "job.borrows", "Write them under `jobs`"},
                  {"jobs.more.gpus=64", "jobs.more.gpus", "or set job=null first"},
                  {"expect.jobs.big.goodput.min=1%", "jobs.big", "only those under `jobs`"}});
  EXPECT_THAT(error_from("job: {gpus: 64}\njobs: {big: {gpus: 64}}"),
              HasSubstr("Keep one of the two"));
}

TEST(JobsInput, AtMostThirtyTwo) {
  std::string yaml = "jobs:\n";
  for (int job = 0; job < 32; ++job)
    yaml += "  j" + std::to_string(job) +
            ": {gpus: 64, rl: {workers: 1, worker_gpus: 8, batch: 5s, weights: 1GB}}\n";
  EXPECT_GT(mean(run_yaml(yaml, {"duration=1h", "replications=1"}), "jobs.j31.goodput"), 0.5);
  expect_refused(yaml, {{"jobs.more.gpus=64", "jobs", "at most 32"}});
}

TEST(JobsInput, ALaterLayerChangesAddsOrRemovesOneJob) {
  const SharedScenario scenario = scenario_from(
      "extends: shared-spares\njobs: {speech: null, vision: {gpus: 64}, new: {gpus: 8}}");
  EXPECT_THAT(scenario->job_names(), ElementsAre("frontier", "ranking", "vision", "filler", "new"));
  EXPECT_EQ(scenario->jobs[2].gpus, 64);
  EXPECT_EQ(scenario->jobs[2].priority, 1);
}

TEST(JobsInput, AWholeJobOrJobsReplacesTheOther) {
  EXPECT_THAT(scenario_from("extends: prometheus-32k\njobs: {only: {gpus: 64}}")->job_names(),
              ElementsAre("only"));
  EXPECT_EQ(scenario_from("extends: shared-spares\njob: {gpus: 64}")->jobs.size(), 1U);
  EXPECT_EQ(scenario_from(three_jobs, {"job={gpus: 64}"})->jobs.size(), 1U);
  EXPECT_EQ(scenario_from(three_jobs, {"jobs=null", "job.gpus=64"})->jobs.size(), 1U);
}

TEST(JobsInput, WhatWasExpectedOfAJobGoesWithIt) {
  const SharedScenario scenario = scenario_from(three_jobs, {"jobs.filler=null"});
  ASSERT_EQ(scenario->expect.size(), 1U);
  EXPECT_EQ(scenario->expect.front().name, "jobs.big.goodput");
  EXPECT_EQ(error_from("extends: shared-spares\njobs: {filler: null}"), "");
}

}  // namespace
}  // namespace racksim::testing

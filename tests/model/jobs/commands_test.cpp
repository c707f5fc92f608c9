// The program on a scenario with several jobs.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

// The owner trains for 75 of the 100 minutes, and the filler, which is evicted at 45, for 50.
constexpr const char* evicting = R"(
duration: 100min
replications: 1
cluster: {spares: {domains: 1}}
faults: {script: [{at: 40min, component: domain, index: 0, repair: 30min}]}
x-job: &job
  gpus: 64
  step: 1min
  checkpoint: {interval: 30min, stall: 0s, persist: 0s}
  recovery: {detect: 2min, restart: 10min}
jobs:
  owner: *job
  filler: {<<: *job, borrows: {notice: 5min}}
)";

class JobCommands : public ::testing::Test {
 protected:
  void SetUp() override { scratch.write("s.yaml", evicting); }

  std::string output_of(const std::string& arguments, int status = 0) const {
    const Outcome outcome = scratch.shell("racksim " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome.err;
    return outcome.out + (status == 2 ? outcome.err : "");
  }

  Scratch scratch;
};

TEST_F(JobCommands, RunReportsEachJobAndTheFleet) {
  EXPECT_THAT(output_of("run s.yaml"), AllOf(HasSubstr("62.5% goodput over 2 jobs"),
                                             ContainsRegex("owner +training +64 +75.00%"),
                                             ContainsRegex("filler +borrows +64 +50.00%")));
  const auto json = nlohmann::json::parse(output_of("run s.yaml --format json"));
  EXPECT_EQ(json["metrics"]["goodput"]["mean"], 0.625);
  EXPECT_EQ(json["jobs"]["owner"]["ledger"]["waiting"]["mean"], 0.03);
  EXPECT_EQ(json["jobs"]["filler"]["causes"]["eviction"]["interruptions"], 1);
  EXPECT_EQ(json["jobs"]["filler"]["derived"]["step_seconds"], 60);
  EXPECT_THAT(output_of("run s.yaml --format csv"), HasSubstr(",jobs.filler.goodput,"));
}

TEST_F(JobCommands, RunNeedsNoFaults) {
  EXPECT_THAT(output_of("run s.yaml --set faults=null --set jobs.filler.borrows=null"),
              HasSubstr("100.0% goodput over 2 jobs"));
}

TEST_F(JobCommands, TheEventLogSaysWhomAnEventIsAbout) {
  output_of("run s.yaml --events log");
  EXPECT_THAT(
      scratch.read("log"),
      AllOf(HasSubstr(R"("jobs":{"owner":{"job_gpus":64,)"),
            HasSubstr(
                R"({"time":2700,"event":"eviction","job":"filler","cause":"eviction","domain":1})"),
            HasSubstr(
                R"({"time":2700,"event":"domain_joined","job":"owner","domain":1,"place":0})")));
}

// Its jobs are not in the order of the alphabet, which decides between equal priorities.
TEST_F(JobCommands, AResultRunsAgainToTheSameBytes) {
  output_of(
      "run shared-spares --replications 3 --set jobs.ranking.priority=3 --set 'jobs.a={gpus: 64, "
      "priority: 3}' -o first.json");
  EXPECT_EQ(output_of("run first.json --format json --jobs 1"), scratch.read("first.json"));
}

TEST_F(JobCommands, SizeCountsNoBorrowedGpusAndDropsNoJobs) {
  EXPECT_THAT(output_of("size s.yaml"), HasSubstr("64 GPUs on 2 clemente domains"));
  EXPECT_THAT(output_of("size s.yaml --gpus 128", 2), HasSubstr("this scenario has `jobs`"));
}

// Without the filler the owner does not wait its 3 minutes.
TEST_F(JobCommands, CompareSetsSideBySideTheJobsThatEitherHas) {
  EXPECT_THAT(output_of("compare s.yaml --vary 'jobs.filler=null,{}'"),
              AllOf(ContainsRegex("Goodput for owner +78.00% +75.00% +-3.000"),
                    ContainsRegex("Goodput for filler +none +50.00%")));
}

TEST_F(JobCommands, ASweepHasTheColumnsOfEachJobAlsoFromItsStore) {
  const std::string sweep = "sweep s.yaml --vary 'jobs.filler=null,{}' --format csv --store points";
  const std::string first = output_of(sweep);
  EXPECT_THAT(first, HasSubstr(",jobs.filler.goodput,"));
  EXPECT_EQ(output_of(sweep), first);
}

// A notice within the owner's 2 minutes of detection costs it nothing.
TEST_F(JobCommands, OptimizeHoldsOneJobToATarget) {
  const std::string search =
      "optimize s.yaml --vary jobs.filler.borrows.notice=1min:4min:1min --maximize "
      "jobs.filler.borrows.notice --require ";
  EXPECT_THAT(output_of(search + "'jobs.owner.goodput>=77.5%'"), HasSubstr("notice=2min"));
  EXPECT_THAT(output_of(search + "'jobs.ownr.goodput>=77.5%'", 2),
              HasSubstr("did you mean 'owner'"));
}

TEST_F(JobCommands, SensitivityMovesTheKeysOfEachJob) {
  EXPECT_THAT(output_of("sensitivity s.yaml --figure jobs.owner.goodput"),
              ContainsRegex(" \\+1.250 +-1.250\n  jobs.filler.borrows.notice"));
}

TEST_F(JobCommands, PrecisionFollowsOneJob) {
  const auto json = nlohmann::json::parse(output_of(
      "run shared-spares --replications 2 --precision jobs.speech.goodput=0.001 --format json"));
  const auto& interval = json["jobs"]["speech"]["metrics"]["goodput"]["ci95"];
  EXPECT_GT(json["replications"], 2);
  EXPECT_LE(interval[1].get<double>() - interval[0].get<double>(), 0.002);
}

TEST_F(JobCommands, CheckHoldsEachJobToItsExpectationAndItsBaseline) {
  output_of("check s.yaml --set expect.jobs.owner.goodput.value=75%");
  output_of("check s.yaml --set expect.jobs.filler.goodput.min=60%", 1);
  output_of("check s.yaml --baseline kept.json --update");
  output_of("check s.yaml --baseline kept.json");
  EXPECT_THAT(
      output_of("check s.yaml --baseline kept.json --set jobs.filler.recovery.restart=5min", 1),
      AllOf(HasSubstr("jobs.filler.goodput"), ::testing::Not(HasSubstr("jobs.owner"))));
}

// A box serves 1,000 ads a second, so 4 boxes drop half of the demand and 8 drop none.
TEST_F(JobCommands, DroppedDemandShowsBesideOtherJobs) {
  scratch.write("mixed.yaml", R"(
duration: 1h
replications: 1
x-ads: &ads
  platform: gh200
  serving: {boxes: 4, scoring: {flops: 495e9}, demand: {peak: 8000}}
jobs: {trainer: {gpus: 64}, feed: *ads, reels: *ads}
)");
  EXPECT_THAT(output_of("run mixed.yaml"), HasSubstr("50% of the demand is dropped. Raise"));
  EXPECT_THAT(output_of("run mixed.yaml --html r.html && cat r.html"),
              HasSubstr("50.00% of the demand is served"));
  const std::string study = " mixed.yaml --vary jobs.feed.serving.boxes=4,8";
  EXPECT_THAT(output_of("compare" + study), ContainsRegex("demand.served.for.feed.is.50"));
  EXPECT_THAT(output_of("sweep" + study), HasSubstr("jobs.feed.serving.served"));
  EXPECT_THAT(
      output_of("sweep" + study +
                " --vary jobs.reels.serving.boxes=4,8 "
                "--vary jobs.trainer.checkpoint.interval=1min,2h --html s.html && cat s.html"),
      ContainsRegex(
          "Where the most demand is served, the highest goodput with spares counted is [^<]*"
          "boxes .feed. = 8[^<]*boxes .reels. = 8[^<]*interval .trainer. = 2h"));
}

}  // namespace
}  // namespace racksim::testing

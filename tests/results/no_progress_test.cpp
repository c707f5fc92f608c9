// A job that can never get on has a normal result that shows it.
#include <gmock/gmock.h>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;

// A restart takes 320 times as long as the job goes without a fault.
TEST(NoProgress, EndlessRestartsAreANormalResult) {
  for (const std::string interval : {"30min", "auto"}) {
    const Result result = run_scenario(small_scenario(
        {"duration=10h", "job.work=1h", "job.checkpoint.interval=" + interval,
         "job.recovery.detect=0s", "faults.classes.a={component: host, mtbf: 1min, repair: 0s}"}));
    EXPECT_EQ(mean(result, "goodput"), 0);
    EXPECT_GT(mean(result, "ledger.restart"), 0.99);
    EXPECT_EQ(mean(result, "elapsed_hours"), 10);
    EXPECT_THAT(result.warnings(), AllOf(Contains(HasSubstr("next to no progress")),
                                         Contains(HasSubstr("`job.work` was not done"))));
  }
}

TEST(NoProgress, HardwareThatNeverComesBackIsANormalResult) {
  const Timeline run({{0, "domain", 0, for_good}});
  EXPECT_EQ(run.ledger(), "detect 2, waiting 98");
  EXPECT_THAT(run.result().warnings(), Contains(HasSubstr("next to no progress")));
}

TEST(NoProgress, AnUploadThatNeverEndsIsANormalResult) {
  const Timeline run({}, {"job.checkpoint.persist=null", "job.checkpoint.size=1000PB",
                          "cluster.storage.bandwidth=1kB/s"});
  EXPECT_EQ(run.ledger(), "productive 60, checkpoint 40");
  EXPECT_THAT(run.result().warnings(), Contains(HasSubstr("longer than the checkpoint interval")));
}

}  // namespace
}  // namespace racksim::testing

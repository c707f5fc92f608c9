// The functions of include/racksim/.
#include <gmock/gmock.h>

#include "racksim/racksim.hpp"
#include "support/examples.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Library, SweepsAsTheCommandDoes) {
  const Scratch scratch;
  const auto points = sweep(scratch.write("crashes.yaml", crashes), {"job.gpus=128,0"});
  ASSERT_EQ(points.size(), 2);
  EXPECT_EQ(points[0].figures.at("goodput").mean, mean(run_yaml(crashes), "goodput"));
  EXPECT_THAT(points[1].error, HasSubstr("job.gpus: found '0'"));
}

TEST(Library, SweepsTheScenariosOwnBlockUnderSettings) {
  const Scratch scratch;
  const std::string path = scratch.write(
      "block.yaml", "duration: 1h\njob: {gpus: 64}\nsweep: {vary: {job.gpus: [64, 128]}}");
  const auto points = sweep(path, {}, {"cluster.spares.domains=5"}, 1);
  ASSERT_EQ(points.size(), 2);
  EXPECT_EQ(points[1].keys, std::vector<std::string>{"job.gpus"});
  EXPECT_EQ(points[1].values, std::vector<std::string>{"128"});
  // Two domains of 64 train, and five are spare.
  EXPECT_EQ(points[1].figures.at("cluster.domains").mean, 7);
}

TEST(Library, ASweepHasTheWarningsAndTheLimitOfTheCommand) {
  const Scratch scratch;
  EXPECT_THAT(sweep(scratch.write("crashes.yaml", crashes), {"replications=1"}).at(0).warnings,
              Contains(HasSubstr("One replication")));
  std::string many_jobs = "jobs:\n";
  for (int job = 0; job < 32; ++job) many_jobs += "  j" + std::to_string(job) + ": {gpus: 64}\n";
  EXPECT_THAT([&] { sweep(scratch.write("many.yaml", many_jobs), {"seed=1:100000:1"}); },
              ThrowsMessage<InputError>(HasSubstr("over the limit of 15,000,000 figures")));
}

}  // namespace
}  // namespace racksim::testing

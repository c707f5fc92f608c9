// Counts and lists of values as people write them: read as they were meant, or refused.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "racksim/racksim.hpp"
#include "study/sweep/grid.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

void expect_advice(const std::string& axis, const std::string& advice) {
  EXPECT_THAT([&] { parse_axis(axis, {}); }, ThrowsMessage<InputError>(HasSubstr(advice))) << axis;
}

TEST(VariedValues, ACommaThatGroupsDigitsIsRefusedWithBothSpellings) {
  expect_advice("job.gpus=16,384", "Write 16384, or for two values '16, 384'");
  expect_advice("job.gpus=8192,16,384", "Write 16384");
  expect_advice("job.gpus=65,536,131,072", "Write 65536,");
  expect_advice("job.gpus=262,144", "Write 262144");
  expect_advice("job.gpus=1,048,576", "Write 1048576");
  expect_advice("job.gpus=37,728", "Write 37728");
  expect_advice("job.gpus=16,384:65536:16384", "Write 16384");
  expect_advice("job.gpus=4096:16,384:4096", "Write 16384");
  expect_advice("replications=1,000", "Write 1000");
  expect_advice("job.rl.workers=1,536", "Write 1536");
  expect_advice("faults.mtbi=23,500 gpu-h", "or for one value '23500 gpu-h'");
}

TEST(VariedValues, AUnitThatIsGivenOnceIsRefusedWithTheSpelling) {
  expect_advice("faults.mtbi=23500,47000,94000 gpu-h", "'23500 gpu-h,47000 gpu-h,94000 gpu-h'");
  expect_advice("job.checkpoint.interval=5min, 10, auto", "Write '5min,10min,auto'");
  expect_advice("job.checkpoint.stall=0,1.5s", "Write '0s,1.5s'");
  expect_advice("cluster.storage.bandwidth=1,2TB/s", "Write '1TB/s,2TB/s'");
  // These would be valid, and mean something else.
  expect_advice("cluster.spares.domains=1,2,4%", "Write '1%,2%,4%'");
  expect_advice("job.model.parameters=70,405B", "Write '70B,405B'");
  expect_advice("job.gpus=10,20,40k", "Write '10k,20k,40k'");
}

TEST(VariedValues, HonestListsAreTakenAsTheyAre) {
  for (const std::string list :
       {"128,256,512", "512,256,128", "64,128", "64,512", "8,128", "72,144,288,576", "128,192,512",
        "4,8,16,384", "100,200,300", "10,100,1000", "0,100", "512,1024,2048", "512,1k,2k", "500,1k",
        "96k,140k,1M", "fill,512", "\"16,384\",\"32,768\""}) {
    EXPECT_EQ(join(parse_axis("job.gpus=" + list, {}).values, ","), list);
  }
  for (const std::string list : {"10,200", "5,100", "0,2%", "4,8,2%", "0.01,0.02,5%", "5%,4",
                                 "1h30min,2h", "1min,null", "0,0.5,1", "1e3,2e3"}) {
    EXPECT_EQ(join(parse_axis("key=" + list, {}).values, ","), list);
  }
  EXPECT_EQ(join(parse_axis("job.gpus=16, 384", {}).values, ";"), "16;384");
}

TEST(VariedValues, ThousandsThatCouldBe1024sAreRefusedInAListAndExactInARange) {
  expect_advice("job.gpus=24k,32k", "32k is written for both 32000 and 32768");
  EXPECT_EQ(join(parse_axis("job.gpus=120k:136k:8k", {}).values, ","), "120k,128000,136k");
}

TEST(VariedValues, EachCommandTheSweepBlockAndTheLibraryRefuseAlike) {
  const Scratch scratch;
  const std::string plain = scratch.write("a.yaml", "duration: 1h\njob: {gpus: 64}\n");
  for (const std::string command :
       {"sweep", "compare", "sensitivity", "optimize --maximize goodput"}) {
    const Outcome outcome = scratch.shell("racksim " + command + " a.yaml --vary job.gpus=16,384");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("--vary: job.gpus: found '16,384'"));
  }
  EXPECT_THAT([&] { sweep(plain, {"job.step=1,2s"}); },
              ThrowsMessage<InputError>(HasSubstr("Write '1s,2s'")));
  for (const auto& [axis, advice] : {std::pair("job.gpus: 16,384", "Write 16384"),
                                     {"job.gpus: [16,384]", "Write 16384"},
                                     {"job.step: [1, 2s]", "Write '1s,2s'"}}) {
    const std::string block =
        scratch.write("b.yaml", std::string("extends: a.yaml\nsweep:\n  vary:\n    ") + axis);
    const Outcome outcome = scratch.racksim({"sweep", "b.yaml"});
    EXPECT_EQ(outcome.status, 2) << axis;
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("b.yaml:4: job."), HasSubstr(advice)));
    EXPECT_THAT([&] { sweep(block, {}); }, ThrowsMessage<InputError>(HasSubstr(advice)));
  }
}

TEST(Counts, EndInThousandsInFlagsAndKeys) {
  const Scratch scratch;
  EXPECT_EQ(scratch.succeed("racksim size --gpus 140k --set cluster.spares.domains=1k"),
            scratch.succeed("racksim size --gpus 140000 --set cluster.spares.domains=1000"));
  scratch.write("a.yaml", "duration: 1h\nreplications: 1\njob: {gpus: 64}\n");
  EXPECT_EQ(scratch.succeed("racksim run a.yaml --format json --seed 2M --set job.gpus=1.6k"),
            scratch.succeed("racksim run a.yaml --format json --seed 2000000 --set job.gpus=1600"));
  EXPECT_EQ(scratch.racksim({"run", "a.yaml", "--max-events", "10M"}).status, 0);
}

}  // namespace
}  // namespace racksim::testing

// What is over a stated limit is refused within 1 GB, and what is large but allowed comes out
// right.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/program.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* small_job = "job: {gpus: 128}\n";

// The pattern for each number from 0, which it may use as {0}.
std::string repeated(int count, const std::string& pattern) {
  std::string text;
  for (int index = 0; index < count; ++index) text += fmt::format(fmt::runtime(pattern), index);
  return text;
}

class WithinAGigabyte : public ::testing::Test {
 protected:
  void expect_refusal(const std::string& yaml, const std::string& message,
                      const std::string& command = "run a.yaml") const {
    scratch.write("a.yaml", yaml);
    const Outcome outcome = scratch.shell("ulimit -v 1000000; racksim " + command);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }

  Scratch scratch;
  const std::string many_jobs = "jobs:\n" + repeated(32, "  j{0}: {{gpus: 64}}\n");
};

TEST_F(WithinAGigabyte, AFileThatIsTooLargeIsRefused) {
  expect_refusal("", "over the limit of 64 MiB", "run /dev/zero");
  expect_refusal("", "over the limit of 256 MiB", "fit /dev/zero --hosts 4 --gpus-per-host 8");
}

TEST_F(WithinAGigabyte, TooManyValuesAreRefused) {
  const std::string message = "the document has over 1,500,000 keys and values";
  expect_refusal("seed:\n" + repeated(1'500'000, "- 1\n"), message);
  // The YAML parser would hold all of these before it gave the first.
  expect_refusal("{seed: [" + repeated(1000, repeated(8000, "1,")) + "1]}", message);
  expect_refusal("seed: " + std::string(8'000'000, '['), message);
  expect_refusal(repeated(2001, "x-{0}: 1\n"), "this map has over 2,000 keys");
  expect_refusal("x-a: &a [" + repeated(1000, "1,") + "]\nx-b: [" + repeated(300, "*a ,") + "]",
                 "the aliases expand to over 300,000 values");
}

TEST_F(WithinAGigabyte, DeepNestingIsRefused) {
  const auto nested = [](int depth) {
    return small_job + ("x-a: " + std::string(depth, '[') + std::string(depth, ']'));
  };
  EXPECT_EQ(error_from(nested(31)), "");
  expect_refusal(nested(32), "values nest over 32 deep");
  expect_refusal(nested(100'000), "values nest over 32 deep");
  for (int file = 0; file <= 100; ++file)
    scratch.write(fmt::format("{}.yaml", file), fmt::format("extends: {}.yaml", file + 1));
  expect_refusal("extends: 0.yaml", "over 100 files are extended");
}

TEST_F(WithinAGigabyte, TooManyGpusAreRefused) {
  expect_refusal("job: {gpus: 16000001}", "from 1 to 16,000,000");
  expect_refusal("job: {gpus: fill}\ncluster: {buildings: [{name: a, count: 1000, domains: 288}]}",
                 "with 20,736,000 GPUs; at most 1,000 with 16,000,000 are accepted");
  expect_refusal("job: {gpus: 16000000}\ncluster: {spares: {domains: 50%}}",
                 "needs over 1,000 buildings");
  // Any three of these four are within the limit.
  expect_refusal(R"(
jobs:
  train: {gpus: 4000000}
  learn: {gpus: 4000000, rl: {workers: 500000, worker_gpus: 8, batch: 1h, rollout: 1min}}
  serve: {platform: gh200, serving: {boxes: 4000001, scoring: {flops: 1k}, demand: {peak: 1M}}}
)",
                 "jobs.serve.serving.boxes: all jobs, workers and boxes together have 16,000,001 "
                 "GPUs, over the limit of 16,000,000");
  expect_refusal("jobs:\n" + repeated(32, "  j{0}: {{gpus: 16000000}}\n"), "have 512,000,000 GPUs");
  expect_refusal(many_jobs + "  last: {gpus: 64}", "found 33 entries; at most 32 are accepted");
}

TEST_F(WithinAGigabyte, TooManyEventsAreRefused) {
  expect_refusal(
      "job: {gpus: 1000000}\nduration: 10y\n"
      "faults: {classes: {a: {component: gpu, mtbf: 1h, repair: 0s}}}",
      "over the limit of 1e+09");
  expect_refusal(small_job + std::string("duration: 101y"), "from 1us to 100y");
}

// In a thousandth of their MTBF, 1,000,000 GPUs at a constant rate fail 1,000 times, so 10,000
// replications are 1e7 events. With a shape of 0.2, 1 - exp(-0.12^0.2) = 48% of new ones fail, and
// with a shape of 50 all do that are twice as old as their MTBF: each is over 1e9.
TEST_F(WithinAGigabyte, SoAreThoseOfPartsThatFailEarlyOrAreWornOut) {
  const auto with_lifetime = [](const std::string& lifetime) {
    return "job: {gpus: 1000000}\nduration: 1d\nreplications: 10000\nfaults: {classes: {a: "
           "{component: gpu, mtbf: 1000d, repair: 0s, lifetime: {distribution: " +
           lifetime + "}}}}";
  };
  EXPECT_EQ(error_from(with_lifetime("weibull, shape: 1")), "");
  EXPECT_EQ(error_from(with_lifetime("weibull, shape: 50")), "");
  for (const std::string lifetime : {"weibull, shape: 0.2, age: 0s", "lognormal, sigma: 4, age: 0s",
                                     "weibull, shape: 50, age: 2000d"})
    expect_refusal(with_lifetime(lifetime), "Check this rate and its `lifetime`");
}

TEST_F(WithinAGigabyte, TooManyReplicationsAreRefused) {
  expect_refusal(small_job + std::string("replications: 1000001"), "from 1 to 1,000,000");
  expect_refusal(many_jobs + "replications: 1000000\nduration: 1h",
                 "their results would take over the limit of 2 GiB");
  const std::string script =
      repeated(1000, "  - {{at: 1h, component: host, index: 0, repair: 1h, cause: c{0}}}\n");
  expect_refusal(small_job + ("replications: 100000\nfaults:\n script:\n" + script),
                 "replications: with 1 job and 1,000 causes");
}

TEST_F(WithinAGigabyte, TooManyPointsAreRefused) {
  expect_refusal(small_job, "at most 100,000 points", "sweep a.yaml --vary seed=1:1000000000:1");
  const std::string grid = " a.yaml --vary seed=1:1000:1 --vary replications=1:";
  expect_refusal(small_job, "at most 100,000 are accepted", "sweep" + grid + "101:1");
  expect_refusal(many_jobs, "over the limit of 15,000,000 figures", "sweep" + grid + "100:1");
  expect_refusal(many_jobs, "over the limit of 15,000,000 figures",
                 "optimize --maximize goodput" + grid + "100:1");
  scratch.write("a.yaml", small_job);
  scratch.succeed("racksim sweep --shard 0/100000" + grid + "100:1");
}

// By the MTBF alone it would be some 100 times too low.
TEST(EventEstimate, OfAgeingPartsIsWithinAFactorOfTwo) {
  for (const std::string lifetime : {"weibull, shape: 0.2, age: 0s", "lognormal, sigma: 3, age: 0s",
                                     "weibull, shape: 5, age: 300d"}) {
    const Result result = run_yaml(
        "job: {gpus: 1024}\nduration: 1d\nreplications: 2\nfaults: {classes: {a: "
        "{component: gpu, mtbf: 100d, repair: 0s, lifetime: {distribution: " +
        lifetime + "}}}}");
    const double ratio = expected_events(*result.plan) / result.causes().front().faults;
    EXPECT_GT(ratio, 0.5) << lifetime;
    EXPECT_LT(ratio, 2) << lifetime;
  }
}

// 2^20 GPUs for 87,600 hours are 3.3e20 GPU-microseconds, which is past 64 bits.
TEST(TenYearsOfAMillionGpus, OverflowNothing) {
  const Result result = run_yaml(R"(
duration: 3650d
replications: 1
platforms: {priced: {based_on: clemente, price: 3}}
cluster: {platform: priced, spares: {domains: 0}}
power: {}
faults:
  classes: {rare: {component: host, mtbf: 200000y, repair: 1h}}
  script: [{at: 3649d, component: domain, index: 16383, repair: 1h}]
job:
  gpus: 1048576
  model: {parameters: 2T, tokens_per_step: 1B, gpus: 2048}
  checkpoint: {interval: 1d}
)");
  constexpr double hours = 87'600;
  constexpr std::int64_t gpus = 1 << 20;
  const Tally& tally = result.tallies.front();
  EXPECT_TRUE(tally.work.ledger.total() == GpuTime{gpus} * 87'600 * 3'600'000'000);
  // Each domain has 72 GPUs for the 64 that train.
  EXPECT_DOUBLE_EQ(mean(result, "cost.total"), 3 * hours * gpus * 72 / 64);
  // Some 14 faults, each of which costs at most a day and a little.
  const double interruptions = mean(result, "interruptions");
  EXPECT_GT(interruptions, 1);
  EXPECT_GT(mean(result, "goodput"), 0.98);
  EXPECT_LT(mean(result, "goodput"), 1);
  EXPECT_DOUBLE_EQ(mean(result, "mtbi_gpu_hours"), gpus * hours / interruptions);
  const double watts = mean(result, "power.mean_watts");
  EXPECT_GT(watts, 500.0 * gpus);
  EXPECT_LT(watts, 3000.0 * gpus);
  EXPECT_NEAR(mean(result, "energy.total") / (watts * hours / 1e6), 1, 1e-9);
  EXPECT_GT(mean(result, "tokens_per_second"), 0);
  for (const std::string& name : result.figure_names()) {
    EXPECT_FALSE(std::isinf(mean(result, name)) || mean(result, name) < 0) << name;
  }
}

TEST(ScriptedFaults, AfterTheEndAreWarnedOf) {
  const std::string yaml = small_job + std::string(R"(
replications: 1
faults:
  script:
    - {at: 1h, component: host, index: 0, repair: 1min}
    - {at: 3h, component: host, index: 0, repair: 1min}
    - {at: 2h, component: host, index: 0, repair: 1min}
)");
  const Result cut_short = run_yaml(yaml, {"duration=2h"});
  EXPECT_EQ(cut_short.causes().front().faults, 1);
  EXPECT_THAT(cut_short.warnings(), Contains("`faults.script.1` and `faults.script.2` have no "
                                             "effect, as the run ends first. Raise `duration`."));
  EXPECT_THAT(run_yaml(yaml, {"duration=181min"}).warnings(), Not(Contains(HasSubstr("script"))));
}

}  // namespace
}  // namespace racksim::testing

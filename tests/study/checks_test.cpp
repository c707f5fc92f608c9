// A result against its expectations, and against a baseline.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "results/expectations.hpp"
#include "study/baseline.hpp"
#include "support/examples.hpp"

namespace racksim::testing {
namespace {

TEST(Expectations, HoldAFigureToItsBoundsAndTolerance) {
  EXPECT_TRUE(meets({.min = 1, .max = 2}, 2));
  EXPECT_FALSE(meets({.min = 1}, 0.999));
  EXPECT_FALSE(meets({.max = 2}, 2.001));
  EXPECT_TRUE(meets({.value = 0.3}, 0.1 + 0.2));
  EXPECT_FALSE(meets({.value = 0.3}, 0.3 + 1e-12));
  EXPECT_TRUE(meets({.value = 200, .rel = 0.01}, 198));
  EXPECT_FALSE(meets({.value = 200, .abs = 0.01}, 198));
  EXPECT_FALSE(meets({.min = 0}, std::nan("")));
}

bool moved(const BaselineEntry& before, const BaselineEntry& after) {
  const auto shifts = shifts_between(before, after, 1);
  return std::any_of(shifts.begin(), shifts.end(),
                     [](const Shift& shift) { return !shift.passed(); });
}

// With a fleet that is rarely short, so that some figures are mostly 0 and far from normal.
TEST(Baseline, ChanceFailsUnderOneCheckInAThousand) {
  const std::string yaml = R"(
duration: 30d
replications: 20
cluster: {spares: {domains: 1}}
faults: {preset: muse-wonder, mtbi: 5000 gpu-h}
job: {gpus: 512, recovery: {replica: {gpus: 128}}}
)";
  std::vector<BaselineEntry> entries;
  for (int seed = 1; seed <= 200; ++seed)
    entries.push_back(baseline_entry(run_yaml(yaml, {"seed=" + std::to_string(seed)})));
  int alarms = 0;
  int checks = 0;
  for (std::size_t one = 0; one < entries.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other, ++checks)
      alarms += moved(entries[one], entries[other]) ? 1 : 0;
  }
  EXPECT_EQ(checks, 19900);
  EXPECT_LT(alarms, checks / 1000);
}

TEST(Baseline, ATenthOfTheMtbiIsCaught) {
  const auto entry = [](const std::vector<Setting>& settings) {
    return baseline_entry(run_scenario(load_scenario("prometheus-32k", settings)));
  };
  const BaselineEntry before = entry({});
  EXPECT_FALSE(moved(before, entry({{"seed=2"}})));
  std::vector<std::string> names;
  for (const Shift& shift :
       shifts_between(before, entry({{"seed=2"}, {"faults.mtbi=42300 gpu-h"}}), 1)) {
    if (!shift.passed()) names.push_back(shift.figure);
  }
  EXPECT_THAT(names, ::testing::IsSupersetOf({"goodput", "mtbi_gpu_hours", "mtbf_gpu_hours"}));
}

TEST(Baseline, AFigureThatIsGoneFailsAndANewOneDoesNot) {
  const BaselineEntry plain = baseline_entry(run_yaml(one_fault));
  const BaselineEntry priced = baseline_entry(run_yaml(one_fault, {"platforms.clemente.price=2"}));
  EXPECT_TRUE(moved(priced, plain));
  EXPECT_FALSE(moved(plain, priced));
  const auto of_job = [](const std::string& name) {
    return baseline_entry(run_yaml("{duration: 1d, jobs: {" + name + ": {gpus: 64}}}"));
  };
  EXPECT_TRUE(moved(of_job("old"), of_job("new")));
}

}  // namespace
}  // namespace racksim::testing

// Each preset gives the MTBF that it states.
#include <gmock/gmock.h>

#include "support/examples.hpp"

namespace racksim::testing {
namespace {

using ::testing::IsEmpty;

// 2% is then over four standard deviations.
void expect_mtbf(const Result& result, double gpu_hours) {
  double strikes = 0;
  for (const CauseResult& cause : result.causes()) strikes += cause.strikes * result.replications();
  EXPECT_GT(strikes, 40'000);
  EXPECT_NEAR(mean(result, "mtbf_gpu_hours"), gpu_hours, 0.02 * gpu_hours);
}

TEST(Presets, BringUp) {
  expect_mtbf(prometheus({"faults.preset=bring-up", "duration=2d", "replications=8"}), 192);
}

TEST(Presets, OneYearOn) {
  expect_mtbf(prometheus({"faults.preset=one-year-on", "replications=16"}), 19'200);
}

TEST(Presets, MuseWonder) {
  const Result result = prometheus({"replications=40"});
  expect_mtbf(result, 47'000);
  EXPECT_NEAR(mean(result, "mtbi_gpu_hours"), 47'000, 0.04 * 47'000);
  EXPECT_GT(mean(result, "goodput"), 0.85);
  EXPECT_THAT(result.warnings(), IsEmpty());
}

TEST(Presets, FirmwareFixes) {
  const Result result = prometheus({"faults.preset=firmware-fixes"});
  expect_mtbf(result, 54'000);
  EXPECT_NEAR(mean(result, "mtbi_gpu_hours"), 54'000, 0.04 * 54'000);
}

TEST(Presets, Target) {
  expect_mtbf(prometheus({"faults.preset=target", "replications=80"}), 96'000);
}

TEST(Presets, Llama3) {
  expect_mtbf(run_scenario(built_in("llama3-16k", {"replications=120"})), 16'384 * 54 * 24 / 419.0);
}

TEST(Presets, TakeAnotherMtbi) {
  expect_mtbf(prometheus({"faults.mtbi=30000 gpu-h", "replications=24"}), 30'000);
}

TEST(Presets, KeepTheirRatesWhenSparesOrTheJobChange) {
  const auto rates = [](const Settings& settings) {
    const Plan plan(built_in("prometheus-32k", settings));
    std::vector<double> per_hour;
    per_hour.reserve(plan.faults.classes.size());
    for (const ResolvedClass& resolved : plan.faults.classes) {
      per_hour.push_back(resolved.rates[PlatformId{0}].per_hour);
    }
    return per_hour;
  };
  EXPECT_EQ(rates({}).size(), 12U);
  EXPECT_EQ(rates({"cluster.spares={gpus_per_domain: 0, domains: 10%}", "job.gpus=4096"}),
            rates({}));
}

}  // namespace
}  // namespace racksim::testing

// What a model computes on each platform, and the names that platforms go by.
#include <gmock/gmock.h>

#include <tuple>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

// A step is 6 x 1e9 x 64e6 = 3.84e17 operations, or 6e15 for each GPU.
constexpr const char* small_model =
    "job: {gpus: 64, model: {parameters: 1B, tokens_per_step: 64M}}";

TrainingRules rules_of(const std::string& yaml, const Settings& settings) {
  return Plan(scenario_from(yaml, settings)).sole_job()->training;
}

double petaflops_reached(const std::string& platform, const std::string& precision,
                         const Settings& settings = {}) {
  return 6 / rules_of(small_model, settings + Settings{"cluster.platform=" + platform,
                                                       "job.model.precision=" + precision})
                 .exchange->compute_seconds;
}

TEST(Peaks, AGivenMfuIsAShareOfTheGpusOwn) {
  const std::vector<std::tuple<std::string, std::string, double>> rows = {
      {"catalina", "bf16", 2.5}, {"catalina", "fp4", 10},     {"clemente", "fp8", 5},
      {"clemente", "fp4", 15},   {"san-miguel", "fp8", 17.5}, {"san-miguel", "fp4", 35},
      {"san-miguel", "bf16", 4}, {"h100", "bf16", 0.99},      {"gh200", "fp8", 1.98}};
  for (const auto& [platform, precision, peak] : rows) {
    EXPECT_NEAR(petaflops_reached(platform, precision, {"job.model.mfu=50%"}), peak / 2, 1e-9)
        << platform << " " << precision;
  }
}

// Catalina reaches 40% of 5 PFLOPS.
TEST(Peaks, TheDefaultMfuKeepsTheReportedSpeeds) {
  for (const auto& [platform, speed] :
       {std::pair("catalina", 1.0), {"clemente", 1.075}, {"san-miguel", 1.56}, {"h100", 0.4}})
    EXPECT_NEAR(petaflops_reached(platform, "fp8"), 2 * speed, 1e-9) << platform;
}

// At one `mfu`, San Miguel's 17.5 PFLOPS are 3.5 times Catalina's 5.
TEST(Peaks, SplitTheBatchOverMixedPlatformsUnderAGivenMfu) {
  const TrainingRules rules = rules_of(
      small_model,
      {"job.gpus=fill", "job.balance=speed", "job.model={mfu: 30%, precision: fp8}",
       "cluster.spares.domains=0",
       "cluster.buildings=[{domains: 1, platform: GB200}, {domains: 1, platform: Rubin}]"});
  EXPECT_EQ(rules.place_weights[PlaceId{0}], 28);  // 128 / 4.5
  EXPECT_NEAR(rules.exchange->compute_seconds, 6 / (0.3 * (5 + 17.5)), 1e-9);
}

TEST(Peaks, FollowTheSpeedOfAPlatformThatStatesNone) {
  const Settings own{"job.model.mfu=50%",
                     "platforms.own={gpus_per_host: 4, hosts_per_domain: 16, speed: 2}",
                     "platforms.twice={based_on: clemente, speed: 2.15}",
                     "platforms.stated={based_on: h100, peak: {fp4: 3PFLOPS}}"};
  EXPECT_NEAR(petaflops_reached("own", "fp4", own), 2 * 10 / 2.0, 1e-9);
  EXPECT_NEAR(petaflops_reached("twice", "fp4", own), 2 * 15 / 2.0, 1e-9);
  EXPECT_NEAR(petaflops_reached("stated", "fp4", own), 3 / 2.0, 1e-9);
}

TEST(Peaks, RefuseAPrecisionThatTheJobsPlatformLacks) {
  EXPECT_THAT(error_from(small_model, {"cluster.platform=h100", "job.model.precision=fp4"}),
              AllOf(HasSubstr("job.model.precision"), HasSubstr("'h100', which has no fp4")));
  EXPECT_EQ(
      error_from(small_model, {"job.model.precision=fp4", "platforms.h100.speed=2",
                               "cluster.buildings=[{domains: 99, platform: h100}, {domains: 2}]"}),
      "");
}

TEST(Peaks, RefuseASpeedThatTheyCannotGive) {
  EXPECT_THAT(error_from(small_model, {"platforms.clemente.peak.bf16=1PFLOPS"}),
              HasSubstr("over this peak. Give a lower `speed`, or `job.model.mfu`"));
}

TEST(SanMiguel, HasTwiceClementesScaleOut) {
  EXPECT_EQ(
      scenario_from(small_model, {"cluster.platform=san-miguel"})->platform("san-miguel").scale_out,
      1.6e12 / 8);
}

TEST(GpuNames, StandForTheirPlatformsWhereverOneIsNamed) {
  const SharedScenario scenario = scenario_from(R"(
platforms: {GB300: {price: 3}, mine: {based_on: gb200}}
cluster: {platform: GB300, buildings: [{domains: 4, platform: Vera Rubin NVL72}]}
job: {gpus: 64, platform: VR200, reference_platform: GB200}
)");
  EXPECT_EQ(scenario->cluster.platform, "clemente");
  EXPECT_EQ(scenario->platform("clemente").price, 3);
  EXPECT_EQ(scenario->platform("mine").gpus_per_host, 2);
  EXPECT_EQ(scenario->cluster.buildings[0].platform, "san-miguel");
  EXPECT_EQ(scenario->jobs[0].platform, "san-miguel");
  EXPECT_EQ(scenario->jobs[0].reference_platform, "catalina");
}

TEST(GpuNames, GiveWayToAPlatformOfTheUsersOwn) {
  const SharedScenario scenario = scenario_from(
      small_model,
      {"platforms.gb300={gpus_per_host: 8, hosts_per_domain: 8}", "cluster.platform=GB300"});
  EXPECT_EQ(scenario->platform(scenario->cluster.platform).gpus_per_domain(), 64);
}

// Its 15 TB of state need 53 GPUs of 288 GB, which one slice has. At 3T it takes three.
TEST(CopyOfAModel, TakesTheFewestSlicesThatHoldIt) {
  const std::string large =
      "job: {gpus: 1536, model: {parameters: 1T, tokens_per_step: 1M, precision: fp8}}";
  EXPECT_EQ(rules_of(large, {}).exchange->copy_gpus, 64);
  EXPECT_EQ(rules_of(large, {"job.model.parameters=3T"}).exchange->copy_gpus, 192);
  EXPECT_THAT(error_from(large, {"job.recovery.replica.gpus=32"}), HasSubstr("at least 53 GPUs"));
}

// The one replica has a domain of each platform.
TEST(Recovery, DoesNotChangeHowABatchIsSplitBySpeed) {
  const Settings mixed{"job.gpus=fill", "job.balance=speed", "cluster.spares.domains=0",
                       "cluster.buildings=[{domains: 1}, {domains: 1, platform: catalina}]"};
  for (const std::string replica : {"null", "{gpus: 128}"}) {
    EXPECT_NEAR(
        rules_of("job: {step: 1s}", mixed + Settings{"job.recovery.replica=" + replica}).speed,
        (1.075 + 1) / 2, 1e-12);
  }
}

TEST(Recovery, ChangesNeitherTheStepNorTheSpeed) {
  for (const std::string copy : {"job.model.gpus=2048", "job.model.gpus=null"}) {
    const TrainingRules usual = rules_of("extends: distance", {copy});
    for (const std::string replica : {"null", "{gpus: 4096}"}) {
      const TrainingRules other =
          rules_of("extends: distance", {copy, "job.recovery.replica=" + replica});
      EXPECT_EQ(other.step, usual.step) << copy << " " << replica;
      EXPECT_EQ(other.speed, usual.speed) << copy << " " << replica;
    }
  }
}

}  // namespace
}  // namespace racksim::testing

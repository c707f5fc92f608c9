// `uncertain` as input: what it accepts, what later layers do to it, and how it is drawn.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/regression.hpp"
#include "base/statistics.hpp"
#include "scenario/assumptions.hpp"
#include "scenario/builtins.hpp"
#include "scenario/input_draws.hpp"
#include "scenario/yaml/json.hpp"
#include "scenario/yaml/yaml_writer.hpp"
#include "support/mistakes.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

const std::string unsure_job = R"(
job: {gpus: 1024, recovery: {detect: 1min, restart: {1024: 1min, 4096: 2min}}}
faults: {classes: {crash: {component: host, mtbf: 100h, repair: {distribution: lognormal, mean: 2h, sigma: 1}}}}
uncertain:
  job.recovery.detect: {low: 10s, high: 1000s}
)";

std::vector<std::string> ranges_of(const std::string& yaml,
                                   const std::vector<std::string>& settings = {}) {
  const SharedScenario scenario = scenario_from(yaml, settings);
  std::vector<std::string> keys;
  for (const UncertainInput& input : scenario->uncertain) keys.push_back(input.name);
  return keys;
}

Column drawn_amounts(const std::vector<std::string>& settings, std::size_t input, int count = 200) {
  Column amounts;
  for (const InputDraw& draw : draw_inputs(*scenario_from(unsure_job, settings), count))
    amounts.push_back(draw.at(input).amount);
  return amounts;
}

TEST(Ranges, AreRefusedWhereTheyMakeNoSense) {
  const std::string key = "uncertain.job.checkpoint.stall";
  expect_refused(
      unsure_job,
      {{key + "={low: 9s, high: 1s}", key, "low is above high"},
       {key + "={low: 0s, high: 1s}", key, "add `distribution: uniform`"},
       {key + "={low: 1s}", key, "both `low` and `high`"},
       {key + "={low: 1s, high: 2GB}", key, "expected a duration"},
       {key + "={low: 1s, high: 2x}", key, "different kinds"},
       {key + "={low: 1s, high: 2s, values: [1s]}", key, "alternative"},
       {"uncertain.job.checkpoint.stal={low: 1s, high: 2s}", "stal", "did you mean 'stall'"},
       {"uncertain.cluster.platform={low: 1, high: 2}", "cluster.platform", "no quantity"},
       {"uncertain.job.checkpoint={low: 1, high: 2}", "job.checkpoint", "no quantity"},
       {"uncertain.job.recovery.detec=null", "detec", "null removes nothing"},
       {"uncertain.seed={low: 1, high: 2}", "seed", "no input of the model"},
       {"uncertain.job.recovery.replica.stall={low: 1s, high: 2s}", "stall",
        "has no `job.recovery.replica`"},
       {"uncertain.faults.classes.crush.mtbf={low: 1h, high: 2h}", "crush", "did you mean 'crash'"},
       {"uncertain.faults.classes.crash.repair={low: 1h, high: 2h}", "repair",
        "holds a distribution"},
       {"uncertain.job.recovery.overhead={low: 1x, high: 2x}", "overhead",
        "stated value above 0"}});
}

TEST(Ranges, GoWithTheValueThatTheyWereGivenFor) {
  EXPECT_THAT(ranges_of(unsure_job, {"job.recovery.restart=5min"}),
              ElementsAre("job.recovery.detect"));
  for (const char* setting :
       {"job.recovery.detect=1min", "job.recovery={detect: 2min}", "job.recovery=null",
        "uncertain.job.recovery.detect=null", "uncertain=null"})
    EXPECT_THAT(ranges_of(unsure_job, {setting}), IsEmpty()) << setting;
  EXPECT_THAT(ranges_of("{extends: prometheus-32k, job: {recovery: {detect: 5s, replica: null}}}"),
              AllOf(Contains("job.recovery.restart"), Not(Contains("job.recovery.detect")),
                    Not(Contains("job.recovery.replica.fails"))));
  EXPECT_THAT(
      ranges_of("{uncertain: {job.recovery.detect: {low: 1s, high: 9s}}, extends: prometheus-32k, "
                "job: {recovery: {detect: 5s}}}"),
      Contains("job.recovery.detect"));
}

TEST(Ranges, ComeWithAPresetForTheValuesThatAreItsOwn) {
  const std::string plain = "job: {gpus: 4096}\n";
  EXPECT_THAT(ranges_of(plain + "faults: {preset: muse-wonder}"), Contains("faults.mtbi"));
  EXPECT_THAT(
      ranges_of(plain + "faults: {preset: muse-wonder, mtbi: 9000 gpu-h, classes: {hbm: null}}"),
      ElementsAre("faults.classes.gpu.repair.mean"));
  EXPECT_THAT(ranges_of(plain, {"uncertain=null", "job.recovery.preset=elastic"}), IsEmpty());
  EXPECT_THAT(ranges_of(plain + "faults: {preset: muse-wonder}\nuncertain: null"), IsEmpty());
  EXPECT_THAT(ranges_of(plain + "faults: {preset: muse-wonder}", {"faults.preset=none"}),
              IsEmpty());
  EXPECT_EQ(scenario_from("extends: prometheus-32k", {"faults.preset=target"})
                ->document.find("uncertain")
                ->find("faults.mtbi")
                ->find("high")
                ->text,
            "1.9x");
  EXPECT_THAT(ranges_of("jobs: {a: {gpus: 4096, recovery: {preset: warm-standby, detect: 1s}}}"),
              ElementsAre("jobs.a.recovery.restart"));
}

TEST(Ranges, AreKeptAsTheyAreInASavedScenario) {
  const SharedScenario first =
      scenario_from("extends: prometheus-32k", {"uncertain.faults.mtbi=null"});
  EXPECT_EQ(to_json(scenario_from(to_json(first->document).dump())->document),
            to_json(first->document));
}

TEST(Ranges, EachBuiltInScenarioHasSomeWithTheirSources) {
  for (const std::string& name : builtin::names(builtin::scenarios)) {
    const SharedScenario scenario = load_scenario(name);
    EXPECT_THAT(scenario->uncertain, Not(IsEmpty())) << name;
    for (const Assumption& each : assumptions_of(*scenario).values) {
      if (each.key.starts_with("uncertain.")) {
        EXPECT_THAT(each.source, HasSubstr(" (built-in")) << name << ": " << each.key;
      }
    }
  }
}

TEST(Draws, FallOneIntoEachSliceOfTheRange) {
  Column logs = drawn_amounts({}, 0);
  std::ranges::sort(logs);
  EXPECT_LT(logs[9], 10);
  EXPECT_GT(logs[10], 10);
  EXPECT_LT(logs[189], 1000);
  EXPECT_GT(logs[190], 1000);
  Column even = drawn_amounts(
      {"uncertain.job.recovery.detect={low: 0s, high: 200s, distribution: uniform}"}, 0);
  std::ranges::sort(even);
  for (int slice = 0; slice < 200; ++slice) EXPECT_EQ(std::floor(even[slice]), slice);
  EXPECT_THAT(drawn_amounts({"uncertain.job.gpus={low: 1, high: 3, distribution: uniform}"}, 1, 3),
              ::testing::UnorderedElementsAre(1, 2, 3));
  EXPECT_THAT(drawn_amounts({"uncertain.job.recovery.detect={values: [1min, 2h]}"}, 0, 2),
              ::testing::UnorderedElementsAre(60, 7200));
}

TEST(Draws, GoByTheSeedAndTheKeyOrItsGroup) {
  const std::string other = "uncertain.job.step={low: 10s, high: 1000s";
  const Column alone = drawn_amounts({}, 0);
  EXPECT_EQ(drawn_amounts({"uncertain=null", other + "}",
                           "uncertain.job.recovery.detect={low: 10s, high: 1000s}"},
                          1),
            alone);
  EXPECT_NE(drawn_amounts({"seed=2"}, 0), alone);
  const Column apart = drawn_amounts({other + "}"}, 1);
  EXPECT_LT(std::abs(least_squares({normal_scores(alone)}, normal_scores(apart))[0]), 0.25);
  const std::vector<std::string> grouped{other + ", group: g}",
                                         "uncertain.job.recovery.detect.group=g"};
  EXPECT_EQ(drawn_amounts(grouped, 0), drawn_amounts(grouped, 1));
}

TEST(Draws, OfAFactorScaleEachTimeOfATableOrADistribution) {
  const SharedScenario stated =
      scenario_from(unsure_job, {"uncertain=null", "uncertain.job.recovery.restart={values: [3x]}",
                                 "uncertain.faults.classes.crash.repair={values: [0.5x]}"});
  std::string drawn;
  try_draw(*stated, draw_inputs(*stated, 1).front(), [&](const SharedScenario& scenario) {
    for (const char* key : {"job.recovery.restart", "faults.classes.crash.repair"})
      drawn += to_yaml_line(*node_at(scenario->document, key));
  });
  EXPECT_EQ(drawn, "{1024: 3min, 4096: 6min}{distribution: lognormal, mean: 1h, sigma: 1}");
}

TEST(Layers, OneStandsForAnySettings) {
  const std::vector<Setting> settings{
      {"job.recovery.preset=warm-standby"}, {"job.recovery.detect=1min"},
      {"faults.classes.hbm=null"},          {"cluster.platform=catalina"},
      {"uncertain.faults.mtbi=null"},       {"name=null: #1"}};
  const Draft draft("prometheus-32k", settings);
  const auto sorted = [](const SharedScenario& scenario) {
    Json json = to_json(scenario->document);
    json.erase("expect");
    return nlohmann::json(json);
  };
  EXPECT_EQ(sorted(scenario_from("extends: prometheus-32k\n" + to_yaml(draft.layer_for({})))),
            sorted(draft.resolve()));
}

}  // namespace
}  // namespace racksim::testing

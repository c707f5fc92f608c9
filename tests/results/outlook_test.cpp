// The figures over draws of the uncertain inputs, and what drives them.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "racksim/input_error.hpp"
#include "report/json/json.hpp"
#include "results/drivers.hpp"
#include "study/ranking.hpp"
#include "support/examples.hpp"
#include "support/random_scenario.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

const RunOptions with_its_outlook{.outlook = true};
const std::string unsure_restart = "uncertain.job.recovery.restart={low: 2min, high: 30min}";

TEST(Outlook, ChangesNoOtherFigure) {
  for (const int seed : random_seeds(20)) {
    const std::string yaml = random_mixed_scenario(seed);
    const auto rest_of = [&](const Settings& settings) {
      auto json = nlohmann::json::parse(
          run_json(run_yaml(yaml, Settings{"uncertain=null"} + settings, with_its_outlook)));
      EXPECT_EQ(json.at("outlook").is_null(), settings.empty());
      json.erase("outlook");
      json.at("scenario").erase("uncertain");
      return json;
    };
    EXPECT_EQ(rest_of({"uncertain.duration={low: 0.8x, high: 1.2x}"}), rest_of({})) << seed;
  }
}

// This holds only if draw N meets the faults of replication N, and the rare faults count in both.
TEST(Outlook, OfARangeWithOneValueIsTheResultItself) {
  const Result result = run_yaml(crashes,
                                 {"faults.classes.flood={component: site, mtbf: 10y, repair: 10d}",
                                  "uncertain.job.recovery.restart={values: [10min]}"},
                                 with_its_outlook);
  ASSERT_FALSE(result.rare.forced.empty());
  for (const std::string figure : {"goodput", "mtbi_gpu_hours", "ledger.waiting"}) {
    const Estimate stated = result.figure(figure);
    const Estimate drawn = result.figure("outlook." + figure);
    EXPECT_NEAR(drawn.mean, stated.mean, 1e-12 * stated.mean) << figure;
    EXPECT_NEAR(drawn.ci95_low, stated.ci95_low, 1e-9 * stated.mean) << figure;
    EXPECT_EQ(drawn.p5, stated.p5) << figure;
  }
}

TEST(Outlook, IsTheSameWithAnyWorkersAlsoWhereDrawsChangeTheBuildings) {
  const Settings settings{"duration=1h", "replications=6", "job.checkpoint.size=1TB",
                          "uncertain.job.gpus={values: [128, 40000]}"};
  const Result result =
      run_yaml(crashes, settings, {.execution = {.processes = 1}, .outlook = true});
  EXPECT_DOUBLE_EQ(mean(result, "outlook.cluster.buildings"), 2);
  EXPECT_EQ(run_json(result), run_json(run_yaml(crashes, settings,
                                                {.execution = {.processes = 3}, .outlook = true})));
  EXPECT_NEAR(
      mean(run_yaml(crashes, settings, {.shortcuts = false, .outlook = true}), "outlook.goodput"),
      mean(result, "outlook.goodput"), 1e-6);
}

TEST(Outlook, NamesTheRangeWhoseDrawIsInvalid) {
  const auto run = [] {
    run_yaml(crashes,
             {unsure_restart, "uncertain.job.recovery.restart_fails={low: 10%, high: 99%}",
              "replications=100"},
             with_its_outlook);
  };
  EXPECT_THAT(run, ::testing::ThrowsMessage<InputError>(
                       AllOf(HasSubstr("uncertain.job.recovery.restart_fails: its draw of"),
                             Not(HasSubstr("uncertain.job.recovery.restart:")))));
}

TEST(Outlook, KeepsTheIntervalThatWasChosenAtTheStatedValues) {
  const Settings settings{"job.checkpoint.interval=auto",
                          "uncertain.faults.classes.crash.mtbf={values: [3200h]}"};
  const Result result = run_yaml(crashes, settings, with_its_outlook);
  const double interval = to_seconds(result.plan->sole_job()->training.interval);
  EXPECT_NEAR(mean(result, "outlook.ledger.checkpoint"), 30 / (interval + 30), 0.002);
}

// Without faults the length is the sum of two uniform ranges, of which one is twice as wide.
TEST(Outlook, GivesEachInputItsShareOfTheVariance) {
  const Result result = run_yaml(R"(
    replications: 400
    job: {gpus: 64, work: 50h, work_done: 1h, checkpoint: {stall: 0s}}
    uncertain:
      job.work: {low: 40h, high: 60h, distribution: uniform}
      job.work_done: {low: 0h, high: 10h, distribution: uniform}
      job.recovery.detect: {low: 1s, high: 1h})",
                                 {}, with_its_outlook);
  const std::vector<Driver> drivers = drivers_of(result, "elapsed_hours");
  ASSERT_EQ(drivers.size(), 4);
  EXPECT_EQ(drivers[0].name(), "job.work");
  EXPECT_NEAR(drivers[0].share, 0.8, 0.02);
  EXPECT_EQ(drivers[1].name(), "job.work_done");
  EXPECT_NEAR(drivers[1].share, 0.2, 0.02);
  EXPECT_EQ(drivers[3].name(), "chance");
}

// The length is the work less the work done. The two rise together, so that only the detection's
// place in the lists tells whether it is 40 h or 50 h.
TEST(Outlook, CreditsAnInputWithWhatItTellsOfItsGroup) {
  const Result result = run_yaml(R"(
    replications: 80
    job: {gpus: 64, work: 50h, work_done: 1h, checkpoint: {stall: 0s}}
    uncertain:
      job.work: {values: [100h, 110h, 500h, 510h], group: fitted}
      job.work_done: {values: [60h, 60h, 460h, 460h], group: fitted}
      job.recovery.detect: {values: [1s, 2s, 1s, 2s], group: fitted}
      job.recovery.restart: {values: [1min, 5min, 1min, 5min], group: fitted})",
                                 {}, with_its_outlook);
  EXPECT_THAT(drivers_of(result, "elapsed_hours").front().keys,
              ::testing::ElementsAre("job.recovery.detect", "job.recovery.restart"));
}

TEST(Outlook, WarnsOfAStatedValueOutsideItsRange) {
  const auto warnings_with = [](const std::string& range) {
    return run_yaml(one_fault,
                    {"job.recovery.restart=10min", "uncertain.job.recovery.restart=" + range})
        .warnings();
  };
  const auto names_it = ::testing::Contains(HasSubstr("`job.recovery.restart` lies outside"));
  EXPECT_THAT(warnings_with("{low: 30min, high: 1h}"), names_it);
  EXPECT_THAT(warnings_with("{low: 0.2x, high: 0.9x}"), names_it);
  EXPECT_THAT(warnings_with("{low: 600s, high: 1h}"), Not(names_it));
}

TEST(Outlook, LeavesAllToChanceWhereNoInputMatters) {
  const Result result =
      run_yaml(crashes, {"uncertain.cluster.pod_domains={values: [2, 4]}"}, with_its_outlook);
  const Driver first = drivers_of(result, "goodput").front();
  EXPECT_EQ(first.name(), "chance");
  EXPECT_EQ(first.share, 1);
}

// The unsure restart is the shorter one in the quarter of its draws that are below 5 h.
TEST(Outlook, TellsInWhatShareOfDrawsEachDesignWins) {
  const auto design = [](const Settings& settings) {
    return Contender{"",
                     run_yaml(one_fault, Settings{"replications=40"} + settings, with_its_outlook)};
  };
  const std::vector<Contender> designs{
      design({"job.recovery.restart=1h",
              "uncertain.job.recovery.restart={low: 0h, high: 20h, distribution: uniform}"}),
      design({})};
  const Ranking stated = rank_by({"goodput", {}}, designs);
  EXPECT_EQ(stated.standings[0].contender, designs.data());
  EXPECT_DOUBLE_EQ(stated.standings[0].wins, 0.25);
  EXPECT_DOUBLE_EQ(stated.standings[1].wins, 0.75);
  EXPECT_EQ(rank_by(split_statistic("outlook.goodput.p5"), designs).standings[0].contender,
            &designs[1]);
}

}  // namespace
}  // namespace racksim::testing

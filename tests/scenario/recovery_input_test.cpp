// Recovery presets, tables of times, and the combinations that make no sense.
#include <nlohmann/json.hpp>

#include "results/warnings.hpp"
#include "scenario/assumptions.hpp"
#include "scenario/builtins.hpp"
#include "scenario/yaml/json.hpp"
#include "support/mistakes.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;
using namespace std::chrono_literals;

const std::string measured_job = R"(
job:
  gpus: 4096
  recovery: {detect: 5s, restart_fails: 10%, replica: {gpus: 512, state: 1TB}}
)";

Recovery recovery_of(const std::string& yaml, const std::vector<std::string>& settings = {}) {
  return scenario_from(yaml, settings)->jobs.front().recovery;
}

TEST(RecoveryPresets, StandForTheirKeysAndLeaveTheOthers) {
  const Recovery elastic = recovery_of(measured_job, {"job.recovery.preset=elastic"});
  EXPECT_EQ(elastic.detect, 10s);
  EXPECT_EQ(elastic.replica.value().gpus, 64);
  EXPECT_EQ(elastic.replica.value().reach, std::nullopt);
  EXPECT_EQ(elastic.restart_fails, 0.1);
  EXPECT_EQ(elastic.replica.value().state, 1e12);
  EXPECT_FALSE(recovery_of(measured_job, {"job.recovery.preset=warm-standby"}).replica);
}

TEST(RecoveryPresets, GiveWayToKeysBesideThemAndToFlags) {
  EXPECT_EQ(recovery_of("job: {gpus: 4096, recovery: {detect: 5s, preset: elastic}}").detect, 5s);
  const std::string size = "job.recovery.replica.gpus=256";
  const std::string preset = "job.recovery.preset=elastic";
  EXPECT_EQ(recovery_of(measured_job, {size, preset}).replica.value().gpus, 256);
  EXPECT_EQ(recovery_of(measured_job, {preset, size}).replica.value().gpus, 256);
}

TEST(RecoveryPresets, MakeNoReplicaSmallerThanACopyOfTheModel) {
  const Recovery recovery =
      recovery_of(measured_job, {"job.model={parameters: 1T, tokens_per_step: 1M, gpus: 1024}",
                                 "job.recovery.preset=elastic"});
  EXPECT_EQ(recovery.replica.value().gpus, 1024);
}

TEST(RecoveryPresets, WarnOfAJobThatIsASingleReplica) {
  const auto warnings = [](const std::string& gpus) {
    return warnings_on_input(Plan(
        load_scenario("prometheus-32k", {{"job.recovery.preset=replica"}, {"job.gpus=" + gpus}})));
  };
  EXPECT_THAT(warnings("2048"), ::testing::ElementsAre(HasSubstr("each fault restarts it")));
  EXPECT_THAT(warnings("4096"), ::testing::IsEmpty());
}

TEST(RecoveryPresets, AreNotAppliedAgainToASavedScenario) {
  const SharedScenario changed = scenario_from(
      measured_job, {"job.recovery.preset=elastic-degraded", "job.recovery.degrade=null"});
  EXPECT_FALSE(recovery_of(to_json(changed->document).dump()).degrade);
}

TEST(RecoveryPresets, EachRunsAndSaysWhereItsFiguresAreFrom) {
  for (const std::string& name : builtin::names(builtin::recovery_presets)) {
    const Result result = run_yaml("{duration: 5d, replications: 2, faults: {preset: ft-hsdp}}",
                                   {"job.gpus=32768", "job.recovery.preset=" + name});
    EXPECT_GT(mean(result, "goodput"), 0.8) << name;
    int from_preset = 0;
    for (const Assumption& each : assumptions_of(result.scenario()).values) {
      if (each.source.find("built-in " + name) == std::string::npos) continue;
      EXPECT_FALSE(each.source.starts_with("built-in")) << name << ": " << each.key;
      ++from_preset;
    }
    EXPECT_GE(from_preset, 3) << name;
  }
}

TEST(TimesBySize, ATableReplacesAnInheritedOneAndAnEntryChangesIt) {
  const std::string table = "job: {gpus: 64, recovery: {restart: {64: 1min, 256: 2min}}}";
  EXPECT_EQ(recovery_of(table, {"job.recovery.restart={1k: 1min, 2k: 1min}"}).restart.at(256),
            1min);
  EXPECT_EQ(recovery_of(table, {"job.recovery.restart.256=4min"}).restart.at(128), 2min);
  EXPECT_EQ(recovery_of(table, {"job.recovery.restart=5s"}).restart.at(128), 5s);
}

TEST(RecoveryInput, IsRefusedWhereItMakesNoSense) {
  expect_refused(
      measured_job,
      {{"job.recovery.preset=elastik", "job.recovery.preset", "did you mean 'elastic'"},
       {"job.recovery.restart={4096: 1min}", "job.recovery.restart", "two sizes or more"},
       {"job.recovery.restart={small: 1min, 8: 2min}", "job.recovery.restart", "a whole number"},
       {"job.recovery.restart={1000: 1min, 1k: 2min}", "job.recovery.restart.1k", "twice"},
       {"job.recovery.restart={8: 0s, 16: 2min}", "job.recovery.restart.8", "from 1us"},
       {"job.recovery.replica.reach=most", "job.recovery.replica.reach", "or all"},
       {"job.recovery={replica: null, degrade: {min: 56}}", "job.recovery.degrade",
        "without replicas"},
       {"job.recovery={replica: {gpus: 32}, degrade: {min: 28}}", "job.recovery.degrade",
        "several share a domain"},
       {"job.recovery.degrade.min=65", "job.recovery.degrade.min", "at most 64 GPUs"},
       {"job.learners.count=3", "job.gpus", "does not make 3 equal learners"},
       {"job.learners={count: 2, quorum: 3}", "job.learners.quorum", "has 2 learners"},
       {"job={learners: {count: 8}, recovery: {replica: {min: 2}}}", "job.recovery.replica.min",
        "each learner has 1 replica"},
       {"job={learners: {count: 2}, checkpoint: {memory: {}}}", "job.checkpoint.memory",
        "from the syncer's state"},
       {"job={learners: {count: 2}, checkpoint: {bad: 1%}}", "job.checkpoint.bad", "the syncer's"},
       {"job={learners: {count: 64}, recovery: {replica: null}, rl: {workers: 1, worker_gpus: 8, "
        "batch: 1s}}",
        "job.learners.count", "over the limit of 64"},
       {"faults.classes.a={component: nvlink_switch, mtbf: 1y, repair: 1h, rerouted: 50%, "
        "corruption: {found: 1h}}",
        "faults.classes.a.rerouted", "hidden"}});
  EXPECT_THAT(
      error_from(measured_job, {"job.learners.count=2", "cluster.buildings=[{domains: 40}]"}),
      HasSubstr("Use at most 2,048 GPUs or fill"));
  expect_refused(
      "extends: andromeda-2026",
      {{"job.recovery.overhead=1%", "job.recovery.overhead", "a box recovers alone"},
       {"job.recovery.preset=checkpoint-restart", "job.recovery.restart", "Give one duration"}});
}

}  // namespace
}  // namespace racksim::testing

// How `extends`, presets, platforms and --set combine, and that the outcome stands on its own.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include <filesystem>

#include "racksim/input_error.hpp"
#include "scenario/builtins.hpp"
#include "scenario/yaml/json.hpp"
#include "support/program.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

const std::string prometheus = "extends: prometheus-32k\n";

std::string resolved(const SharedScenario& scenario) {
  return to_json(scenario->document).dump(2);
}

// The resolved value at a JSON pointer, or "absent". It also has to survive a second reading.
std::string at(const std::string& pointer, const std::string& yaml,
               const std::vector<std::string>& settings = {}) {
  const std::string text = resolved(scenario_from(yaml, settings));
  EXPECT_EQ(resolved(scenario_from(text)), text);
  const Json document = Json::parse(text);
  const Json::json_pointer place(pointer);
  return document.contains(place) ? document.at(place).dump() : "absent";
}

TEST(Extends, MergesMapsAndReplacesTheRest) {
  const Scratch scratch;
  scratch.write("parts/base.yaml", R"(seed: 5
cluster: {buildings: [{name: a, domains: 9}, {name: b, domains: 9}]}
job: {gpus: 128, step: 3s, checkpoint: {stall: 4s}})");
  scratch.write("parts/middle.yaml", "extends: base.yaml\nseed: 6\nreplications: 7");
  scratch.write("parts/last.yaml", "replications: 8");
  const auto scenario = load_scenario(scratch.write("top.yaml", R"(
extends: [parts/middle.yaml, parts/last.yaml]
cluster: {buildings: [{domains: 4}]}
job: {checkpoint: {interval: 1h}})"));
  EXPECT_EQ(scenario->seed, 6);
  EXPECT_EQ(scenario->replications, 8);
  EXPECT_EQ(scenario->jobs[0].step, 3s);
  EXPECT_EQ(scenario->jobs[0].checkpoint.stall, 4s);
  EXPECT_EQ(scenario->jobs[0].checkpoint.interval, 1h);
  ASSERT_EQ(scenario->cluster.buildings.size(), 1U);
  EXPECT_EQ(scenario->cluster.buildings[0].name, "building");
  EXPECT_EQ(scenario->label, "top");
}

TEST(Extends, ALayerCanReplaceTheClassesAndLaterOnesAddToIt) {
  const Scratch scratch;
  const auto with_class = [](const std::string& name, const std::string& more) {
    return "faults: {classes: {" + name + ": {component: host, mtbf: 1y, repair: 1h}}" + more +
           "}\n";
  };
  scratch.write("old.yaml", "job: {gpus: 64}\n" + with_class("old", ""));
  const auto classes = [&](const std::string& inherits) {
    scratch.write("new.yaml", with_class("new", ", inherit_classes: " + inherits));
    std::string names;
    const auto scenario = load_scenario(
        scratch.write("top.yaml", "extends: [old.yaml, new.yaml]\n" + with_class("top", "")));
    for (const FaultClass& given : scenario->faults.classes) names += given.name + " ";
    return names;
  };
  EXPECT_EQ(classes("true"), "old new top ");
  EXPECT_EQ(classes("false"), "new top ");
  EXPECT_THAT([&] { classes("maybe"); }, ThrowsMessage<InputError>(HasSubstr("true or false")));
}

TEST(Extends, AnErrorNamesTheFileThatHasIt) {
  const Scratch scratch;
  scratch.write("base.yaml", "job:\n  gpus: many");
  EXPECT_THAT([&] { load_scenario(scratch.write("top.yaml", "extends: base.yaml")); },
              ThrowsMessage<InputError>(HasSubstr("/base.yaml:2: job.gpus: found 'many'")));
  EXPECT_THAT(error_from("extends: nowhere.yaml"),
              StartsWith("test.yaml:1: extends: there is no file 'nowhere.yaml'"));
}

TEST(Extends, NullRemovesButAnEmptySectionDoesNot) {
  EXPECT_EQ(at("/job/recovery/replica", prometheus + "job: {recovery: {replica: null}}"), "absent");
  EXPECT_EQ(at("/warmup", prometheus + "warmup: ~"), R"("auto")");
  EXPECT_THAT(error_from(prometheus + "faults:\n  # preset: target\n"),
              StartsWith("test.yaml:2: faults: found nothing; write null to remove"));
}

TEST(Extends, AnAlternativeDropsTheOther) {
  const std::string yaml = prometheus + "job: {checkpoint: {persist: 5s}}";
  EXPECT_EQ(at("/job/checkpoint", yaml),
            R"({"interval":"10min","stall":"2s","persist":"5s","bad":"0%"})");
  EXPECT_EQ(at("/job/checkpoint", yaml, {"job.checkpoint.size=1TB"}),
            R"({"interval":"10min","stall":"2s","size":"1TB","bad":"0%"})");
}

TEST(Extends, ANewDistributionReplacesTheOldWhole) {
  const auto repair = [](const std::string& value) {
    return at("/faults/classes/gpu/repair",
              prometheus + "faults: {classes: {gpu: {repair: " + value + "}}}");
  };
  EXPECT_EQ(repair("{distribution: exponential, mean: 1h}"),
            R"({"distribution":"exponential","mean":"1h"})");
  EXPECT_EQ(repair("{median: 1h}"), R"({"distribution":"lognormal","median":"1h","sigma":1})");
  EXPECT_EQ(repair("2h"), R"("2h")");
}

TEST(Distribution, EachFamilyTakesItsParameters) {
  const auto repair = [](const std::string& keys) {
    return scenario_from(prometheus, {"faults.classes.gpu.repair={distribution: " + keys + "}"})
        ->faults.classes.front()
        .repair;
  };
  EXPECT_EQ(repair("fixed, mean: 1h").quantile(0.9), 1h);
  EXPECT_NEAR(to_hours(repair("exponential, mean: 1h").quantile(0.5)), std::log(2), 1e-9);
  EXPECT_NEAR(to_hours(repair("lognormal, median: 1h, sigma: 2").quantile(0.5)), 1, 1e-9);
  EXPECT_NEAR(to_hours(repair("weibull, mean: 2h, shape: 0.5").quantile(1 - std::exp(-2))), 4,
              1e-9);
  EXPECT_EQ(repair("uniform, min: 1h, max: 5h").quantile(0.25), 2h);
  EXPECT_EQ(repair("empirical, values: [3h, 1h]").quantile(0.75), 3h);
  EXPECT_THAT([&] { repair("weibull, mean: 1h"); },
              ThrowsMessage<InputError>(HasSubstr("shape: missing; weibull takes mean and shape")));
}

TEST(Extends, AnExpectationReplacesTheOldWholeAndLeavesTheOthers) {
  const Scratch scratch;
  const std::string parent = scratch.write(
      "parent.yaml",
      prometheus + "expect: {mtbi_gpu_hours: {value: 9, rel: 4%}, goodput: {min: 85%}}");
  EXPECT_EQ(
      at("/expect", "extends: " + parent + "\nexpect: {mtbi_gpu_hours: {min: 1}, cluster.gpus: 9}"),
      R"({"mtbi_gpu_hours":{"min":1},"goodput":{"min":0.85},"cluster.gpus":{"value":9}})");
}

TEST(Extends, WhatABuiltInScenarioExpectsStaysAmongTheBuiltInOnes) {
  EXPECT_EQ(at("/expect", prometheus + "faults: {mtbi: 20000 gpu-h}"), "absent");
  EXPECT_EQ(at("/expect", "extends: catalina-32k\nexpect: {goodput: {min: 50%}}"),
            R"({"goodput":{"min":0.5}})");
  EXPECT_EQ(at("/expect", prometheus + "expect: null"), "absent");
  EXPECT_EQ(
      at("/expect", "extends: shared-spares\nexpect: {goodput: null, jobs.filler.goodput: null}"),
      "absent");
  EXPECT_EQ(load_scenario("prometheus-32k")->expect.size(), 2);
  EXPECT_EQ(load_scenario("catalina-32k")->expect.size(), 2);

  const Scratch scratch;
  const std::string limits = scratch.write("limits.yaml", "expect: {goodput: {min: 50%}}");
  EXPECT_EQ(at("/expect", "extends: [" + limits + ", prometheus-32k]"),
            R"({"goodput":{"min":0.5}})");
}

TEST(Set, TakesScalarsMapsAndText) {
  EXPECT_EQ(at("/job/gpus", prometheus, {"job.gpus=2048", "job.gpus = 4,096"}), "4096");
  EXPECT_EQ(at("/name", prometheus, {"name=a=b: #1"}), R"("a=b: #1")");
  EXPECT_EQ(at("/name", prometheus, {"name='null'"}), R"("null")");
  EXPECT_EQ(at("/job/checkpoint", prometheus, {"job.checkpoint={interval: auto, stall: 1s}"}),
            R"({"interval":"auto","stall":"1s","size":"14TB","bad":"0%"})");
  EXPECT_EQ(at("/job/checkpoint/memory/peer", prometheus, {"job.checkpoint.memory.peer=pod"}),
            R"("pod")");
}

TEST(Set, ANameBecomesTheLabel) {
  EXPECT_EQ(scenario_from(prometheus)->label, "test.yaml");
  for (const char* setting : {"name=ours", "name = ours"})
    EXPECT_EQ(scenario_from(prometheus, {setting})->label, "ours") << setting;
}

TEST(Set, NullRemovesAndCreatesNothing) {
  EXPECT_EQ(at("/job/recovery/replica", prometheus, {"job.recovery.replica=null"}), "absent");
  EXPECT_EQ(at("/job/checkpoint/memory", prometheus, {"job.checkpoint.memory.peer=null"}),
            "absent");
}

TEST(Set, RemovingAnEntryThatIsNotThereIsAnError) {
  EXPECT_THAT(error_from("extends: shared-spares", {"jobs.fillr=null"}),
              StartsWith("--set: jobs.fillr: no earlier file or setting gives this entry, so null "
                         "removes nothing; did you mean 'filler'?"));
  EXPECT_THAT(error_from("extends: power-cap\npower: {grid: {outages: null}}"),
              ::testing::AllOf(StartsWith("test.yaml:2: power.grid.outages: "),
                               HasSubstr("did you mean 'outage'?")));
  EXPECT_THAT(error_from(prometheus, {"optics.zr=null"}),
              HasSubstr("removes nothing; leave it out"));
  EXPECT_EQ(error_from(prometheus, {"expect.ledger.waiting=null", "job.work=null"}), "");
}

TEST(Set, ReachesIntoLists) {
  const std::vector<std::string> settings = {
      "cluster.buildings=[{domains: 1}, {domains: 2}, {domains: 3}]",
      "cluster.buildings.1.domains=5", "cluster.buildings[2].name=c", "cluster.buildings.0=null"};
  EXPECT_EQ(at("/cluster/buildings", prometheus, settings),
            R"([{"name":"building","count":1,"domains":5},{"name":"c","count":1,"domains":3}])");
}

TEST(Set, KeysOfOneExpectationAddUp) {
  const std::string expecting = prometheus + "expect: {mtbi_gpu_hours: {value: 47000, rel: 4%}}";
  EXPECT_EQ(at("/expect/ledger.waiting", prometheus,
               {"expect.ledger.waiting.min=1%", "expect.ledger.waiting.max=2%"}),
            R"({"min":0.01,"max":0.02})");
  EXPECT_EQ(at("/expect/mtbi_gpu_hours", expecting,
               {"expect.mtbi_gpu_hours.min=1", "expect.mtbi_gpu_hours.max=2"}),
            R"({"min":1,"max":2})");
  EXPECT_EQ(at("/expect/mtbi_gpu_hours", expecting, {"expect.mtbi_gpu_hours.rel=null"}),
            R"({"value":47000})");
}

TEST(Set, ErrorsNameTheFlagAndTheKey) {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"job.gpus", "found 'job.gpus'; expected KEY=VALUE"},
      {"job..gpus=1", "found 'job..gpus=1'; expected KEY=VALUE"},
      {"job.gpus=", "job.gpus: found nothing; expected a whole number"},
      {"job.gpu=1", "job.gpu: unknown key; did you mean 'gpus'?"},
      {"job.gpu=null", "job.gpu: unknown key"},
      {"job.step.x=1", "job.step: found a map; expected a duration"},
      {"job={gpus: 1", "the bracket that opens here is not closed"},
      {"extends=h100-32k", "extends: a setting cannot change it"},
      {"cluster.buildings.0.domains=1", "cluster.buildings: this list has 0 entries"}};
  for (const auto& [setting, message] : rows) {
    EXPECT_THAT(error_from(prometheus, {setting}), StartsWith("--set: " + message));
  }
}

TEST(Preset, CanBeSwappedRescaledOrDropped) {
  EXPECT_EQ(scenario_from(prometheus, {"faults.preset=Firmware Fixes"})->faults.mtbi, 54'000);
  EXPECT_EQ(scenario_from(prometheus, {"faults.mtbi=9 gpu-h", "faults.preset=target"})->faults.mtbi,
            9);
  for (const std::string none : {"null", "none"}) {
    EXPECT_EQ(at("/faults/classes", prometheus, {"faults.preset=" + none}), "absent");
  }
}

TEST(Preset, ClassesCanBeChangedAddedAndRemoved) {
  const std::string yaml = prometheus + R"(faults:
  classes:
    hbm: {scale: 2}
    nic: {mtbf: 1000d}
    pod: null
    leak: {component: domain, mtbf: 9000d, repair: 2d})";
  EXPECT_EQ(at("/faults/classes/hbm/scale", yaml), "2");
  EXPECT_EQ(at("/faults/classes/hbm/share", yaml), at("/faults/classes/hbm/share", prometheus));
  EXPECT_EQ(at("/faults/classes/nic/share", yaml), "absent");
  EXPECT_EQ(at("/faults/classes/pod", yaml), "null");
  EXPECT_EQ(at("/faults/classes/leak/repair", yaml), R"("2d")");
  EXPECT_EQ(at("/faults/classes/leak", yaml, {"faults.classes.leak=null"}), "absent");
  EXPECT_EQ(scenario_from(yaml, {"faults.classes.leak=null"})->faults.classes.size(),
            scenario_from(prometheus)->faults.classes.size() - 1);
}

TEST(Preset, AMisspeltClassIsAnError) {
  EXPECT_THAT(error_from(prometheus, {"faults.classes.hmb=null"}),
              StartsWith("--set: faults.classes.hmb: there is no such class to remove"));
  EXPECT_THAT(error_from(prometheus, {"faults.classes.sofware.scale=2"}),
              HasSubstr("a new one needs a component; did you mean 'software'?"));
}

TEST(Preset, NullRemovesAKeyOfBuiltInData) {
  const std::string key = "/faults/classes/software/idle_factor";
  EXPECT_EQ(at(key, prometheus), "0");
  EXPECT_EQ(at(key, prometheus, {"faults.classes.software.idle_factor=null"}), "null");
  EXPECT_EQ(at("/platforms/clemente/power", prometheus, {"platforms.clemente.power=null"}), "null");
}

TEST(Preset, IsNotSilentlyOverriddenByASavedScenario) {
  const std::string saved = resolved(scenario_from(prometheus));
  EXPECT_THAT(error_from(saved, {"faults.preset=target"}),
              HasSubstr("Set `faults.classes` and `faults.mtbi` to null as well"));
  EXPECT_EQ(at("/faults", saved, {"faults={preset: target, classes: null, mtbi: null}"}),
            at("/faults", prometheus, {"faults.preset=target"}));
}

TEST(Preset, ACopyOfOneCanBeExtended) {
  const std::string copy = source_path("configs/faults/muse-wonder.yaml");
  EXPECT_EQ(at("/faults", "extends: [prometheus-32k, '" + copy + "']"), at("/faults", prometheus));
}

TEST(Platform, CanBeDefinedDerivedOrChanged) {
  const std::string yaml = R"(
platforms:
  Big Rack: {gpus_per_host: 8, hosts_per_domain: 18, spare_gpus: 16}
  short: {based_on: clemente, hosts_per_domain: 9}
  catalina: {speed: 2}
cluster: {platform: big_rack}
job: {gpus: 1280})";
  const auto scenario = scenario_from(yaml);
  EXPECT_EQ(scenario->platform("short").gpus_per_domain(), 36);
  EXPECT_EQ(scenario->platform("catalina").gpus_per_domain(), 72);
  EXPECT_EQ(scenario->platform("catalina").speed, 2);
  EXPECT_EQ(at("/cluster/platform", yaml), R"("Big Rack")");
  EXPECT_EQ(Inventory(lay_out(*scenario)).count("gpus"), 11 * 144);
  EXPECT_THAT(error_from(yaml, {"platforms.short.based_on=clemnte"}),
              HasSubstr("platforms.short.based_on: unknown platform 'clemnte'"));
  EXPECT_THAT(error_from(yaml, {"platforms.bare.speed=1"}),
              HasSubstr("platforms.bare.gpus_per_host: missing"));
}

TEST(Platform, ASecondSpellingOfAnEntryIsAnError) {
  const std::string yaml = "job: {gpus: 64}\nplatforms: {san-miguel: {price: 2}}";
  EXPECT_EQ(error_from(yaml, {"platforms.san_miguel.price=3"}),
            "--set: platforms.san_miguel: this is the 'san-miguel' of test.yaml:2, spelled another "
            "way. Spell both alike");
}

TEST(Resolved, EachShippedFileReadsBackToTheSameDocument) {
  int files = 0;
  for (const char* folder : {"scenarios", "tests/cases"}) {
    for (const auto& entry : std::filesystem::directory_iterator(source_path(folder))) {
      if (entry.path().extension() != ".yaml") continue;
      const std::string text = resolved(load_scenario(entry.path()));
      EXPECT_EQ(resolved(scenario_from(text)), text) << entry.path();
      ++files;
    }
  }
  EXPECT_GE(files, 20);
}

TEST(Resolved, EachPresetOnEachPlatformReadsBack) {
  for (const std::string& preset : builtin::names(builtin::presets)) {
    for (const std::string& platform : builtin::names(builtin::platforms)) {
      EXPECT_EQ(at("/faults/preset", "job: {gpus: 64}",
                   {"faults.preset=" + preset, "cluster.platform=" + platform}),
                '"' + preset + '"');
    }
  }
}

TEST(Resolved, AnyNameReadsBack) {
  const std::vector<std::string> pieces = {
      "a", " ", "\"", "'",  "\\", "\n", "\t", "\x1b",   "\x7f",   "#",      ": ",      "- ",
      "{", "]", ",",  "<<", "*",  "é",  "🚀",  "\u0085", "\u2028", "\ufeff", "\\ud83d", "null"};
  EXPECT_TRUE(rc::check([&] {
    std::string name = *rc::gen::elementOf(pieces);
    for (int more = *rc::gen::inRange(0, 8); more > 0; --more) name += *rc::gen::elementOf(pieces);
    Json document = {{"name", name}, {"job", {{"gpus", 64}}}};
    document["faults"]["classes"][name] = {{"component", "gpu"}, {"mtbf", "1d"}, {"repair", "1h"}};
    for (const bool ascii : {false, true}) {
      const auto scenario = scenario_from(resolved(scenario_from(document.dump(1, '\t', ascii))));
      RC_ASSERT(scenario->name == name);
      RC_ASSERT(scenario->faults.classes.at(0).name == name);
    }
  }));
}

}  // namespace
}  // namespace racksim::testing

// How the commands tell of keys that have no effect.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "results/warnings.hpp"
#include "scenario/builtins.hpp"
#include "support/program.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

const std::string unsized = R"(duration: 1d
warmup: 0s
replications: 5
faults: {preset: muse-wonder}
job: {gpus: 512}
expect: {goodput: {min: 1%}}
)";

std::vector<std::string> told_of(const std::string& yaml,
                                 const std::vector<std::string>& settings = {}) {
  return warnings_on_input(Plan(scenario_from(yaml, settings)));
}

TEST(IneffectiveKeys, AreNamedWithTheReasonAndTheRemedy) {
  EXPECT_THAT(told_of(unsized + "cluster: {storage: {bandwidth: 2TB/s}}"),
              ElementsAre("`cluster.storage.bandwidth` has no effect, as no checkpoint has a size. "
                          "Give a job `checkpoint.size` in place of `persist`."));
  for (const auto& [yaml, opening] : std::vector<std::pair<std::string, std::string>>{
           {"optics: {zr: {mtbf: 1h}}", "`optics.zr.mtbf` has no effect, as no optic fails"},
           {"cooling: {air: {slowdown: 5%, domains: 2}}",
            "`cooling.air.domains` and `cooling.air.slowdown` have no effect, as no cooling"},
           {"platforms: {h100: {price: 2}}",
            "`platforms.h100.price` has no effect, as no building"},
           {"power: {dimmer: {}}",
            "`power.dimmer` has no effect, as no building or site has a limit"},
           {"cluster: {buildings: [{count: 2, domains: 9, distance: 9km}]}",
            "`cluster.buildings.0.distance` has no effect, as nothing crosses the network"},
           {"cluster: {spares: {domains: 0, cold: {bring_in: 1h}}}",
            "`cluster.spares.cold` has no effect, as there are no spare domains"}}) {
    EXPECT_THAT(told_of(unsized + yaml), ElementsAre(StartsWith(opening)));
  }
  EXPECT_THAT(told_of(unsized, {"job.slice_speed={64: 0.9, 72: 0.8}"}),
              ElementsAre(StartsWith("`job.slice_speed.72` has no effect")));
  EXPECT_THAT(told_of(unsized, {"faults.classes.o={component: optic, repair: 1h}",
                                "optics.zr.mtbf=1h", "optics.fr4-lite.mtbf=9y"}),
              ElementsAre(StartsWith("`optics.zr.mtbf` has no effect, as no link has that optic")));
  EXPECT_THAT(told_of("jobs: {a: {gpus: 64}, b: {gpus: 64, recovery: {restart: 1h}}}"),
              ElementsAre(StartsWith("`jobs.b.recovery.restart` has no effect")));
}

TEST(IneffectiveKeys, IncludeThoseOfAMechanismAtZeroStrength) {
  EXPECT_THAT(told_of(unsized, {"job.recovery.replica={gpus: 512}"}),
              ElementsAre(StartsWith("`job.recovery.replica` has no effect, as one replica")));
  EXPECT_THAT(told_of(unsized, {"job.recovery.replica={gpus: 128, min: 100%, stall: 9min}"}),
              ElementsAre(StartsWith("`job.recovery.replica.stall` has no effect, as the job")));
  EXPECT_THAT(told_of(unsized, {"faults.lemons={share: 5%, factor: 1}"}),
              ElementsAre(StartsWith("`faults.lemons` has no effect, as a lemon fails no more")));
}

TEST(IneffectiveKeys, AreOnlyThoseThatTheUserWrote) {
  for (const std::string& name : builtin::names(builtin::scenarios))
    EXPECT_THAT(told_of("extends: " + name), IsEmpty()) << name;
  EXPECT_THAT(told_of(std::string(builtin::find("configs", "starter")->text)), IsEmpty());
  EXPECT_THAT(told_of("extends: prometheus-32k", {"job.checkpoint.persist=1min"}), IsEmpty());
  EXPECT_THAT(told_of("job: {gpus: 64}\nwarmup: 0s"), IsEmpty());
}

TEST(IneffectiveKeys, OfASavedResultAreNotItsDefaults) {
  const Scratch scratch;
  scratch.write("site.yaml", unsized);
  const auto result = nlohmann::json::parse(
      scratch.succeed("racksim run site.yaml --format json | tee result.json"));
  scratch.write("scenario.json", result.at("scenario").dump());
  EXPECT_EQ(scratch.shell("racksim validate result.json scenario.json").err, "");
  EXPECT_THAT(
      scratch.shell("racksim validate result.json --set cluster.storage.bandwidth=1GB/s").err,
      HasSubstr("`cluster.storage.bandwidth` has no effect"));
}

TEST(IneffectiveKeys, IncludeTheRangeOfOne) {
  const std::string ranged =
      unsized + "uncertain: {cluster.storage.bandwidth: {low: 1TB/s, high: 4TB/s}}";
  EXPECT_THAT(told_of(ranged),
              ElementsAre(StartsWith("`uncertain.cluster.storage.bandwidth` has no effect, as no "
                                     "checkpoint has a size")));
  EXPECT_THAT(told_of(ranged, {"job.checkpoint.size=1TB"}), IsEmpty());
}

TEST(IneffectiveKeys, AreNamedByEachCommand) {
  const Scratch scratch;
  scratch.write("site.yaml", unsized);
  const std::string set = " --set cluster.storage.bandwidth=1GB/s";
  const std::string vary = " --vary cluster.storage.bandwidth=1GB/s,2GB/s";
  for (const std::string& command :
       {"run" + set, "validate" + set, "check" + set, "compare" + vary, "sweep" + vary,
        "optimize --maximize goodput" + vary, "sensitivity" + vary}) {
    EXPECT_THAT(scratch.succeed("racksim " + command + " site.yaml 2>&1"),
                HasSubstr("`cluster.storage.bandwidth` has no effect"))
        << command;
  }
  EXPECT_THAT(scratch.succeed("racksim sensitivity site.yaml 2>&1"),
              Not(HasSubstr("has no effect")));
}

// Both sweeps have the same point, as 2TB/s is the default.
TEST(IneffectiveKeys, DoNotComeFromAStore) {
  const Scratch scratch;
  scratch.write("site.yaml", unsized);
  const auto sweep = [&](const std::string& vary) {
    return scratch.shell("racksim sweep site.yaml --store store --vary " + vary).err;
  };
  EXPECT_THAT(sweep("cluster.storage.bandwidth=2TB/s"), HasSubstr("has no effect"));
  EXPECT_THAT(sweep("job.gpus=512"), Not(HasSubstr("has no effect")));
  EXPECT_THAT(sweep("cluster.storage.bandwidth=2TB/s"), HasSubstr("has no effect"));
  EXPECT_EQ(scratch.succeed("ls store | wc -l"), "1\n");
}

}  // namespace
}  // namespace racksim::testing

// Input as people write it: each form gives the scenario that was meant, or an error that helps.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/program.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// What follows it is on line 2.
const std::string job = "job: {gpus: 128}\n";

const std::string clean = R"(duration: 2d
replications: 2
faults:
  classes:
    tray: {component: host, mtbf: 100h, repair: 1h}
job:
  gpus: 128
)";

std::string with_newlines(const std::string& newline) {
  return join(split(clean, '\n'), newline);
}

std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xff\xfe";
  for (const char letter : ascii) bytes += {letter, '\0'};
  return bytes;
}

TEST(Input, CountsInEachSpelling) {
  for (const std::string count : {"32768", "32_768", "\"32,768\"", "32,768", "3.2768e4"}) {
    EXPECT_EQ(scenario_from("job:\n  gpus: " + count)->jobs[0].gpus, 32768) << count;
  }
  EXPECT_EQ(scenario_from(job + "seed: 010")->seed, 10);
}

TEST(Input, QuantitiesInEachSpelling) {
  const auto scenario = scenario_from(R"(
duration: 90 days
warmup: 1h30min
platforms: {clemente: {scale_out: 800Gb/s}}
cluster: {spares: {domains: 2 %}, storage: {bandwidth: 2TB/s}}
job: {gpus: 128, work: 1.5h, checkpoint: {interval: 90 Min, size: 16GiB}})");
  EXPECT_EQ(scenario->duration, 2160h);
  EXPECT_EQ(scenario->warmup, 90min);
  EXPECT_EQ(scenario->jobs[0].work, 90min);
  EXPECT_EQ(scenario->jobs[0].checkpoint.interval, 90min);
  EXPECT_EQ(scenario->jobs[0].checkpoint.size, 0x1p34);
  EXPECT_EQ(scenario->cluster.spares.domains.share, 0.02);
  EXPECT_EQ(scenario->cluster.storage.bandwidth, 2e12);
  EXPECT_EQ(scenario->platform("clemente").scale_out, 1e11);
}

TEST(Input, PlatformsInEachSpelling) {
  const auto platform = [](const std::string& name) {
    return scenario_from(job + "cluster: {platform: " + name + "}")->cluster.platform;
  };
  EXPECT_EQ(platform("Clemente"), "clemente");
  EXPECT_EQ(platform("San Miguel"), "san-miguel");
  EXPECT_EQ(platform("san_miguel"), "san-miguel");
}

TEST(Input, EachFormOfAFileGivesTheSameResult) {
  const Scratch scratch;
  const auto result_of = [&](const std::string& bytes) {
    const Outcome outcome =
        scratch.racksim({"run", scratch.write("a.yaml", bytes), "--format", "json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  };
  const std::string tabbed_json =
      "{\n\t\"duration\":\"2d\",\"replications\":2,\"job\":{\"gpus\":128},\n\t\"faults\":"
      R"({"classes":{"tray":{"component":"host","mtbf":"100h","repair":"1h"}}}})";
  const std::string expected = result_of(clean);
  for (const std::string& form : std::vector<std::string>{
           "\xef\xbb\xbf" + clean, with_newlines("\r\n"), as_utf16(with_newlines("\r\n")),
           with_newlines("  \n\n"), "---\n" + clean, "%YAML 1.2\n---\n" + clean + "...\n",
           clean + "---\n", "x-note: {anything: [1, 2]}\n" + clean,
           "x-host: &host {component: host, mtbf: 1h, repair: 1h}\nduration: 2d\nreplications: 2\n"
           "faults: {classes: {tray: {mtbf: 100h, <<: *host}}}\n" +
               job,
           tabbed_json}) {
    EXPECT_EQ(result_of(form), expected) << printable(form);
  }
}

TEST(Input, JsonEscapesAreRead) {
  EXPECT_EQ(scenario_from(R"({"name": "\ud83d\ude80 \u00e9\/", "job": {"gpus": 64}})")->name,
            "🚀 é/");
}

TEST(Input, JsonWithAYamlCommentIsRead) {
  EXPECT_EQ(
      scenario_from("{\n\t# A note.\n\t\"name\":\t\"a\",\n\t\"job\": {\"gpus\": 64\t},\n}")->name,
      "a");
}

TEST(InputError, InJsonNamesItsLine) {
  const std::string opening = "{\"job\": {\"gpus\": 64},\n";
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"\n\"replications\": 2.50\n}", "3: replications: found '2.50'; expected a whole number"},
      {"\"seed\": 1,\n\"seed\": 2}", "3: seed: this key is given twice, first on line 2"},
      {"\"extends\": [\n7\n]}", "3: extends: '7' is neither a file nor a built-in scenario"},
      {"\"x-deep\":\n" + std::string(40, '[') + std::string(40, ']') + "}",
       "3: values nest over 32 deep"}};
  for (const auto& [rest, message] : rows) {
    EXPECT_THAT(error_from(opening + rest), StartsWith("test.yaml:" + message));
  }
}

TEST(InputError, ShowsTheSpellingToUse) {
  EXPECT_EQ(error_from(job + "duration: 90"),
            "test.yaml:2: duration: found '90'; expected a duration from 1us to 100y: it needs a "
            "unit: write 90s, 90min, 90h or 90d");
  EXPECT_THAT(error_from(job + "cluster:\n  spares:\n    domains: 0.02"),
              AllOf(StartsWith("test.yaml:4: cluster.spares.domains: found '0.02'"),
                    HasSubstr("for a share write 2%")));
  EXPECT_THAT(error_from(job + "warmup: 1,5h"),
              AllOf(StartsWith("test.yaml:2: warmup: found '1,5h'"), HasSubstr("write '1.5h'")));
  EXPECT_THAT(error_from("job: {gpus: 32,768}"),
              HasSubstr("job.768: unknown key; a comma between braces ends the value"));
  EXPECT_THAT(error_from("job: {gpus:128}"), HasSubstr("put a space after the colon"));
}

TEST(InputError, NamesTheNearestKnownKeyOrName) {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"durration: 1d", "durration: unknown key; did you mean 'duration'?"},
      {"spares: {}", "spares: unknown key; did you mean 'cluster.spares', indented?"},
      {"cluster: {platform: clemnte}",
       "cluster.platform: unknown platform 'clemnte'; did you mean 'clemente'?"},
      {"faults: {preset: lama3}", "faults.preset: unknown preset 'lama3'; did you mean 'llama3'?"},
      {"cluster: {spares: {pool: bulding}}",
       "cluster.spares.pool: found 'bulding'; expected building or cluster: did you mean "
       "'building'?"},
      {"expect: {godput: 1}", "expect.godput: unknown figure; did you mean 'goodput'?"},
      {"extends: prometheus-32",
       "extends: 'prometheus-32' is neither a file nor a built-in scenario; did you mean "
       "'prometheus-32k'?"}};
  for (const auto& [line, message] : rows) {
    EXPECT_THAT(error_from(job + line), StartsWith("test.yaml:2: " + message));
  }
}

TEST(InputError, NoPartOfAFileIsDropped) {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"job:\n  gpus: 64\n  gpus: 128\n",
       "3: job.gpus: this key is given twice, first on line 2. Keep one of them"},
      {job + "---\nseed: 2\n", "3: a second document starts here. Keep one scenario a file"},
      {job + "name: \"open\nseed: 2\n", "2: a quote opens here and is not closed. Close it"},
      {job + "name: 'open\nseed: 2\ndescription: shut'\n", "2: name: a quote opens here"},
      {"  seed: 2\n" + job,
       "2: a second document starts here. Keep one scenario a file, and "
       "indent its first line no more than the rest"},
      {"job:\n\tgpus: 64\n", "2: this line is indented with a tab. Use spaces"},
      {"seed: 2\njob: {gpus: 64\nname: a\n", "2: the bracket that opens here is not closed"},
      {"job:\n  gpus: 64\n   step: 1s\n", "3: this is not valid YAML"}};
  for (const auto& [text, message] : rows) {
    EXPECT_THAT(error_from(text), StartsWith("test.yaml:" + message));
  }
}

TEST(InputError, NamesSlipsOfPastingAndHabit) {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"```yaml\n" + job + "```\n", "1: this is a Markdown code fence"},
      {"job:\n\u00a0\u00a0gpus: 64", "2: this line has a no-break space"},
      {job + "seed:\u00a02", "2: this line has a no-break space"},
      {"{\n  // The job.\n  \"job\": {\"gpus\": 64}}", "2: // starts no comment here. Use #"},
      {job + "name: !include a.txt", "2: name: the tag '!include' has no meaning here"},
      {job + "job.step: 1s", "2: job.step: unknown key; dotted keys are for --set"},
      {"job:\n  gpus:64",
       "1: job: found 'gpus:64'; expected a map, with keys such as gpus: put a space after the "
       "colon"},
      {job + "faults: {preset: target, classes: {gpu: {share: 25}}}",
       "2: faults.classes.gpu.share: found '25'; expected a share from 1e-9% to 100%: write 25%"}};
  for (const auto& [text, message] : rows) {
    EXPECT_THAT(error_from(text), StartsWith("test.yaml:" + message));
  }
}

TEST(InputError, ShowsTheRange) {
  const std::string before_rate =
      job + "faults:\n  classes:\n    tray:\n      component: host\n      repair: 1h\n      mtbf: ";
  for (const char* rate : {".nan", ".inf", "-5h", "0h"}) {
    EXPECT_EQ(error_from(before_rate + rate),
              fmt::format("test.yaml:7: faults.classes.tray.mtbf: found '{}'; expected a duration "
                          "from 1ms to 1e12y",
                          rate));
  }
  const std::string range = "; expected a whole number from 1 to 1,000,000";
  EXPECT_EQ(error_from(job + "replications:"), "test.yaml:2: replications: found nothing" + range);
  for (const std::string count : {"0", "-1", "1000001", "2.5", "4294967297"}) {
    EXPECT_EQ(error_from(fmt::format("{}replications: {}", job, count)),
              fmt::format("test.yaml:2: replications: found '{}'{}", count, range));
  }
  EXPECT_THAT(error_from("seed: 1"),
              StartsWith("test.yaml:1: job.gpus: missing; expected a whole"));
  EXPECT_THAT(error_from(job + "version: 2"),
              HasSubstr("2: version: found '2'; this racksim reads"));
}

TEST(InputError, GivesTheValuesThatWouldDo) {
  EXPECT_THAT(error_from(job + "cluster: {spares: {gpus_per_domain: 6}}"),
              AllOf(StartsWith("test.yaml:2: cluster.spares.gpus_per_domain: 6 spare GPUs"),
                    HasSubstr("Use 4 or 8")));
  // No one number suits both of these.
  const std::string mixed =
      job + "cluster: {buildings: [{domains: 4}, {platform: h100, domains: 4}]}";
  EXPECT_THAT(error_from(mixed, {"cluster.spares.gpus_per_domain=8"}),
              HasSubstr("'h100' domain. Use 0, or null for each platform's usual number"));
  EXPECT_THAT(error_from(job + "cluster:\n  buildings:\n    - {domains: 289}"),
              AllOf(StartsWith("test.yaml:4: cluster.buildings.0.domains: 289 domains"),
                    HasSubstr("20,736. Use at most 288")));
  EXPECT_THAT(
      error_from(job + "cluster: {spares: {domains: 1}, buildings: [{domains: 2}]}"),
      AllOf(StartsWith("test.yaml:1: job.gpus: 128 GPUs do not fit"), HasSubstr("Use at most 64")));
  EXPECT_THAT(error_from("job:\n  gpus: 5000\n  recovery: {replica: {gpus: 2048}}"),
              AllOf(StartsWith("test.yaml:2: job.gpus: 5,000 is no multiple of the 2,048"),
                    HasSubstr("Use 4,096 or 6,144")));
}

TEST(InputError, RefusesKeysThatWouldHaveNoEffect) {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"faults.mtbi=1000 gpu-h", "faults.mtbi: it has no effect without a preset"},
      {"job.checkpoint.delta.share=10%", "job.checkpoint.delta: a delta is a share of a size"},
      {"job.checkpoint={size: 1TB, persist: 1s}", "it is the alternative to persist"},
      {"job.gpus=fill", "job.gpus: fill needs a fleet to fill"},
      {"faults.classes.a={component: host, share: 5%, repair: 1h}", "a share needs `faults.mtbi`"},
      {"faults.classes.a={component: host, mtbf: 1h, repair: {distribution: exponential, mean: "
       "1h, sigma: 1}}",
       "faults.classes.a.repair.sigma: it has no effect, as exponential takes mean"}};
  for (const auto& [setting, message] : rows) {
    EXPECT_THAT(error_from(job, {setting}), HasSubstr(message));
  }
}

TEST(InputError, RefusesExpectationsThatCouldNotFailOrNotPass) {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"ledger.waiting: {max: 5}",
       "ledger.waiting.max: found 5; expected a share of at most 100%. For a percentage, write 5%"},
      {"goodput: 85", "goodput.value: found 85; expected a share of at most 100%"},
      {"mtbi_gpu_hours: {value: 47000, rel: 4}", "mtbi_gpu_hours.rel: found '4'"},
      {"goodput: {}", "goodput: it expects nothing"},
      {"goodput: {rel: 4%}", "goodput: a tolerance needs a value"},
      {"goodput: {min: 90%, max: 80%}", "goodput: min is above max"}};
  for (const auto& [entry, message] : rows) {
    EXPECT_THAT(error_from(fmt::format("{}expect: {{{}}}", job, entry)),
                StartsWith("test.yaml:2: expect." + message));
  }
}

TEST(InputError, ReportsAllOfAFilesErrorsInOrder) {
  const std::string error = error_from(R"(duration: 90
seed: 1
seed: 2
cluster:
  pod_domain: 4
  spares: {gpus_per_domain: 6}
faults: {preset: nonesuch}
job:
  gpus: 100
  step: fast
  recovery: {replica: {gpus: 64}})");
  EXPECT_THAT(
      split(error, '\n'),
      ElementsAre(StartsWith("test.yaml:1: duration:"), StartsWith("test.yaml:3: seed:"),
                  StartsWith("test.yaml:5: cluster.pod_domain:"),
                  StartsWith("test.yaml:6: cluster.spares.gpus_per_domain:"),
                  StartsWith("test.yaml:7: faults.preset:"), StartsWith("test.yaml:9: job.gpus:"),
                  StartsWith("test.yaml:10: job.step:")));
}

// The checks across keys must not trust a value that could not be read.
TEST(InputError, AWrongKindOfValueAnywhereIsReportedThere) {
  const std::string full = R"(extends: prometheus-32k
platforms: {own: {based_on: h100}}
cluster: {buildings: [{count: 2, domains: 262, platform: catalina}]}
faults: {script: [{at: 1h, component: host, index: 0, repair: 1h}]}
job: {checkpoint: {delta: {share: 10%}, memory: {peer: pod}}})";
  ASSERT_EQ(error_from(full), "");
  const std::function<void(const Node&, const std::string&)> spoil = [&](const Node& parent,
                                                                         const std::string& path) {
    int index = 0;
    for (const Node& node : parent.children) {
      const std::string key = path + (parent.is_list() ? std::to_string(index++) : node.name);
      EXPECT_THAT(error_from(full, {key + "=[[]]"}), HasSubstr("--set: " + key));
      spoil(node, key + ".");
    }
  };
  spoil(scenario_from(full, {"faults.preset=null"})->document, "");
}

TEST(InputError, ComesWithin200Megabytes) {
  std::string aliases = "x-0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 9; ++level) {
    const std::vector<std::string> nine(9, "*a" + std::to_string(level - 1));
    aliases += "x-" + std::to_string(level) + ": &a" + std::to_string(level) + " [" +
               join(nine, ", ") + "]\n";
  }
  std::string many_keys;
  for (int key = 0; key < 50'000; ++key) many_keys += "key" + std::to_string(key) + ": 1\n";
  const Scratch scratch;
  scratch.write("b.yaml", "extends: a.yaml");
  const std::vector<std::pair<std::string, std::string>> rows = {
      {",", "a.yaml:1: this comma separates nothing"},
      {"# A comment.\n,", "a.yaml:2: "},
      {"job: &job {gpus: *job}", "a.yaml:1: job.gpus: this alias stands inside its own anchor"},
      {aliases + job, "the aliases expand to over 300,000 values"},
      {many_keys, "a.yaml:1: this map has over 2,000 keys"},
      {"seed: " + std::string(100, '[') + std::string(100, ']'), "values nest over 32 deep"},
      {"extends: b.yaml",
       "b.yaml:1: extends: this is a cycle: a.yaml extends b.yaml extends a.yaml"},
      {"", "a.yaml:1: there is no scenario in this file. `racksim init` writes a starter"},
      {"# Only a comment.\n", "there is no scenario in this file"},
      {"- a\n- b\n", "a.yaml:1: found a list; expected keys with values"}};
  for (const auto& [text, message] : rows) {
    scratch.write("a.yaml", text);
    const Outcome outcome = scratch.shell("ulimit -d 200000; racksim run a.yaml");
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(scratch.racksim({"run", "."}).err,
            "error: .: this is a directory. Name a file in it\n");
}

TEST(Input, AJobThatCanNeverProgressGetsANormalResult) {
  const Result result =
      run_yaml(clean, {"faults.classes.tray={mtbf: 10min, repair: 0s}", "job.recovery.restart=1h"});
  EXPECT_GT(mean(result, "interruptions"), 0);
  EXPECT_LT(mean(result, "goodput"), 1e-3);
}

TEST(InputError, ARunOverTheEventLimitNamesTheCauseAndTheFlag) {
  EXPECT_THAT(error_from(clean, {"faults.classes.tray.mtbf=1ms"}),
              AllOf(StartsWith("test.yaml:5: faults.classes.tray: "),
                    HasSubstr("over the limit of 1e+09"), HasSubstr("--max-events")));
}

}  // namespace
}  // namespace racksim::testing

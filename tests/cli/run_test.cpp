// `racksim run` and the library's interface, as their users meet them.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "racksim/racksim.hpp"
#include "scenario/builtins.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using Json = nlohmann::ordered_json;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

std::vector<std::string> lines_of(const std::string& text) {
  return split(text.substr(0, text.size() - 1), '\n');
}

void expect_fits_a_screen(const std::string& text, std::size_t lines = 36) {
  EXPECT_LE(lines_of(text).size(), lines) << text;
  for (const std::string& line : lines_of(text)) {
    EXPECT_LE(display_width(line), 80U) << line;
  }
}

class RunCommand : public ::testing::Test {
 protected:
  RunCommand() {
    scratch.write("small.yaml", "extends: prometheus-32k\nduration: 10d\nreplications: 5\n");
    scratch.write("rollback.yaml", read_file(source_path("tests/cases/rollback.yaml")));
  }

  Scratch scratch;
};

TEST_F(RunCommand, TheReportOfEachBuiltInScenarioFitsAScreen) {
  for (const std::string& name : builtin::names(builtin::scenarios)) {
    const std::string text = scratch.succeed("racksim run --replications 3 " + name +
                                             (name == "prometheus-1m" ? " --set duration=2d" : ""));
    // Only a run with prices, power, parts and a finishing date has more to tell than a screen
    // holds.
    expect_fits_a_screen(text, name == "buy-140k" ? 48 : 36);
    EXPECT_THAT(text,
                AllOf(StartsWith(name + ": "), HasSubstr("█"), HasSubstr("Costliest causes"),
                      HasSubstr(name.starts_with("andromeda") ? "\nServing\n" : "\nSpares\n")));
    // Nothing in bag-cut is random.
    EXPECT_EQ(text.find("95% interval") == std::string::npos, name == "bag-cut") << text;
  }
}

TEST_F(RunCommand, TheReportShowsAKnownAnswer) {
  EXPECT_THAT(scratch.succeed("racksim run rollback.yaml"),
              AllOf(StartsWith("rollback: 70.0% goodput, interrupted every 1.67 h\n"),
                    ContainsRegex("Lost work +20.00%"), ContainsRegex("script +30.00% +64 +1\n")));
  EXPECT_THAT(scratch.succeed("racksim run rollback.yaml --set faults=null"),
              AllOf(StartsWith("rollback: 100.0% goodput; nothing in it can fail\n"),
                    ContainsRegex("MTBI, GPU-hours +none")));
}

TEST_F(RunCommand, JsonHasTheDocumentedFields) {
  const Json result = Json::parse(scratch.succeed("racksim run rollback.yaml --format json"));
  EXPECT_EQ(result.at("format"), 1);
  EXPECT_EQ("racksim " + result.at("racksim").get<std::string>() + "\n",
            scratch.succeed("racksim --version"));
  EXPECT_EQ(result.at("scenario").at("seed"), 1);
  EXPECT_EQ(result.at("cluster").at("gpus").dump(), "144");
  EXPECT_EQ(result.at("replications"), 1);
  EXPECT_EQ(result.at("metrics").at("goodput").dump(),
            R"({"mean":0.7,"ci95":[0.7,0.7],"p5":0.7,"p50":0.7,"p95":0.7})");
  EXPECT_EQ(result.at("ledger").at("lost_work").at("mean"), 0.2);
  EXPECT_EQ(result.at("causes").at("script").at("lost_gpu_hours"), 64);
}

TEST_F(RunCommand, JsonIsTheSameBytesWhateverTheJobsAndChangesWithTheSeed) {
  const std::string run = "racksim run small.yaml --format json ";
  const std::string alone = scratch.succeed(run + "--jobs 1");
  EXPECT_GT(Json::parse(alone)["metrics"]["interruptions"]["mean"], 0);
  EXPECT_EQ(scratch.succeed(run + "--jobs 2"), alone);
  EXPECT_EQ(scratch.succeed(run + "-j 7"), alone);
  EXPECT_NE(Json::parse(scratch.succeed(run + "--seed 2"))["metrics"],
            Json::parse(alone)["metrics"]);
}

TEST_F(RunCommand, TheScenarioInAResultRunsAgainToTheSameBytes) {
  for (const std::string flags : {"", "--set job.checkpoint.interval=auto --seed 9",
                                  "--set faults.preset=llama3 --set faults.classes.hbm=null"}) {
    const std::string first = scratch.succeed("racksim run small.yaml --format json " + flags);
    scratch.write("scenario.json", Json::parse(first)["scenario"].dump());
    scratch.write("result.json", first);
    EXPECT_EQ(scratch.succeed("racksim run scenario.json --format json"), first);
    EXPECT_EQ(scratch.succeed("racksim run - --format json < result.json"), first);
  }
}

TEST_F(RunCommand, CsvHasTheFiguresOfTheJson) {
  EXPECT_EQ(scratch.succeed("racksim run small.yaml -o a.csv && racksim run small.yaml -o a.json"),
            "");
  const auto lines = lines_of(scratch.read("a.csv"));
  ASSERT_EQ(lines.size(), 2U);
  const auto header = split(lines[0], ',');
  const auto cells = split(lines[1], ',');
  ASSERT_EQ(header.size(), cells.size());
  std::map<std::string, std::string> row;
  for (std::size_t i = 0; i < header.size(); ++i) row[header[i]] = cells[i];
  const Json metrics = Json::parse(scratch.read("a.json"))["metrics"];
  EXPECT_TRUE(metrics["tokens_per_second"]["mean"].is_null());
  for (const auto& [name, estimate] : metrics.items()) {
    if (estimate["mean"].is_null()) {
      EXPECT_EQ(row.at(name) + row.at(name + "_lo") + row.at(name + "_hi"), "") << name;
      continue;
    }
    EXPECT_EQ(std::stod(row.at(name)), estimate["mean"]) << name;
    EXPECT_EQ(std::stod(row.at(name + "_lo")), estimate["ci95"][0]) << name;
    EXPECT_EQ(std::stod(row.at(name + "_hi")), estimate["ci95"][1]) << name;
  }
  EXPECT_EQ(row.at("cluster.domains"), "523");
}

TEST_F(RunCommand, EventsAreJsonLinesInOrderAndChangeNothing) {
  const std::string run = "racksim run small.yaml --format json ";
  EXPECT_EQ(scratch.succeed(run + "--events 0.jsonl"), scratch.succeed(run));
  scratch.succeed(run + "--events 1.jsonl --events-replication 1");
  EXPECT_NE(scratch.read("0.jsonl"), scratch.read("1.jsonl"));

  const Json result = Json::parse(scratch.succeed(run + "--replications 1"));
  std::map<std::string, int> counts;
  double time = 0;
  for (const std::string& line : lines_of(scratch.read("0.jsonl"))) {
    const Json event = Json::parse(line);
    EXPECT_GE(event.at("time"), time);
    time = event.at("time");
    ++counts[event.at("event")];
  }
  EXPECT_EQ(time, 10 * 86400);
  EXPECT_GT(counts["interruption"], 0);
  EXPECT_EQ(counts["interruption"], result["metrics"]["interruptions"]["mean"]);
}

TEST_F(RunCommand, OddNamesStayText) {
  const std::string name = "=1+1, \"né\" {} %s\n\x1b[2J" + std::string(100, 'x');
  Json scenario = {{"extends", "rollback.yaml"}, {"name", name}};
  scenario["faults"]["script"] = {
      {{"at", "1min"}, {"component", "host"}, {"index", 0}, {"repair", "1h"}, {"cause", name}}};
  scratch.write("odd.json", scenario.dump());

  const std::string text = scratch.succeed("racksim run odd.json --events events");
  expect_fits_a_screen(text);
  EXPECT_THAT(text, AllOf(HasSubstr(R"(  =1+1, "né" {} %s\n\x1b[2J)"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(scratch.read("events"), HasSubstr(R"("cause":)" + Json(name).dump()));
  const Json result = Json::parse(scratch.succeed("racksim run odd.json --format json"));
  EXPECT_EQ(result["scenario"]["name"], name);
  EXPECT_TRUE(result["causes"].contains(name));
  EXPECT_THAT(lines_of(scratch.succeed("racksim run odd.json --format csv")).at(1),
              StartsWith(R"("'=1+1, ""né"" {} %s\n\x1b[2Jxxx)"));
}

TEST_F(RunCommand, NoOutputReplacesTheScenarioOrAnotherOutput) {
  const std::string before = scratch.read("small.yaml");
  for (const std::string flags : {"-o ./small.yaml", "--events small.yaml", "--events -",
                                  "-o new --events new", "-o new --events ./new"}) {
    const Outcome outcome = scratch.shell("racksim run small.yaml " + flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr("Name another file"));
  }
  EXPECT_EQ(scratch.read("small.yaml"), before);
  EXPECT_THAT(scratch.files(), ElementsAre("rollback.yaml", "small.yaml"));
}

TEST_F(RunCommand, AnOpenDescriptorIsAddedTo) {
  scratch.write("log", "earlier\n");
  scratch.succeed("racksim run rollback.yaml -o /dev/fd/3 3>>log");
  EXPECT_THAT(scratch.read("log"), StartsWith("earlier\nrollback: "));
}

TEST_F(RunCommand, AFullDiskIsAFailureThatKeepsTheOldFile) {
  const Outcome full = scratch.shell("racksim run rollback.yaml > /dev/full");
  EXPECT_EQ(full.status, 3);
  EXPECT_THAT(full.err, HasSubstr("cannot write standard output: No space left on device"));

  scratch.write("old.out", "old");
  for (const std::string flag : {"-o", "--events"}) {
    const Outcome limited =
        scratch.shell("ulimit -f 1; racksim run small.yaml " + flag + " old.out");
    EXPECT_EQ(limited.status, 3);
    EXPECT_THAT(limited.err, HasSubstr("cannot write old.out"));
  }
  EXPECT_EQ(scratch.read("old.out"), "old");
  EXPECT_THAT(scratch.files(), ElementsAre("old.out", "rollback.yaml", "small.yaml"));
}

// The events of a year are more than a pipe holds.
TEST_F(RunCommand, AClosedPipeIsAFailure) {
  const Outcome outcome =
      scratch.shell("racksim run small.yaml --set duration=1y --events - -o report | true");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write standard output: Broken pipe"));
}

TEST_F(RunCommand, TheProgressBarIsForTerminalsOnly) {
  const std::string run = "racksim run small.yaml --format csv";
  const Outcome piped = scratch.shell(run);
  EXPECT_EQ(piped.err, "");
  const std::string on_terminal = "script -qec '" + run + " > result' /dev/null";
  EXPECT_THAT(scratch.succeed("TERM=xterm " + on_terminal),
              AllOf(HasSubstr("1/5 replications"), EndsWith("\r\x1b[K")));
  EXPECT_EQ(scratch.read("result"), piped.out);
  EXPECT_EQ(scratch.succeed("TERM=dumb " + on_terminal), "");
}

TEST_F(RunCommand, TheEventLimitCanBeMoved) {
  EXPECT_EQ(scratch.shell("racksim run small.yaml --max-events 100").status, 2);
  EXPECT_EQ(scratch.shell("racksim run small.yaml --max-events 1e6").status, 0);
}

TEST_F(RunCommand, TheLibraryGivesTheSameResult) {
  const auto result = simulate(load(scratch.path("small.yaml"), {"seed=3"}), 2);
  const std::string json = scratch.succeed("racksim run small.yaml --seed 3 --format json");
  EXPECT_EQ(to_json(*result), json);
  EXPECT_EQ(figure(*result, "ledger.detect").mean, Json::parse(json)["ledger"]["detect"]["mean"]);
  EXPECT_THAT([&] { figure(*result, "godput"); }, ThrowsMessage<InputError>(HasSubstr("goodput")));
  EXPECT_THAT([] { load("prometheus-32k", {"seed=x"}); },
              ThrowsMessage<InputError>(StartsWith("setting: seed: found 'x'")));
  EXPECT_THAT([] { simulate(nullptr); }, ThrowsMessage<InputError>(HasSubstr("load()")));
}

}  // namespace
}  // namespace racksim::testing

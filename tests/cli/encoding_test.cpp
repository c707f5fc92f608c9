// --encoding, and bytes that cannot be decoded.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Encoding : public ::testing::Test {
 protected:
  Encoding() {
    scratch.write("site.yaml", site);
    scratch.write("log.csv", log);
  }

  void recode(const std::string& from, const std::string& encoding, const std::string& to) const {
    scratch.succeed("iconv -f utf-8 -t " + encoding + " " + from + " >" + to);
  }
  std::string json_of(const std::string& arguments) const {
    return scratch.succeed("racksim " + arguments + " --format json");
  }
  std::string refusal_of(const std::string& arguments) const {
    const Outcome outcome = scratch.shell("racksim " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    return outcome.err;
  }

  const std::string site = R"(name: Süd
duration: 2d
warmup: 0s
replications: 5
faults:
  classes:
    Lüfter: {component: host, mtbf: 100h, repair: 1h}
    Läufer: {component: host, mtbf: 200h, repair: 1h}
job:
  gpus: 128
expect: {goodput: {min: 1%}}
)";
  const std::string log = R"(host,start,end,cause,remark
nö,2026-03-01 14:00,2026-03-01 15:30,Lüfter,
nä,2026-03-01 15:00,2026-03-02 14:00,gpu,
n3,2026-03-05 15:00,2026-03-06 14:00,gpu,)";
  const std::string fit = "fit --hosts 8 --gpus-per-host 8 --model replay ";
  Scratch scratch;
};

TEST_F(Encoding, AStrayByteInACommentChangesNothing) {
  scratch.write("stray.yaml", "# Caf\xe9\n" + site + "x-note: caf\xe9  # \xff\n");
  EXPECT_EQ(json_of("run stray.yaml"), json_of("run site.yaml"));
}

TEST_F(Encoding, EachCommandThatReadsAScenarioTakesIt) {
  recode("site.yaml", "windows-1252", "latin.yaml");
  for (const std::string command :
       {"run --format json", "validate", "check", "size", "topology",
        "compare --vary job.gpus=64,128", "sweep --vary job.gpus=64,128",
        "optimize --vary job.gpus=64,128 --maximize goodput",
        "sensitivity --vary job.gpus=64,128"}) {
    EXPECT_EQ(scratch.succeed("racksim " + command + " --encoding windows-1252 - <latin.yaml 2>&1"),
              scratch.succeed("racksim " + command + " - <site.yaml 2>&1"));
  }
}

// These stand-ins keep what they are given, and submit nothing.
TEST_F(Encoding, ReachesTheTasksOfASlurmArray) {
  scratch.shell(R"sh(
    mkdir bin
    printf '#!/bin/sh\nfor script; do :; done\ncp "$script" submitted\nexit 1\n' >bin/sbatch
    for name in scontrol squeue scancel sacctmgr; do printf '#!/bin/sh\n' >bin/$name; done
    chmod +x bin/*
    PATH=$PWD/bin:$PATH racksim sweep site.yaml --vary seed=1,2 --slurm --store store --encoding latin1)sh");
  EXPECT_THAT(scratch.read("submitted"), HasSubstr("--encoding=latin1"));
}

TEST_F(Encoding, HoldsForExtendedFilesButNotForWhatRacksimWrote) {
  recode("site.yaml", "windows-1252", "latin.yaml");
  scratch.write("child.yaml",
                "extends: latin.yaml\nname: S\xfc"
                "d\n");
  const std::string expected = json_of("run site.yaml");
  EXPECT_EQ(json_of("run child.yaml --encoding latin1"), expected);

  scratch.write("result.json", expected);
  EXPECT_EQ(json_of("run result.json --encoding latin1"), expected);
  scratch.succeed(
      "racksim check site.yaml --baseline b.json --update && "
      "racksim check latin.yaml --baseline b.json --encoding latin1");
  scratch.succeed("racksim " + fit + "log.csv -o model.yaml");
  scratch.write("fitted.yaml", "extends: [latin.yaml, model.yaml]\n");
  EXPECT_THAT(json_of("run fitted.yaml --encoding latin1"), HasSubstr("Lüfter"));
}

TEST_F(Encoding, NamesThatCannotBeDecodedStayApartAndAreToldOf) {
  scratch.write("names.yaml",
                "job: {gpus: 64}\nreplications: 2\nfaults:\n  classes:\n"
                "    n\xe4: {component: host, mtbf: 100h, repair: 1h}\n"
                "    n\xf6: {component: host, mtbf: 100h, repair: 1h}\n");
  const auto result = nlohmann::json::parse(json_of("run names.yaml"));
  EXPECT_EQ(result.at("causes").size(), 2);
  EXPECT_THAT(result.at("warnings").dump(),
              AllOf(HasSubstr("names.yaml:5"), HasSubstr("--encoding")));

  scratch.write("unit.yaml", "job:\n  gpus: 64\n  step: 500\xb5s\n");
  EXPECT_THAT(
      refusal_of("validate unit.yaml"),
      AllOf(HasSubstr("unit.yaml:3: a byte here cannot be decoded"), HasSubstr("--encoding")));
}

TEST_F(Encoding, AScenarioInUtf16NeedsNoFlag) {
  // In UTF-16 these two letters hold the bytes of a newline and of a carriage return.
  scratch.write("wide.yaml", site + "description: 上č\npower: null\n");
  const std::string expected = json_of("run wide.yaml");
  for (const std::string encoding : {"utf-16", "utf-16le", "utf-16be", "utf-32"}) {
    recode("wide.yaml", encoding, "recoded.yaml");
    EXPECT_EQ(json_of("run recoded.yaml"), expected) << encoding;
    EXPECT_EQ(json_of("run recoded.yaml --encoding " + encoding), expected) << encoding;
  }
}

TEST_F(Encoding, NoPartOfAScenarioInUtf16IsDroppedSilently) {
  const auto refusal_in_utf16 = [&](const std::string& text) {
    scratch.write("slip.yaml", "extends: prometheus-32k\n" + text);
    recode("slip.yaml", "utf-16", "wide.yaml");
    return refusal_of("validate wide.yaml");
  };
  EXPECT_THAT(refusal_in_utf16("faults:\nseed: 2\n"),
              HasSubstr("wide.yaml:2: faults: found nothing"));
  EXPECT_THAT(refusal_in_utf16("name: \"ours\nseed: 2\n"), HasSubstr("a quote is still open"));
  EXPECT_THAT(refusal_in_utf16("seed: 2\nseed: 3\n"),
              HasSubstr("wide.yaml:3: seed: this key is given twice"));
  scratch.write("sheet.xlsx", std::string("PK\3\4\0\0", 6));
  EXPECT_THAT(refusal_of("validate sheet.xlsx"), HasSubstr("this is not plain text"));
}

TEST_F(Encoding, ALogIsReadInTheOneThatIsNamed) {
  const std::string expected = json_of(fit + "log.csv");
  for (const std::string encoding : {"windows-1252", "utf-16"}) {
    recode("log.csv", encoding, "recoded.csv");
    EXPECT_EQ(json_of(fit + "recoded.csv --encoding " + encoding), expected);
  }
  EXPECT_THAT(refusal_of(fit + "recoded.csv"),
              AllOf(HasSubstr("recoded.csv:1: "), HasSubstr("--encoding utf-16")));
  scratch.write("stray.csv", log + "caf\xe9\n");
  EXPECT_EQ(json_of(fit + "stray.csv"), expected);
}

TEST_F(Encoding, HostsThatCannotBeDecodedStayApartAndAreToldOf) {
  recode("log.csv", "windows-1252", "latin.csv");
  const auto found = nlohmann::json::parse(json_of(fit + "latin.csv"));
  EXPECT_EQ(found.at("halves"), nlohmann::json::parse(json_of(fit + "log.csv")).at("halves"));
  EXPECT_EQ(found.at("log").at("hosts_with_outages"), 3);
  EXPECT_THAT(found.at("notes").dump(), HasSubstr("--encoding: 2 rows (lines 2, 3)"));

  scratch.write("events.json",
                "[{\"node_id\": \"n\xe4\", \"event_time\": 1, \"event_type\": \"fault_start\"},\n"
                "{\"node_id\": \"n\xf6\", \"event_time\": 2, \"event_type\": \"fault_start\"},\n"
                "{\"node_id\": \"n\xe4\", \"event_time\": 4, \"event_type\": \"fault_end\"}]");
  EXPECT_THAT(json_of(fit + "events.json"), HasSubstr("--encoding: 2 rows (lines 1, 2)"));

  scratch.write("space.csv", log +
                                 "\nn4,2026-03-07\xa0"
                                 "15:00,2026-03-08 14:00,gpu,\n");
  EXPECT_THAT(refusal_of(fit + "space.csv"),
              HasSubstr("space.csv:5: a byte here cannot be decoded"));
  EXPECT_THAT(refusal_of(fit + "log.csv --columns host=x"), Not(HasSubstr("--encoding")));
}

}  // namespace
}  // namespace racksim::testing

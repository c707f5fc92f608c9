// Each output holds the format that its ending promises, or is refused.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

class FileEndings : public ::testing::Test {
 protected:
  void SetUp() override {
    scratch.write("a.yaml",
                  "{duration: 1h, replications: 2, job: {gpus: 64}, expect: {goodput: {min: 1%}}}");
  }

  std::string refusal(const std::string& command) const {
    const Outcome outcome = scratch.shell("racksim " + command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(scratch.files(), ElementsAre("a.yaml")) << command;
    return outcome.err;
  }

  Scratch scratch;
  const std::vector<std::string> with_a_page = {
      "run a.yaml", "compare a.yaml --vary job.step=1s,2s", "sweep a.yaml --vary seed=1,2",
      "optimize a.yaml --vary job.step=1s,2s --maximize goodput",
      "sensitivity a.yaml --vary job.step=1s,2s"};
  const std::vector<std::string> without_a_page = {"check a.yaml", "size a.yaml", "topology a.yaml",
                                                   "list",         "schema",      "init"};
};

TEST_F(FileEndings, HtmlIsTheReportWithCharts) {
  for (const std::string& command : with_a_page) {
    EXPECT_EQ(scratch.succeed("rm -f r.HTML; racksim " + command + " -o r.HTML"),
              scratch.succeed("racksim " + command));
    EXPECT_THAT(scratch.read("r.HTML"), HasSubstr("</html>")) << command;
  }
}

TEST_F(FileEndings, AFormatThatTheCommandLacksIsRefused) {
  for (const std::string& command : with_a_page) {
    EXPECT_THAT(refusal(command + " -o r.ods"),
                HasSubstr("'r.ods' would hold plain text, and not what its ending promises. Name "
                          "a file that ends in .txt, .json, .csv, .xlsx or .html"));
  }
  for (const std::string& command : without_a_page) {
    for (const char* const name : {" -o r.html", " -o r.xlsx", " -o r.json.gz"})
      EXPECT_THAT(refusal(command + name), HasSubstr("not what its ending promises"));
  }
  EXPECT_THAT(refusal("init mine.json"), HasSubstr("would hold YAML"));
  EXPECT_THAT(refusal("run a.yaml -o r.dot"), HasSubstr("would hold plain text"));
  EXPECT_THAT(refusal("topology a.yaml -o r.svg"), HasSubstr(".csv or .dot"));
  EXPECT_THAT(refusal("fit log.csv --hosts 1 --gpus-per-host 8 -o r.html"),
              AllOf(HasSubstr("ends in .yaml"), HasSubstr("--html FILE")));
}

TEST_F(FileEndings, AnEndingThatContradictsItsFlagIsRefused) {
  for (const auto& [command, ending] : {std::pair("run a.yaml --format json -o r.csv", ".json"),
                                        {"run a.yaml --format csv -o r.html", ".csv"},
                                        {"run a.yaml --html r.pdf", ".html"},
                                        {"run a.yaml --events r.csv", ".jsonl"},
                                        {"run a.yaml --events r.json", ".jsonl"},
                                        {"run a.yaml --outages r.xlsx", ".csv"},
                                        {"run a.yaml --timeline r.html", ".json"},
                                        {"check a.yaml --junit r.json", ".xml"},
                                        {"check a.yaml --baseline r.csv --update", ".json"}}) {
    EXPECT_THAT(refusal(command), HasSubstr(std::string("Name a file that ends in ") + ending));
  }
  EXPECT_THAT(refusal("run a.yaml -o r.html --html s.html"), HasSubstr("Drop one of the two"));
}

TEST_F(FileEndings, TheEndingChoosesAmongTheCommandsFormats) {
  EXPECT_EQ(scratch.succeed("racksim schema -o r.md; cat r.md"),
            scratch.succeed("racksim schema --format markdown"));
  EXPECT_EQ(scratch.succeed("racksim topology a.yaml -o r.gv; cat r.gv"),
            scratch.succeed("racksim topology a.yaml --format dot"));
  EXPECT_THAT(scratch.succeed("racksim run a.yaml -o r.yml; cat r.yml"), StartsWith("{"));
  EXPECT_THAT(scratch.succeed("racksim size a.yaml -o r.JSON; cat r.JSON"), StartsWith("{"));
}

TEST_F(FileEndings, AnEndingThatNamesNoFormatTakesAny) {
  for (const std::string name : {"r", "r.txt", "r.out", "run-1.5"}) {
    EXPECT_THAT(scratch.succeed("racksim size a.yaml --format json -o " + name), IsEmpty());
    EXPECT_THAT(scratch.read(name), StartsWith("{"));
    EXPECT_THAT(scratch.succeed("racksim size a.yaml -o " + name), IsEmpty());
    EXPECT_THAT(scratch.read(name), Not(StartsWith("{")));
  }
}

}  // namespace
}  // namespace racksim::testing

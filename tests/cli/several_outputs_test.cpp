// --also and --runs, scenarios that are written on the command line, and the job summary.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::string brief_run =
    "racksim run '{extends: prometheus-32k, duration: 2d, replications: 3}' ";

TEST(Also, WritesWhatEachFormatWouldAlone) {
  const Scratch scratch;
  EXPECT_EQ(scratch.succeed(brief_run + "--format json --also r.csv --also r.txt"),
            scratch.succeed(brief_run + "--format json"));
  EXPECT_EQ(scratch.read("r.csv"), scratch.succeed(brief_run + "--format csv"));
  EXPECT_EQ(scratch.read("r.txt"), scratch.succeed(brief_run));
}

TEST(Also, OverwritesNothingThatTheCommandReadsOrWrites) {
  const Scratch scratch;
  scratch.write("own.json", R"({"extends": "prometheus-32k"})");
  for (const auto& [flags, message] : {std::pair("--also own.json", "is the scenario"),
                                       {"--also r.csv --runs r.csv", "--also goes there as well"},
                                       {"--also r.csv -o r.csv", "the result goes there as well"},
                                       {"--also r.pdf", "Use .txt, .json, .csv or .xlsx"}}) {
    const Outcome outcome = scratch.shell(std::string("racksim run own.json ") + flags);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(InlineScenario, GoesByItsPlaceAndKeepsItsFoldersOutOfAReport) {
  const Scratch scratch;
  scratch.succeed("mkdir private; echo '{duration: 1h, job: {gpus: 64}}' > private/a.yaml");
  EXPECT_THAT(scratch.succeed("racksim compare \"{extends: $PWD/private/a.yaml}\" "
                              "'{extends: private/a.yaml, seed: 2}' --format csv"),
              HasSubstr("\nscenario 2,scenario 1,goodput"));
  scratch.succeed("racksim run \"{extends: $PWD/private/a.yaml}\" --html r.html");
  EXPECT_THAT(scratch.read("r.html"),
              AllOf(HasSubstr("extends: a.yaml"), Not(HasSubstr("private/"))));
}

TEST(JobSummary, IsAddedOnGitHubWithTheUsersTextAsText) {
  const Scratch scratch;
  scratch.write("a|*b*.yaml", "{duration: 1h, job: {gpus: 64}, expect: {goodput: {max: 5%}}}");
  scratch.write("summary.md", "earlier\n");
  const std::string check = "GITHUB_STEP_SUMMARY=summary.md racksim check ";
  EXPECT_EQ(scratch.shell(check + "a*.yaml").status, 1);
  EXPECT_THAT(
      scratch.read("summary.md"),
      AllOf(StartsWith("earlier\n### racksim check failed\n"),
            HasSubstr("| **missed** | <code>a&#124;&#42;b&#42;.yaml</code> | <code>goodput")));
  EXPECT_EQ(scratch.shell(check + "gone.yaml").status, 2);
  EXPECT_THAT(scratch.read("summary.md"), HasSubstr("there is no file"));
}

}  // namespace
}  // namespace racksim::testing

// Each value of a scenario with its source.
#include "scenario/assumptions.hpp"

#include <gmock/gmock.h>

#include "scenario/builtins.hpp"
#include "study/sweep/store.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::map<std::string, std::string> assumed_rows(const std::string& yaml,
                                                const std::vector<std::string>& settings = {}) {
  std::map<std::string, std::string> rows;
  for (const Assumption& each : assumptions_of(*scenario_from(yaml, settings)).values)
    rows[each.key] = each.value + " | " + each.source;
  return rows;
}

const std::string sourced = R"(# Our site.
faults:
  preset: llama3
  classes: {hbm: {scale: 2}}
  script: [{at: 1h, component: host, index: 0, repair: 1h}]
job:
  gpus: 128    # A guess.
  recovery:
    detect: 2min
    restart: 4min
sources:
  job.recovery.restart: Timed in March.
  job.recovery: From the runbook.
  faults.script.0: The drill.
  faults.classes.hbm.scale: Our returns.
)";

TEST(Assumptions, ComeWithTheSourcesThatTheirFileStates) {
  auto rows = assumed_rows(sourced, {"job.step=5s"});
  EXPECT_EQ(rows["job.gpus"], "128 | test.yaml:7");
  EXPECT_EQ(rows["job.recovery.detect"], "2min | From the runbook. (test.yaml:9)");
  EXPECT_EQ(rows["job.recovery.restart"], "4min | Timed in March. (test.yaml:10)");
  EXPECT_EQ(rows["job.recovery.restart_fails"], "0% | default");
  EXPECT_EQ(rows["job.step"], "5s | --set");
  EXPECT_THAT(rows["faults.script.0"], EndsWith("| The drill. (test.yaml:5)"));
  EXPECT_THAT(rows["faults.classes.hbm"], EndsWith("; scale: Our returns. (test.yaml:4)"));
  EXPECT_THAT(rows["job.checkpoint.persist"], StartsWith("1min | default: "));
  EXPECT_THAT(rows["cluster.spares.gpus_per_domain"], StartsWith("8 | default: "));
  EXPECT_THAT(rows["fabrics.nsf.bag_oversubscription"],
              StartsWith("4.98 | Reported. (built-in nsf:"));
}

TEST(Assumptions, LoseASourceWithItsValue) {
  auto rows = assumed_rows(sourced, {"job.recovery.restart=9min"});
  EXPECT_EQ(rows["job.recovery.restart"], "9min | --set");
  EXPECT_THAT(rows["job.recovery.detect"], HasSubstr("From the runbook."));
}

TEST(Assumptions, ASourceChangesNoPointOfAStore) {
  EXPECT_EQ(point_key(*scenario_from(sourced), {}),
            point_key(*scenario_from(sourced.substr(0, sourced.find("sources:"))), {}));
}

TEST(Assumptions, ASourceNamesAKeyOfItsFile) {
  EXPECT_THAT(
      error_from(sourced + "  job.recovery.restrat: Timed."),
      ::testing::AllOf(
          StartsWith("test.yaml:16: sources.job.recovery.restrat: this file gives no such key"),
          HasSubstr("did you mean 'job.recovery.restart'?")));
  EXPECT_THAT(error_from(sourced + "  job: {gpus: Counted.}"),
              HasSubstr("expected text after a dotted key"));
  EXPECT_THAT(error_from("job: {gpus: 64}\nsources: [a]"),
              HasSubstr("expected a map from dotted keys"));
  EXPECT_THAT(error_from(sourced, {"sources.job.gpus=Counted."}),
              HasSubstr("a setting cannot change it"));
}

// A report shows a comment without the lines around it.
TEST(Assumptions, OfTheBuiltInScenariosStandAlone) {
  for (const std::string& name : builtin::names("scenarios")) {
    const Assumptions found = assumptions_of(*load_scenario(name, {}));
    for (const Assumption& each : found.values) {
      if (each.source.find(" (built-in") == std::string::npos) continue;
      EXPECT_THAT(each.source, ::testing::MatchesRegex("[^a-z].*[.0-9] \\(built-in .*"));
    }
    for (const FileNote& note : found.notes)
      EXPECT_THAT(note.text, ::testing::EndsWith(".")) << name;
  }
}

}  // namespace
}  // namespace racksim::testing

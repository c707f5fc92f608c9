// `racksim compare` and `racksim sensitivity`.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/studies.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST_F(Studies, CompareSaysWhatItCanTell) {
  EXPECT_THAT(succeed("racksim compare base.yaml --vary job.recovery.detect=1min,10s"),
              HasSubstr("points higher"));
  EXPECT_THAT(succeed("racksim compare base.yaml --vary job.recovery.detect=1min,10s"),
              HasSubstr("the same"));
  // Another name draws other faults at the same rate.
  const std::string rename =
      "--vary 'faults={preset: null, classes: {a: {component: gpu, mtbf: 5y, repair: 1h}}},"
      "{preset: null, classes: {b: {component: gpu, mtbf: 5y, repair: 1h}}}'";
  EXPECT_THAT(succeed("racksim compare base.yaml " + rename), HasSubstr("too small to tell"));
  scratch.write("other.yaml", "extends: base.yaml\nseed: 9\nreplications: 3\n");
  const nlohmann::json paired =
      nlohmann::json::parse(succeed("racksim compare base.yaml other.yaml --format json"));
  EXPECT_EQ(paired["differences"][0]["metrics"]["goodput"],
            nlohmann::json::parse(R"({"mean": 0, "ci95": [0, 0], "significant": false})"));
}

// In the order of their rows, by the first letters of their names.
std::string order_in(const std::string& table) {
  std::string order;
  for (const char* rank : {"\n  1  ", "\n  2  ", "\n  3  "})
    order += table.at(table.find(rank) + 6);
  return order;
}

TEST_F(Studies, CompareRanksManyUnderTheirNames) {
  scratch.write("a.yaml", "{extends: base.yaml, name: middling}");
  scratch.write("b.yaml", "{extends: base.yaml, name: slow, job: {recovery: {detect: 9min}}}");
  scratch.write("c.yaml", "{extends: base.yaml, name: quick, job: {recovery: {detect: 1s}}}");
  const std::string command = "racksim compare a.yaml b.yaml c.yaml";
  const std::string table = succeed(command);
  EXPECT_THAT(table, AllOf(HasSubstr("Of 3, quick has the highest goodput"), HasSubstr("█")));
  EXPECT_EQ(order_in(table), "qms");
  EXPECT_EQ(order_in(succeed(command + " --figure mtbi_gpu_hours")), "smq");
  EXPECT_THAT(succeed(command + " --figure ledger.detect"), HasSubstr("quick has the lowest"));
  const nlohmann::json ranking =
      nlohmann::json::parse(succeed(command + " --format json")).at("ranking");
  EXPECT_EQ(ranking.at(2).at("name"), "b.yaml");
  EXPECT_LT(ranking.at(2).at("against_best").at("ci95").at(1), 0);
  EXPECT_THAT(scratch.shell(command + " --figure cost.total").err,
              HasSubstr("no scenario gives it"));
}

TEST_F(Studies, CompareTakesTheSweepOfAScenarioThatIsNamedAlone) {
  scratch.write("designs.yaml", R"(
extends: base.yaml
sweep: {zip: true, vary: {name: [slow, quick, middling], job.recovery.detect: [9min, 1s, 1min]}}
)");
  EXPECT_EQ(order_in(succeed("racksim compare designs.yaml")), "qms");
}

// Some 300 interruptions, each an hour longer, take most of the 20 days.
TEST_F(Studies, OneReplicationDoesNotCallALargeChangeSmall) {
  for (const std::string command : {"compare", "sensitivity"}) {
    EXPECT_THAT(succeed("racksim " + command +
                        " base.yaml --replications 1 --vary job.recovery.detect=1min,1h"),
                AllOf(HasSubstr("nsure from one replication"), Not(HasSubstr("small to tell"))));
  }
}

}  // namespace
}  // namespace racksim::testing

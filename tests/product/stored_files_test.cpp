// What each release stored opens whole in this one. tests/stored/record.sh wrote the files.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.hpp"
#include "study/sweep/summary.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

std::vector<std::string> stored_releases() {
  std::vector<std::string> versions;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/stored"))) {
    if (entry.is_directory()) versions.push_back(entry.path().filename());
  }
  return versions;
}

// A later release may add fields, and give a value where there was none.
void expect_each_field_of(const nlohmann::json& stored, const nlohmann::json& now) {
  const nlohmann::json fields = stored.flatten();
  for (const auto& [field, value] : fields.items()) {
    const nlohmann::json::json_pointer place(field);
    if (!now.contains(place)) {
      ADD_FAILURE() << field << " is gone";
    } else if (value.is_number() && now.at(place).is_number()) {
      EXPECT_NEAR(now.at(place).get<double>(), value.get<double>(),
                  1e-9 * std::abs(value.get<double>()))
          << field;
    } else if (!value.is_null() && field != "/racksim") {
      EXPECT_EQ(now.at(place), value) << field;
    }
  }
}

class StoredBy : public ::testing::TestWithParam<std::string> {
 protected:
  StoredBy() {
    std::filesystem::copy(source_path("tests/stored/" + GetParam()), scratch.path(),
                          std::filesystem::copy_options::recursive);
  }

  nlohmann::json stored(const std::string& name) const {
    return nlohmann::json::parse(scratch.read(name));
  }
  nlohmann::json json_from(const std::string& arguments) const {
    return nlohmann::json::parse(scratch.succeed("racksim " + arguments + " --format json"));
  }
  std::vector<std::string> lines_from(const std::string& script) const {
    return split(trim(scratch.succeed(script)), '\n');
  }

  Scratch scratch;
};

TEST_P(StoredBy, ScenariosAndFittedModelsMeetTheirExpectations) {
  EXPECT_THAT(scratch.succeed("racksim check $(ls *.yaml | grep -v -- -model)"),
              ::testing::Not(::testing::HasSubstr("no expect block")));
}

TEST_P(StoredBy, FittedModelsReplaceTheClassesThatTheyInherit) {
  for (const std::string model : {"poisson", "resample"}) {
    scratch.write("ours.yaml", "extends: [meta-sparing, " + model + "-model.yaml]\n");
    const nlohmann::json result = json_from("run ours.yaml --replications 1 --set duration=1d");
    // A model of 0.1.0 replaces all classes, and a later one leaves that of the racks.
    EXPECT_EQ(result.at("causes").size(), GetParam() == "0.1.0" ? 1U : 2U) << model;
  }
}

TEST_P(StoredBy, AResultRunsAgainToEachOfItsFields) {
  expect_each_field_of(stored("result.json"), json_from("run result.json"));
}

TEST_P(StoredBy, AnEventLogIsWrittenAgainInItsOrder) {
  const auto lines = lines_from("racksim run result.json -o report --events -");
  auto line = lines.begin();
  for (const std::string& text : lines_from("cat events.jsonl")) {
    const auto event = nlohmann::json::parse(text);
    line = std::find_if(line, lines.end(), [&](const std::string& other) {
      return nlohmann::json::parse(other).at("event") == event.at("event");
    });
    ASSERT_NE(line, lines.end()) << text;
    expect_each_field_of(event, nlohmann::json::parse(*line++));
  }
}

TEST_P(StoredBy, ABaselineHoldsEachOfItsFigures) {
  const nlohmann::json checked =
      json_from("check result.json --set expect=null --baseline baseline.json");
  EXPECT_EQ(checked.at("scenarios").at(0).at("checks").size(),
            stored("baseline.json").at("baseline").at("site").at("figures").size());
}

// The longer restart takes 10 more of the 100 minutes.
TEST_P(StoredBy, EachPointOfAStoreIsReadAndRunsAgain) {
  std::vector<double> goodputs;
  for (const std::string& path : lines_from("ls store/*.json")) {
    const Summary summary = decode_summary(scratch.read(path)).value();
    expect_each_field_of(stored(path).at("figures"),
                         nlohmann::json::parse(encode(summary)).at("figures"));
    goodputs.push_back(summary["goodput"].estimate.mean);
    EXPECT_EQ(json_from("run " + path).at("metrics").at("goodput").at("mean"), goodputs.back());
  }
  EXPECT_THAT(goodputs, ::testing::UnorderedElementsAre(0.6, 0.7));
}

// Figures that change without a new version number fail here, as the store would give the old ones.
TEST_P(StoredBy, AStoreIsNeitherStaleNorHarmed) {
  const auto before = lines_from("cksum store/*");
  EXPECT_EQ(json_from("sweep site.yaml --store store"), json_from("sweep site.yaml"));
  EXPECT_THAT(lines_from("cksum store/*"), ::testing::IsSupersetOf(before));
}

INSTANTIATE_TEST_SUITE_P(Release, StoredBy, ::testing::ValuesIn(stored_releases()));

}  // namespace
}  // namespace racksim::testing

// Power in the reports, the event log and the studies.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <map>

#include "base/text.hpp"
#include "scenario/yaml/json.hpp"
#include "support/program.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// The job of a Timeline, which trains at 119.2 kW with a peak of 132. Its batteries last 5 minutes
// of an outage of 4, and give 4 x 119.2 kW-minutes.
constexpr const char* site_on_batteries = R"(
extends: small.json
platforms: {clemente: {power: 72kW}}
power:
  swing: 40%
  swing_time: 25%
  curve: [{power: 50%, speed: 75%}]
  grid: {"blackout": {at: 10min, length: 4min}}
  backup: {rack_batteries: {energy: 17880kJ}}
expect:
  power.mean_watts: {value: 119200, rel: 0.001%}
  power.drops: 0
)";

class PowerCommands : public ::testing::Test {
 protected:
  void SetUp() override {
    scratch.write("small.json", to_json(small_scenario({})->document).dump());
    scratch.write("site.yaml", site_on_batteries);
  }

  std::string output_of(const std::string& arguments, int status = 0) const {
    const Outcome outcome = scratch.shell("racksim " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments << "\n" << outcome.out << outcome.err;
    return outcome.out;
  }
  nlohmann::json json_of(const std::string& arguments) const {
    return nlohmann::json::parse(output_of(arguments + " --format json"));
  }
  // However it is wrapped.
  std::string prose_of(const std::string& arguments) const {
    return scratch.shell("racksim " + arguments + " | tr -s ' \\n' ' '").out;
  }

  Scratch scratch;
};

TEST_F(PowerCommands, TheReport) {
  EXPECT_THAT(
      prose_of("run site.yaml"),
      AllOf(HasSubstr("119 kW on average and 132 kW at the peak. A step swings it by 51.2 kW"),
            HasSubstr("199 kWh in all, or 0.931 kWh a productive GPU-hour."),
            HasSubstr("The stores gave 7.95 kWh."), Not(HasSubstr("drops"))));
  // A round is 1 minute of overload, 30 of reset and 10 of restart, so 1,054 begin in 30 days.
  EXPECT_THAT(
      prose_of("run site.yaml --set power.limits.site=100kW --set duration=30d"),
      AllOf(HasSubstr("The draw was over a limit for 17.6 h. Load drops: 1,054 a run on average."),
            HasSubstr("Overloads trip the load: 1,054 a run on average.")));
  EXPECT_THAT(prose_of("run site.yaml --set power=null"), Not(HasSubstr("kW")));
}

TEST_F(PowerCommands, JsonHasThemOrNullAndRunsAgain) {
  const std::string all =
      "run site.yaml --set 'power={dimmer: {}, limits: {site: 90%, domain: 65kW}, ramp: {site: "
      "1MW/min}}'";
  scratch.write("result.json", output_of(all + " --format json"));
  EXPECT_EQ(output_of("run result.json --format json"), scratch.read("result.json"));

  const nlohmann::json run = json_of("run site.yaml");
  EXPECT_NEAR(run["power"]["peak_watts"]["mean"], 132e3, 1e-3);
  EXPECT_NEAR(run["energy"]["productive"]["mean"], 0.192, 1e-9);
  EXPECT_NEAR(run["energy"]["backup"]["mean"], 4 * 119.2 / 60e3, 1e-9);
  EXPECT_EQ(run["causes"]["blackout"]["faults"], 1);
  const nlohmann::json without = json_of("run site.yaml --set power=null");
  EXPECT_TRUE(without.at("power").is_null() && without.at("energy").is_null());
}

TEST_F(PowerCommands, MeasuringChangesNoOtherFigure) {
  const std::string run = "run prometheus-32k --replications 3 --set duration=20d";
  const nlohmann::json without = json_of(run);
  const nlohmann::json measured = json_of(run + " --set 'power={floor: 80%}'");
  for (const char* part : {"metrics", "ledger", "causes", "closed_form"})
    EXPECT_EQ(measured.at(part), without.at(part)) << part;
}

TEST_F(PowerCommands, CsvHasAColumnForEach) {
  const auto cell = [&](const std::string& arguments, const std::string& name) {
    const auto rows = split(output_of(arguments + " --format csv"), '\n');
    const auto names = split(rows.at(0), ',');
    return split(rows.at(1), ',').at(std::find(names.begin(), names.end(), name) - names.begin());
  };
  EXPECT_NEAR(std::stod(cell("run site.yaml", "power.swing_watts")), 51200, 1e-3);
  EXPECT_NEAR(std::stod(cell("run site.yaml", "energy.spares")), 400 / 60e3, 1e-9);
  EXPECT_EQ(cell("run site.yaml --set power=null", "energy.total"), "");
}

TEST_F(PowerCommands, TheEventLog) {
  output_of(
      "run site.yaml --events log --set power.ramp.site=1kW/s --set 'faults.script=["
      "{at: 20min, component: cooling_unit, index: 1, repair: 1min}, "
      "{at: 50min, component: site, index: 0, repair: 1min}]'");
  std::map<std::string, nlohmann::json> first;
  for (const std::string& line : split(trim(scratch.read("log")), '\n')) {
    const nlohmann::json event = nlohmann::json::parse(line);
    if (event.value("mean_watts", 0.0) < 1e5 && event["event"] == "draw") continue;
    first.try_emplace(event.value("activity", event["event"].get<std::string>()), event);
  }
  EXPECT_NEAR(first["draw"]["mean_watts"], 119200, 1e-6);
  EXPECT_NEAR(first["draw"]["peak_watts"], 132000, 1e-6);
  EXPECT_NEAR(first["draw"]["low_watts"], 80800, 1e-6);
  EXPECT_EQ(
      first["grid_event"],
      nlohmann::json::parse(
          R"({"time":600,"event":"grid_event","cause":"blackout","supply_watts":0,"length":240})"));
  EXPECT_EQ(first["backup"]["store"], "rack_batteries");
  EXPECT_EQ(first["backup"]["building"], 0);
  EXPECT_EQ(first["backup"]["joules"], 17880e3);
  EXPECT_NEAR(first["backup"]["watts"], 59600, 1e-6);
  EXPECT_EQ(first["eased"]["component"], "cooling_unit");
  EXPECT_EQ(first["eased"]["time"], 21 * 60);
  EXPECT_EQ(first["fault"]["component"], "site");
  EXPECT_EQ(first["ramp"]["time"], 62 * 60);
}

TEST_F(PowerCommands, CheckHoldsThemToExpectations) {
  output_of("check site.yaml");
  EXPECT_THAT(output_of("check site.yaml --set power.backup=null", 1), HasSubstr("power.drops"));
  EXPECT_THAT(output_of("check site.yaml --set power=null", 1), HasSubstr("power.mean_watts"));
}

// Caps of 0.59 and 0.75 keep the peak within 80 and 100 kW.
TEST_F(PowerCommands, ASweepOverTheLimitWithAndWithoutDimmer) {
  const nlohmann::json points = json_of(
      "sweep site.yaml --set power.grid=null --vary 'power.dimmer=null,{threshold: 100%}' "
      "--vary power.limits.site=80kW:100kW:20kW")["points"];
  ASSERT_EQ(points.size(), 4);
  for (const int point : {0, 1}) EXPECT_EQ(points[point]["power"]["drops"]["mean"], 3);
  EXPECT_NEAR(points[2]["metrics"]["goodput"]["mean"], 0.795, 1e-6);
  EXPECT_NEAR(points[3]["metrics"]["goodput"]["mean"], 0.875, 1e-6);
}

TEST_F(PowerCommands, AComparisonNamesWhatDiffers) {
  EXPECT_THAT(
      output_of("compare site.yaml --set power.limits.site=100kW --vary 'power.dimmer=null,{}'"),
      AllOf(HasSubstr("points higher"), HasSubstr("power.drops"), HasSubstr("energy.total")));
  EXPECT_THAT(output_of("compare site.yaml --vary power.floor=0%,80%"),
              AllOf(HasSubstr("energy.total"), Not(HasSubstr("power.drops"))));
}

// The outage takes 4 x 59.6 / 60 = 3.97 kWh from each.
TEST_F(PowerCommands, TheSmallestBatteryThatRidesThrough) {
  EXPECT_THAT(
      output_of("optimize site.yaml --vary power.backup.rack_batteries.energy=1kWh:8kWh:1kWh "
                "--minimize power.backup.rack_batteries.energy --require 'power.drops<=0'"),
      HasSubstr("energy=4kWh"));
}

TEST_F(PowerCommands, SensitivityTurnsThePowerKeys) {
  const std::string ranking = output_of("sensitivity site.yaml");
  EXPECT_THAT(ranking,
              ::testing::ContainsRegex("at high\n[^\n]*\n  power.backup.rack_batteries.energy\n"));
  EXPECT_THAT(ranking, Not(HasSubstr("cooling")));
}

}  // namespace
}  // namespace racksim::testing

// Bad input about the network, the model and dates, and the spellings of dates.
#include <gmock/gmock.h>

#include "plan/plan.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* site = R"(
cluster:
  spares: {domains: 0}
  buildings: [{name: near, domains: 2}, {name: far, domains: 2, hub: west}]
  bag:
    hubs: [east, west]
    links: [{from: east, to: west, bandwidth: 1Pb/s, distance: 40km}]
job: {gpus: fill}
)";

// Each row is a setting and a part of its error.
void expect_errors(const Settings& base, const std::map<std::string, std::string>& rows) {
  ASSERT_EQ(error_from(site, base), "");
  for (const auto& [setting, message] : rows) {
    EXPECT_THAT(error_from(site, base + Settings{setting}), HasSubstr(message)) << setting;
  }
}

TEST(NetworkInput, HubsAndLinks) {
  expect_errors(
      {}, {{"cluster.buildings.1.hub=wast",
            "cluster.buildings.1.hub: 'wast' is not in `cluster.bag.hubs`; did you mean"},
           {"cluster.bag.links.0.from=eastt", "links.0.from: 'eastt' is not in `cluster.bag.hubs`"},
           {"cluster.bag.links.0.to=wesst", "did you mean 'west'?"},
           {"cluster.bag.links.0.to=east", "links.0.to: a link joins two hubs. Name another one"},
           {"cluster.bag.hubs=[east, west, east]", "hubs.2: 'east' is listed twice"},
           {"cluster.bag.hubs=[east, west, north]",
            "hubs.2: no link leads from 'north' to the first hub, 'east'. Add one"},
           {"cluster.bag.links.0.bandwidth=null", "links.0.bandwidth: missing"},
           {"cluster.bag.links.0.distance=40", "40km"},
           {"cluster.buildings.0.planes=0", "planes: found '0'; expected a whole number from 1"},
           {"cluster.bag.links=[{from: east, to: west, bandwidth: 1000PB/s, distance: 40000km}]",
            "over 2,000,000,000 optics or switches. Check the units"}});
}

TEST(NetworkInput, FabricsAndOptics) {
  expect_errors({}, {{"cluster.fabric=dsff", "cluster.fabric: unknown fabric 'dsff'; did you mean"},
                     {"cluster.buildings.1.fabric=dsff", "buildings.1.fabric: unknown fabric"},
                     {"fabrics.mine.based_on=nsff", "based_on: unknown fabric 'nsff'"},
                     {"fabrics.mine.tiers=2", "fabrics.mine.paths: missing"},
                     {"fabrics.nsf.paths=1", "paths: found '1'; expected a whole number from 2"},
                     {"optics.mine.based_on=zrr", "based_on: unknown optic 'zrr'"},
                     {"optics.mine.reach=2km", "optics.mine.mtbf: missing"}});
}

TEST(NetworkInput, FaultClasses) {
  const std::string is = "faults.classes.a={repair: 1h, component: ";
  expect_errors(
      {"faults.preset=llama3"},
      {{is + "host}", "a.mtbf: missing; expected a duration, as in 20000h, or give share instead"},
       {is + "hub, share: 1%}", "a.share: most network faults strike no job"},
       {is + "optic, idle_factor: 2}", "a.idle_factor: the network is never idle"},
       {is + "host, mtbf: 1y, rerouted: 1}", "cannot be rerouted around a fault of host"},
       {is + "storage, mtbf: 1y, rerouted: 1}", "cannot be rerouted around a fault of storage"}});
  // A share would be refused in turn, so it is not offered.
  EXPECT_THAT(error_from(site, {is + "hub}"}),
              ::testing::EndsWith("a.mtbf: missing; expected a duration, as in 20000h"));
}

TEST(NetworkInput, Scripts) {
  const std::string is = "faults.script=[{at: 1h, repair: 1h, component: ";
  expect_errors(
      {}, {{is + "hub}]", "0.index: missing; expected a whole number from 0, or give `of`"},
           {is + "hub, of: wesst}]", "0.of: nothing named 'wesst' has a hub; did you mean 'west'?"},
           {is + "bag_link, of: east}]", "nothing named 'east' has a bag_link"},
           {is + "bag_link, index: 3}]", "0.index: found 3; expected a bag_link from 0 to 2"},
           {is + "bag_plane, of: far, index: 8}]", "expected a bag_plane from 0 to 7"},
           {is + "host, of: far, index: 36}]", "expected a host from 0 to 35"},
           {is + "gpu, index: 0, rerouted: true}]", "0.rerouted: traffic cannot be rerouted"}});
}

TEST(NetworkInput, AScriptCountsWithinWhatItNames) {
  const std::map<std::string, int> rows = {
      {"host, of: far, index: 2", 36 + 2},     {"domain, of: far", 2},
      {"bag_plane, of: far, index: 3", 8 + 3}, {"bag_link, of: east-west", 2},
      {"optic, of: far, index: 1", 864 + 1},   {"hub, of: west", 1}};
  for (const auto& [part, index] : rows) {
    const Plan plan(
        scenario_from(site, {"faults.script=[{at: 1h, repair: 1h, component: " + part + "}]"}));
    EXPECT_EQ(plan.faults.script.at(0).fault.part.index, index) << part;
  }
}

// 1T parameters have 16 TB of state, which 55.6 GPUs of 288 GB would hold.
TEST(ModelInput, Errors) {
  const Settings model = {"job.model={parameters: 1T, tokens_per_step: 16M}"};
  expect_errors(
      model,
      {{"job.model.gpus=32",
        "job.model.parameters: its 16 TB of state take 500 GB on each of 32 "
        "GPUs, and 'clemente' has 288 GB of HBM. Spread a copy over at least "
        "56 GPUs"},
       {"platforms.clemente.hbm=62GB", "over at least 259 GPUs"},
       {"job.model.gpus=100", "job.model.gpus: a job of 256 GPUs is no whole number of copies"},
       {"job.model.active_parameters=2T", "active_parameters: these are more than `parameters`"},
       {"job.model.parameters=405GB", "job.model.parameters: found '405GB'"},
       {"job.model.tokens_per_step=null", "job.model.tokens_per_step: missing"},
       {"job.model.precision=fp16", "bf16"}});
  EXPECT_EQ(error_from(site, model + Settings{"platforms.clemente.hbm=62.5GB"}), "");
  expect_errors({}, {{"job.tokens=1T", "job.tokens: only a model says how long tokens take"}});
  EXPECT_THAT(error_from("job: {gpus: 64, step: 1s, model: {parameters: 1B, tokens_per_step: 1M}}"),
              ::testing::AllOf(HasSubstr("step"), HasSubstr("model")));
}

// 2028 is a leap year.
TEST(DateInput, ReadsEachSpelling) {
  for (const std::string text : {"2028-03-01", "2028-3-1", "'2028-03-01'", "60d", "1440h"}) {
    const Plan plan(
        scenario_from(site, {"start=2028-01-01", "cluster.buildings.1.in_service=" + text}));
    EXPECT_EQ(plan.layout.buildings[BuildingId{1}].in_service - time_zero, std::chrono::days{60})
        << text;
  }
}

TEST(DateInput, RefusesWhatIsNoDateOrCouldBeTwo) {
  for (const std::string key : {"start=", "cluster.buildings.1.in_service="}) {
    for (const std::string text : {"2027-02-29", "2026-13-01", "03/04/2026", "01-02-2026", "26-1-2",
                                   "2026-03", "2026-03-31T10:00", "31 March 2026", "[2026]"}) {
      EXPECT_THAT(error_from(site, {"start=2026-01-01", key + text}),
                  HasSubstr("a date, as in 2026-03-31"))
          << key << text;
    }
  }
  expect_errors({}, {{"cluster.buildings.1.in_service=2026-03-31",
                      "in_service: a date needs the day on which the run begins. Give `start`"},
                     {"cluster.buildings=[{domains: 2, in_service: 1d}]",
                      "no part of the job is in service at its start"}});
}

}  // namespace
}  // namespace racksim::testing

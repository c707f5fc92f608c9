// Spare parts, crews and shifts, in timelines and against formulas.
#include <gmock/gmock.h>

#include <cmath>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Hosts 16 and 17 of each domain are spare, so these faults leave the job alone.
const std::vector<Hit> three_idle_hosts{
    {10, "host", 16, 5}, {12, "host", 17, 5}, {14, "host", 34, 5}};

// The orders of minutes 10 and 12 arrive at 40 and 42, for the second and the third repair.
TEST(SpareParts, ARepairWithoutOneWaitsForTheNextDelivery) {
  const Timeline run(three_idle_hosts,
                     {"faults.shop.parts.tray={classes: [script], stock: 1, lead: 30min}"});
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(15, 45, 47));
  EXPECT_NEAR(run["shop.awaiting_parts"], (28 + 28) / 100.0, 1e-12);
  EXPECT_NEAR(run["shop.found_part"], 1 / 3.0, 1e-12);
  EXPECT_EQ(run["shop.parts_used"], 3);
}

TEST(SpareParts, ARepairHoldsNoCrewWhileItWaitsForOne) {
  const Timeline run({{10, "host", 16, 5}, {12, "host", 17, 5, "cause: other"}},
                     {"faults.shop={crews: 1, parts: {tray: {classes: [script], lead: 30min}}}"});
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(17, 45));
}

TEST(SpareParts, AnAutomaticRepairTakesNone) {
  const Timeline run(three_idle_hosts, {"faults.shop={automatic: {time: 1min, success: 100%}, "
                                        "parts: {tray: {classes: [script], lead: 1h}}}"});
  EXPECT_EQ(run["shop.parts_used"], 0);
}

TEST(HandsOn, FreesTheCrewForTheRestOfARepair) {
  EXPECT_THAT(Timeline(three_idle_hosts, {"faults.shop.crews=1"}).times_of<observed::Repair>(),
              ElementsAre(15, 20, 25));
  const Timeline run(three_idle_hosts, {"faults.shop={crews: 1, hands_on: 3min}"});
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(15, 18, 21));
  EXPECT_NEAR(run["shop.crew_utilisation"], 0.09, 1e-12);
  EXPECT_NEAR(60 * run["shop.crew_wait_hours"], (0 + 1 + 2) / 3.0, 1e-9);
}

// Two hours of work, and one more without a crew. The shift is from 8 to 16 on weekdays.
TEST(Shifts, WorkRestsOutsideThem) {
  const auto done_at = [](double hour, const Settings& more = {}) {
    const Timeline run({{60 * hour, "host", 16, 180}},
                       Settings{"duration=9d", "faults.shop={hands_on: 2h, shift: {}}"} + more);
    return run.times_of<observed::Repair>().at(0) / 60;
  };
  EXPECT_EQ(done_at(9), 12);
  EXPECT_EQ(done_at(3), 11);
  EXPECT_EQ(done_at(14), 17);
  EXPECT_EQ(done_at(15), 24 + 10);
  EXPECT_EQ(done_at(4 * 24 + 16), 7 * 24 + 11);
  // That day is a Saturday.
  EXPECT_EQ(done_at(9, {"start=2027-01-02"}), 2 * 24 + 11);
  // This shift ends at 6 on Saturday morning.
  EXPECT_EQ(done_at(5 * 24 + 5, {"faults.shop.shift.from=22h"}), 7 * 24 + 22 + 2);
}

// 4,608 hosts that each fail every 4,608 h, of which so few are down that the rate stays at 1 an
// hour.
const std::string one_fault_an_hour = R"(
duration: 200d
replications: 20
cluster: {spares: {domains: 0}}
faults: {classes: {tray: {component: host, mtbf: 4608h, repair: 5h}}}
job: {gpus: 16384}
)";

// Erlang's formula for 4 crews under a load of 3 gives a chance of waiting of 13.5 / 26.5, and a
// mean wait of that times 3 h. The hosts that are down take 0.2% off the load.
TEST(Crews, WithHandsOnTimeMatchErlangsFormula) {
  const Result result =
      run_yaml(one_fault_an_hour,
               {"faults.classes.tray.repair=100h", "faults.classes.tray.mtbf=4508h",
                "faults.shop={crews: 4, hands_on: {distribution: exponential, mean: 3h}}"});
  const Estimate wait = result.figure("shop.crew_wait_hours");
  EXPECT_NEAR(wait.mean, 3 * 13.5 / 26.5, 1.5 * (wait.ci95_high - wait.mean));
  EXPECT_LT(wait.ci95_high - wait.mean, 0.2);
  EXPECT_NEAR(mean(result, "shop.crew_utilisation"), 0.75, 0.01);
}

// On the shift's own clock, all of a week's work falls into 40 hours.
TEST(Crews, OnShiftsDoAWeeksWorkInThem) {
  const Result result = run_yaml(
      one_fault_an_hour, {"duration=28w", "faults.shop={crews: 8, hands_on: 1h, shift: {}}"});
  EXPECT_NEAR(mean(result, "shop.crews_at_work"), 168 / 40.0, 0.06);
}

// The parts on order are Poisson with a mean of 20, whatever the distribution of the lead time.
TEST(SpareParts, WaitsMatchThePoissonFormulaAlsoFromToday) {
  double found = 0;
  double short_by = 20 - 18;
  double chance = std::exp(-20.0);
  for (int on_order = 0; on_order < 18; ++on_order) {
    found += chance;
    short_by += (18 - on_order) * chance;
    chance *= 20.0 / (on_order + 1);
  }
  const Settings parts{
      "faults.shop.parts.tray={classes: [tray], stock: 18, lead: {distribution: uniform, min: 10h, "
      "max: 30h}}"};
  const Result result = run_yaml(one_fault_an_hour, parts);
  EXPECT_NEAR(mean(result, "shop.awaiting_parts"), short_by, 0.12);
  EXPECT_NEAR(mean(result, "shop.found_part"), found, 0.015);
  // Full shelves would serve all of the first hours' repairs.
  for (const char* start : {"warmup=auto", "today={hosts_down: 8}"}) {
    const Result early =
        run_yaml(one_fault_an_hour, parts + Settings{start, "duration=3h", "replications=300"});
    EXPECT_NEAR(mean(early, "shop.found_part"), found, 0.12) << start;
  }
}

TEST(Bottleneck, IsNamedInPlaceOfWhatFollowsFromIt) {
  const auto warnings = [](const std::string& shop) {
    return run_yaml(one_fault_an_hour, {"duration=20d", "replications=2", "faults.shop=" + shop})
        .warnings();
  };
  EXPECT_THAT(warnings("{crews: 3}"), ElementsAre(HasSubstr("too few crews")));
  EXPECT_THAT(warnings("{crews: 30, parts: {tray: {classes: [tray], lead: 3w}}}"),
              ElementsAre(HasSubstr("Raise `faults.shop.parts.tray.stock`")));
  EXPECT_THAT(warnings("{hands_on: 1h, shift: {days: 1}}"),
              Contains(HasSubstr("wait for the crews' shift")));
  EXPECT_THAT(warnings("{crews: 30}"), ElementsAre());
  EXPECT_THAT(run_yaml(one_fault_an_hour, {"duration=20d", "replications=2", "faults.shop.crews=30",
                                           "cluster.spares.gpus_per_domain=0"})
                  .warnings(),
              ElementsAre(HasSubstr("too few spares")));
}

TEST(Bottleneck, IsNotNamedWhereAShortageCostsNextToNothing) {
  const Result result =
      run_yaml("extends: buy-140k", {"replications=2", "uncertain=null", "cluster.spares.domains=0",
                                     "faults.shop.parts.tray.stock=500"});
  EXPECT_GT(mean(result, "hardware_short_share"), 0.5);
  EXPECT_THAT(result.warnings(), ElementsAre());
}

TEST(Crews, HaveTheWeekendThatTheStartGives) {
  const Result result = run_yaml(
      one_fault_an_hour, {"start=2027-01-02", "duration=2d", "replications=2",
                          "cluster.spares.domains=20", "faults.shop={crews: 30, shift: {days: 5}}",
                          "platforms.clemente.price=1", "cost.crew_hour=1"});
  EXPECT_EQ(mean(result, "cost.crews"), 0);
  EXPECT_THAT(result.warnings(), ::testing::Not(Contains(HasSubstr("`start`"))));
}

TEST(SpareParts, BadInputNamesItsRemedy) {
  const auto error = [](const std::string& parts) {
    return error_from(one_fault_an_hour, {"faults.shop.parts=" + parts});
  };
  EXPECT_THAT(error("{a: {classes: [trays], lead: 1d}}"), HasSubstr("did you mean 'tray'"));
  EXPECT_THAT(error("{a: {classes: [], lead: 1d}}"), HasSubstr("Name a fault class"));
  EXPECT_THAT(error("{a: {classes: [tray], lead: 1d}, b: {classes: [tray], lead: 1d}}"),
              HasSubstr("already takes 'a'"));
}

}  // namespace
}  // namespace racksim::testing

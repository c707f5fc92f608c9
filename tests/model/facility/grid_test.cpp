// Sags, outages and curtailments, and the stores that ride through them.
#include "model/facility/powered_run.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// A domain draws 59.6 kW on average, or 3,576 kJ a minute.
const std::string five_minutes_a_rack = "power.backup.rack_batteries.energy=17880kJ";

Timeline outage_at_10(const std::string& length, const Settings& settings) {
  return powered(Settings{"power.grid.outage={at: 10min, length: " + length + "}"} + settings);
}

Minutes drops_in(const Timeline& run) {
  return run.times_of<observed::Fault>();
}

// The grid is back at 15 and the hardware at 35, without a visit to the shop.
TEST(Grid, AnOutageWithoutStoresDropsTheSite) {
  const Timeline run = outage_at_10("5min", {"faults.shop.quarantine=7min"});
  EXPECT_EQ(peaks_of(run), "0: 132, 10: 0, 35: 36, 45: 132");
  EXPECT_EQ(run.ledger(), "productive 55, lost_work 10, detect 2, waiting 23, restart 10");
  EXPECT_EQ(run.causes(), "outage 45 in 1");
  EXPECT_EQ(run["power.drops"], 1);
}

// 92% of the full 144 kW is 132.48.
TEST(Grid, TheSupplyHasToCoverThePeak) {
  EXPECT_THAT(drops_in(outage_at_10("5min", {"power.grid.outage.supply=92%"})), IsEmpty());
  EXPECT_THAT(drops_in(outage_at_10("5min", {"power.grid.outage.supply=131kW"})), ElementsAre(10));
}

// The hardware comes up at 35 into the second outage, and is dark again until 60.
TEST(Grid, AnOutageCanFollowAnother) {
  const Timeline run = outage_at_10("5min", {"power.grid.storm={at: 30min, length: 10min}"});
  EXPECT_EQ(peaks_of(run), "0: 132, 10: 0, 60: 36, 70: 132");
}

TEST(Grid, EventsKeepTheCalendar) {
  const Timeline run =
      powered({"start=2026-03-01", "duration=4d", "job.step=10min",
               "power.grid.peak={at: 2026-03-02, every: 36h, length: 1h, supply: 100%}"});
  EXPECT_THAT(run.times_of<observed::GridEvent>(), ElementsAre(24 * 60, 60 * 60));
}

// One every 2 h makes 500. Only the gaps vary, which gives a variance of 1000 / 2^3 = 11.2^2.
TEST(Grid, RandomEventsComeAtTheirRateWhateverTheStores) {
  const Settings sags{"duration=1000h", "job.step=30min",
                      "power.grid.sag={mtbf: 1h, length: 1h, supply: 100kW}"};
  const Minutes begins = powered(sags).times_of<observed::GridEvent>();
  EXPECT_NEAR(static_cast<double>(begins.size()), 500, 4 * 11.2);
  EXPECT_EQ(powered(sags + Settings{five_minutes_a_rack}).times_of<observed::GridEvent>(), begins);
}

TEST(Stores, RideThroughAsFarAsTheirEnergyGoes) {
  const Timeline ridden = outage_at_10("5min", {five_minutes_a_rack});
  EXPECT_EQ(ridden.ledger(), "productive 100");
  EXPECT_NEAR(kw_minutes(ridden, "backup"), 5 * 119.2, 1e-4);

  const Timeline dropped = outage_at_10("6min", {five_minutes_a_rack});
  EXPECT_EQ(peaks_of(dropped), "0: 132, 15: 0, 36: 36, 46: 132");
  EXPECT_NEAR(kw_minutes(dropped, "backup"), 5 * 119.2, 1e-4);
}

// A domain peaks at 66 kW.
TEST(Stores, RideThroughAsFarAsTheirPowerGoes) {
  const auto drops = [](const std::string& power) {
    return drops_in(
        outage_at_10("4min", {five_minutes_a_rack, "power.backup.rack_batteries.power=" + power}));
  };
  EXPECT_THAT(drops("66kW"), IsEmpty());
  EXPECT_THAT(drops("65kW"), ElementsAre(10));
}

TEST(Stores, CapacitorsBridgeTheBatteriesTakeover) {
  const auto drops = [](const std::string& capacitors) {
    return drops_in(
        outage_at_10("4min", {five_minutes_a_rack, "power.backup.rack_batteries.takeover=1min",
                              "power.backup.capacitors.energy=" + capacitors}));
  };
  EXPECT_THAT(drops("0J"), ElementsAre(10));
  EXPECT_THAT(drops("1788kJ"), ElementsAre(10.5));
  EXPECT_THAT(drops("3576kJ"), IsEmpty());
}

// The capacitors' 24 kW-minutes are spent by 11, so a second takeover at 12 would drop the load.
TEST(Stores, DoNotTakeOverAgainAfterAStopOfNoLength) {
  const Timeline run =
      powered({"power.grid.sag={at: 10min, length: 4min, supply: 100kW}", five_minutes_a_rack,
               "power.backup={rack_batteries: {takeover: 1min}, capacitors: {energy: 720kJ}}",
               "job.recovery={detect: 0s, restart: 0s}"},
              {{12, "host", 0}});
  EXPECT_EQ(run["job_restarts"], 1);
  EXPECT_EQ(run["power.drops"], 0);
}

// They hold 2, 5 and 1 minutes.
TEST(Stores, AreDrawnOnInTurn) {
  const Timeline run =
      outage_at_10("30min", {"power.backup.site_storage.energy=14304kJ", five_minutes_a_rack,
                             "power.backup.capacitors.energy=3576kJ"});
  std::map<StoreKind, double> begins;
  for (const Observation& seen : run.observations()) {
    if (const auto* const backup = seen.as<observed::Backup>();
        backup != nullptr && backup->watts > 0)
      begins.try_emplace(backup->store, std::round(to_seconds(seen.at - time_zero)) / 60);
  }
  EXPECT_EQ(begins, (std::map<StoreKind, double>{{StoreKind::site_storage, 10},
                                                 {StoreKind::rack_batteries, 12},
                                                 {StoreKind::capacitors, 17}}));
  EXPECT_THAT(drops_in(run), ElementsAre(18));
}

// The site's store can carry half of the load, so the batteries last twice as long.
TEST(Stores, ShareWhatOneCannotCarry) {
  EXPECT_THAT(
      drops_in(outage_at_10(
          "30min", {"power.backup.site_storage={energy: 1MWh, power: 66kW}", five_minutes_a_rack})),
      ElementsAre(20));
}

// The grid gives 100 kW. The load lacks 32 for three quarters of each step, and nothing in the
// trough, so 4,320 kJ last 3 minutes.
TEST(Stores, GiveOnlyWhatASagLacks) {
  EXPECT_THAT(drops_in(outage_at_10("30min", {"power.grid.outage.supply=100kW",
                                              "power.backup.site_storage.energy=4320kJ"})),
              ElementsAre(13));
}

// The job stops at 12 with 3 minutes left, which last 3 x 119.2 / 36 = 9.9333 at rest.
TEST(Stores, LastLongerUnderAJobThatHasStopped) {
  const Timeline run = powered(
      {"power.grid.outage={at: 10min, length: 30min}", five_minutes_a_rack}, {{12, "host", 0}});
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(12, 21.9333));
}

// Two idle domains bring the site to a mean of 155.2 kW and a peak of 168. A working one then
// counts as 66 x 155.2 / 168 kW, and lasts 4.8875 minutes. Pooled, the four would last 7.7.
TEST(Stores, OfIdleRacksDoNotHelpTheOthers) {
  EXPECT_THAT(drops_in(outage_at_10("30min", {five_minutes_a_rack, "cluster.spares.domains=2"})),
              ElementsAre(14.8875));
}

// The first outage leaves 1 minute. By the second, at 30, 16 minutes of recharge have added 1,
// or 4.
TEST(Stores, RechargeBetweenEvents) {
  const auto drops = [](const std::string& recharge) {
    return drops_in(outage_at_10(
        "4min", {"power.grid.outage.every=20min", "duration=40min", five_minutes_a_rack,
                 "power.backup.rack_batteries.recharge=" + recharge}));
  };
  EXPECT_THAT(drops("80min"), ElementsAre(32));
  EXPECT_THAT(drops("20min"), IsEmpty());
}

const Settings curtailed{"power.grid.cut={at: 20min, length: 10min, supply: 110kW, notice: 5min}"};

// A twentieth is lost for 2 minutes, and a tenth for 14.
TEST(Curtailment, IsMetByDimmerWithNotice) {
  const Timeline run = powered(curtailed + coarse_dimmer);
  EXPECT_EQ(peaks_of(run), "0: 132, 16: 119.2, 17: 106.4, 31: 119.2, 32: 132");
  EXPECT_EQ(run.causes(), "power_cap 1.5 in 0, cut 0 in 0");
  EXPECT_THAT(drops_in(powered(curtailed)), ElementsAre(20));
}

// The peak is 22 kW too high for a minute and 9.2 for another, for three quarters of each step.
TEST(Curtailment, WithoutNoticeNeedsAStoreUntilDimmerHasActed) {
  const Settings sudden = curtailed + coarse_dimmer + Settings{"power.grid.cut.notice=0s"};
  EXPECT_THAT(drops_in(powered(sudden)), ElementsAre(20));
  const Timeline run = powered(sudden + Settings{five_minutes_a_rack});
  EXPECT_THAT(drops_in(run), IsEmpty());
  EXPECT_NEAR(kw_minutes(run, "backup"), 0.75 * (22 + 9.2), 1e-6);
}

// The job is stopped from 12 to 24, and comes back under caps that the supply can carry.
TEST(Curtailment, IsMetByDimmerForAJobThatRestartsMeanwhile) {
  const Timeline run = powered(curtailed + coarse_dimmer, {{12, "host", 0}});
  EXPECT_EQ(run["power.drops"], 0);
  EXPECT_THAT(peaks_of(run), ::testing::HasSubstr("24: 106.4"));
}

}  // namespace
}  // namespace racksim::testing

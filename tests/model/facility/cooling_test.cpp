// Cooling units: throttling, shutdown, and how far each kind reaches. None of it needs `power`.
#include "model/facility/powered_run.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

const Settings half_speed_for_4{"cooling.air_assisted={slowdown: 50%, shutdown_after: 4min}"};

// 12 minutes of work are done by the shutdown at 14. The repair counts from 10.
TEST(Cooling, DomainsThrottleAndThenShutDown) {
  const Timeline run({{10, "cooling_unit", 0, 20}}, half_speed_for_4);
  EXPECT_THAT(run.times_of<observed::Onset>(), ElementsAre(10));
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(14));
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(30));
  EXPECT_EQ(run.ledger(),
            "productive 60, lost_work 12, detect 2, waiting 14, restart 10, slowdown 2");
  EXPECT_EQ(run.causes(), "script 40 in 1");
  EXPECT_EQ(run.result().causes().front().faults, 1);
}

TEST(Cooling, AUnitThatIsMendedInTimeStopsNothing) {
  const Timeline run({{10, "cooling_unit", 0, 4}}, half_speed_for_4);
  EXPECT_THAT(run.times_of<observed::Eased>(), ElementsAre(14));
  EXPECT_THAT(run.times_of<observed::Fault>(), IsEmpty());
  EXPECT_EQ(run.ledger(), "productive 98, slowdown 2");
}

TEST(Cooling, WithoutAGraceTheShutdownIsAtOnce) {
  const Timeline run({{10, "cooling_unit", 0, 20}}, {"cooling.air_assisted.shutdown_after=0s"});
  EXPECT_EQ(run.ledger(), "productive 60, lost_work 10, detect 2, waiting 18, restart 10");
}

TEST(Cooling, ASpareDomainThrottlesUnnoticed) {
  const Timeline run({{10, "cooling_unit", 2, 20}}, {"cluster.spares.domains=1"});
  EXPECT_EQ(run.ledger(), "productive 100");
}

// For 4 minutes the GPUs are at their peak half as often: 128 x (0.6 + 0.4 x 0.375) = 96 kW.
TEST(Cooling, AThrottledJobDrawsLess) {
  const Timeline run = powered(half_speed_for_4, {{10, "cooling_unit", 0, 4}});
  EXPECT_NEAR(kw_minutes(run, "total"), 96 * 115.2 + 4 * 96 + 400, 1e-6);
}

// The job fills 40 domains, and unit 0 fails at 10.
TEST(Cooling, TheKindsDifferInReachAndInGrace) {
  const auto shutdowns = [](const Settings& settings) {
    return Timeline({{10, "cooling_unit", 0, for_good}}, Settings{"job.gpus=2560"} + settings)
        .times_of<observed::DomainLeft>();
  };
  EXPECT_EQ(shutdowns({}), Minutes(1, 12));
  EXPECT_EQ(shutdowns({"cluster.cooling=facility_liquid"}), Minutes(16, 15));
  EXPECT_EQ(shutdowns({"cluster.platform=san-miguel"}), Minutes(16, 15));
  EXPECT_EQ(shutdowns({"cooling.air.most=135kW"}), Minutes(32, 20));
  EXPECT_EQ(shutdowns({"cooling.air_assisted.domains=3"}), Minutes(3, 12));
}

// Units 0 and 1 cool domains 0-1 and 2 of the first building, and 2 and 3 one each of the second.
TEST(Cooling, UnitsAreCountedAfreshInEachBuilding) {
  const auto moves = [](int unit) {
    return Timeline({{10, "cooling_unit", unit, for_good}},
                    {"job.gpus=fill", "cooling.facility_liquid.domains=2",
                     "cluster.buildings=[{domains: 3, cooling: facility_liquid}, {domains: 2}]"})
        .moves();
  };
  EXPECT_THAT(moves(1), ElementsAre("at 15 domain 2 leaves place 2"));
  EXPECT_THAT(moves(2), ElementsAre("at 12 domain 3 leaves place 3"));
}

// In 1,000 h, 8 units fail 800 times and 2 fail 200 times, each within four standard deviations.
TEST(Cooling, EachUnitFailsAtItsClassesRate) {
  const auto faults = [](const std::string& domains) {
    const Result result = run_scenario(
        small_scenario({"duration=1000h", "job.gpus=512", "cooling.air_assisted.domains=" + domains,
                        "faults.classes.pump={component: cooling_unit, mtbf: 10h, repair: 1s}"}),
        {});
    return result.causes().front().faults;
  };
  EXPECT_NEAR(faults("1"), 800, 4 * std::sqrt(800));
  EXPECT_NEAR(faults("4"), 200, 4 * std::sqrt(200));
}

}  // namespace
}  // namespace racksim::testing

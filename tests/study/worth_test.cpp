// What a run costs and yields: money, the time to finish, and effective GPUs.
#include <gmock/gmock.h>

#include <cmath>

#include "support/examples.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

// 216 GPUs for 100 h at 2, of which the job has 128 and loses 5 h.
TEST(Money, SplitsOverSparesAndBuckets) {
  const Result result = run_yaml(one_fault, {"platforms.clemente.price=2"});
  EXPECT_DOUBLE_EQ(mean(result, "cost.total"), 43200);
  EXPECT_DOUBLE_EQ(mean(result, "cost.spares"), 17600);
  EXPECT_DOUBLE_EQ(mean(result, "cost.restart"), 1280);
  EXPECT_DOUBLE_EQ(mean(result, "cost.productive"), 24320);
  EXPECT_DOUBLE_EQ(mean(result, "cost.per_effective_gpu_hour"), 43200 / (128 * 95 * 1.075));
  EXPECT_TRUE(std::isnan(mean(run_yaml(one_fault), "cost.total")));
}

TEST(Money, GoesByPlatformAndFromTheDayOfService) {
  const Result result = run_yaml(
      one_fault,
      {"platforms={clemente: {price: 2}, catalina: {price: 1}}", "job.gpus=fill",
       "cluster.buildings=[{domains: 2}, {platform: catalina, domains: 3, in_service: 50h}]"});
  EXPECT_DOUBLE_EQ(mean(result, "cost.total"), 144 * 100 * 2 + 216 * 50 * 1);
}

TEST(Finish, IsAPercentileOfTheRunsThatGotThere) {
  EXPECT_DOUBLE_EQ(run_yaml(one_fault, {"job.work=50h"}).hours_to_finish(0.9), 55);
  EXPECT_TRUE(std::isnan(run_yaml(one_fault, {"job.work=99h"}).hours_to_finish(0.5)));
  const Result random = run_yaml(crashes, {"job.work=5d"});
  EXPECT_EQ(random.hours_to_finish(0.5), random.figure("elapsed_hours").p50);
  EXPECT_GT(random.hours_to_finish(0.9), random.hours_to_finish(0.5));
}

TEST(FairSweep, SliceAndIdlePowerChangeSpeed) {
  const auto speed = [](std::vector<std::string> settings) {
    settings.emplace_back("faults=null");
    return mean(run_yaml(one_fault, settings), "effective_gpus") / 128 / 1.075;
  };
  EXPECT_NEAR(speed({"cluster.spares.power_gain=3.4%"}), 1.034, 1e-12);
  EXPECT_NEAR(speed({"cluster.spares.power_gain=3.4%", "cluster.spares.gpus_per_domain=0"}), 1,
              1e-12);
  EXPECT_NEAR(speed({"job.slice_speed={64: 0.9, 72: 0.5}"}), 0.9, 1e-12);
  EXPECT_THAT(error_from(one_fault, {"job.slice_speed={big: 0.9}"}),
              HasSubstr("the GPUs of a slice"));
}

// 4 domains have the 256 GPUs from the start, and 2 more come for the last 50 h.
TEST(Money, ChargesTheJobForSparesThatStandInForALaterBuilding) {
  const Result result =
      run_yaml(one_fault, {"platforms.clemente.price=1", "faults=null", "job.gpus=256",
                           "job.buildings=[building]", "cluster.spares={domains: 0, pool: cluster}",
                           "cluster.buildings=[{domains: 2, in_service: 50h}, {domains: 4}]"});
  EXPECT_DOUBLE_EQ(mean(result, "cost.productive"), 256 * 100);
  EXPECT_DOUBLE_EQ(mean(result, "cost.spares"), 32 * 100 + 144 * 50);
}

// Half of the job trains from the start, and half from an hour after its building comes.
TEST(Money, IsNotSpentOnPlacesWhoseBuildingIsNotThere) {
  const Settings late{
      "platforms.clemente.price=1", "faults=null", "job.gpus=256",
      "cluster={spares: {domains: 0}, buildings: [{domains: 2}, {domains: 2, in_service: 50h}]}"};
  const Result replicas =
      run_yaml(one_fault, late + Settings{"job.recovery.replica={gpus: 64, min: 1, rejoin: 1h}"});
  EXPECT_NEAR(mean(replicas, "cost.productive"), 128 * 100 + 128 * 49, 1e-6);
  EXPECT_NEAR(mean(replicas, "cost.replica_out"), 128, 1e-6);
  EXPECT_NEAR(mean(replicas, "cost.spares"), 16 * 100 + 16 * 50, 1e-6);
  // Without replicas, the half that is there waits for 50 h.
  EXPECT_NEAR(mean(run_yaml(one_fault, late), "cost.waiting"), 128 * 50, 1e-6);
}

TEST(Money, NamesThePriceThatIsMissing) {
  const Settings mixed{"job.gpus=fill",
                       "cluster.buildings=[{domains: 2}, {platform: catalina, domains: 3}]"};
  const auto names_it = ::testing::Contains(HasSubstr("`platforms.catalina.price`"));
  EXPECT_THAT(run_yaml(one_fault, mixed + Settings{"platforms.clemente.price=2"}).warnings(),
              names_it);
  EXPECT_THAT(run_yaml(one_fault, mixed).warnings(), ::testing::Not(names_it));
}

// One replica on each platform, and one of the two comes after 50 h and rejoins at once. So all
// that is in service trains.
TEST(Money, AndFleetGoodputLeaveOutALateBuildingOfAnotherPriceAndSpeed) {
  for (const std::string buildings :
       {"[{domains: 9, platform: h100}, {domains: 1, in_service: 50h}]",
        "[{domains: 9, platform: h100, in_service: 50h}, {domains: 1}]"}) {
    for (const std::string balance : {"even", "speed"}) {
      const Result result =
          run_yaml(one_fault, {"platforms={clemente: {price: 10}, h100: {price: 1}}", "faults=null",
                               "job.gpus=144", "cluster.spares={domains: 0, gpus_per_domain: 0}",
                               "cluster.buildings=" + buildings, "job.balance=" + balance,
                               "job.recovery.replica={gpus: 72, min: 1, rejoin: 0s}"});
      EXPECT_NEAR(mean(result, "cost.productive"), mean(result, "cost.total"), 1e-6)
          << buildings << balance;
      EXPECT_NEAR(mean(result, "cost.replica_out"), 0, 1e-6);
      EXPECT_NEAR(mean(result, "fleet_goodput"), 1, 1e-12);
    }
  }
}

}  // namespace
}  // namespace racksim::testing

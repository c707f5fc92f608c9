// What rented and owned fleets cost.
#include <gmock/gmock.h>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

// A restart takes 5.8 or 11.7 of the 100 minutes. The dearer provider keeps many more spares.
TEST(CloudContract, TheCheaperHourOfWorkWinsWhateverTheProvidersSpares) {
  const auto offer = [](const std::string& price, const std::string& restart,
                        const std::string& spares, const std::string& billed) {
    return Timeline({{30, "host", 0}}, {"platforms.clemente.price=" + price,
                                        "job.recovery={detect: 0s, restart: " + restart + "}",
                                        "cluster.spares.domains=" + spares,
                                        "cost.billed=" + billed})["cost.per_productive_gpu_hour"];
  };
  EXPECT_NEAR(offer("3.00", "5.8min", "2", "job"), 3.00 / 0.942, 1e-9);
  EXPECT_NEAR(offer("2.85", "11.7min", "0", "job"), 2.85 / 0.883, 1e-9);
  EXPECT_NEAR(offer("3.00", "5.8min", "2", "fleet"), 3.00 / 0.942 * 288 / 128, 1e-9);
}

// The job lacks a domain for 20 of its 100 minutes.
TEST(CloudContract, ACreditRefundsTimeThatIsShortOfHardware) {
  const Timeline run({{30, "domain", 0, 20}},
                     {"platforms.clemente.price=3", "cost={billed: job, credit: 50%}"});
  EXPECT_NEAR(run["cost.refund"], 0.5 * 3 * 128 * 20 / 60, 1e-9);
  EXPECT_NEAR(run["cost.total"], 3 * 128 * 90.0 / 60, 1e-9);
  EXPECT_EQ(run["cost.spares"], 0);
}

TEST(OwnedFleet, PaysForItsWriteOffStockPartsCrewsAndEnergy) {
  const Timeline run({{10, "host", 16, 5}, {50, "host", 17, 5}},
                     {"platforms.clemente.purchase_price=2400000", "power={}",
                      "cost={lifetime: 1000h, crew_hour: 60, kwh: 0.5}",
                      "faults.shop={crews: 3, shift: {from: 30min}, parts: {tray: {classes: "
                      "[script], stock: 6, lead: 1d, price: 1000}}}"});
  const double hours = 100 / 60.0;
  EXPECT_NEAR(run["cost.purchase"], 2 * 2.4e6 + 6000, 1e-6);
  EXPECT_NEAR(run["cost.productive"] + run["cost.spares"], 2 * 2400 * hours, 1e-6);
  EXPECT_NEAR(run["cost.spares"], 2 * 2400 * hours * 8 / 72, 1e-6);
  EXPECT_NEAR(run["cost.stock"], 6 * hours, 1e-9);
  EXPECT_NEAR(run["cost.parts"], 2000, 1e-9);
  EXPECT_NEAR(run["cost.crews"], 3 * 70, 1e-9);
  EXPECT_NEAR(run["cost.energy"], 500 * run["energy.total"], 1e-9);
  const double total = 2 * 2400 * hours + 6 * hours + 2000 + 210 + run["cost.energy"];
  EXPECT_NEAR(run["cost.total"], total, 1e-6);
  EXPECT_NEAR(run["cost.per_productive_gpu_hour"], total / (128 * hours), 1e-9);
}

TEST(OwnedFleet, NamesThePricesThatItLacks) {
  const Timeline run({{10, "host", 16, 5}},
                     {"platforms.clemente.purchase_price=1", "cost.crew_hour=0"});
  EXPECT_THAT(run.result().warnings(),
              Contains(HasSubstr("Give `cost.kwh` with `power: {}`, if only as 0")));
}

TEST(Prices, ThatContradictEachOtherAreRefused) {
  const std::string job = "job: {gpus: 64}";
  EXPECT_THAT(error_from(job, {"platforms.clemente={price: 1, purchase_price: 2}"}),
              HasSubstr("purchase_price"));
  EXPECT_THAT(error_from(job, {"platforms.clemente.purchase_price=2", "cost.billed=job"}),
              HasSubstr("pays for all of it"));
  EXPECT_THAT(error_from(job, {"cost.kwh=2"}), HasSubstr("Add `power: {}`"));
}

}  // namespace
}  // namespace racksim::testing

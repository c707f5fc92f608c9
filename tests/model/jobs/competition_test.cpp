// What jobs share besides spares: the network, the power and the bill.
#include <gtest/gtest.h>

#include "model/jobs/shared_run.hpp"

namespace racksim::testing {
namespace {

// Alone, the uploads take 10 minutes and 2. The first has 6 left at 34. They then share storage
// evenly, so the second ends at 38, and the first has 4 left.
TEST(SharedNetwork, TwoUploadsShareStorage) {
  const Timeline run(
      {}, fleet_of({{"first", ""}, {"second", "checkpoint: {interval: 34min}"}}) +
              Settings{"duration=50min", "cluster.storage.bandwidth=1GB/s",
                       "jobs.first.checkpoint.size=600GB", "jobs.second.checkpoint.size=120GB"});
  EXPECT_EQ(run.times_of<observed::CheckpointDurable>(), (Minutes{38, 42}));
}

// Both upload from 30, at half the rate. The second drops its upload at its fault at 34, when the
// first has 8 minutes left, and its restart outlasts the run.
TEST(SharedNetwork, AnUploadSpeedsUpWhenTheOtherIsDropped) {
  const Timeline run(
      {{34, "domain", 1}},
      fleet_of({{"first", ""}, {"second", ""}}) +
          Settings{"duration=45min", "cluster.storage.bandwidth=1GB/s",
                   "jobs.first.checkpoint.size=600GB", "jobs.second.checkpoint.size=600GB"});
  EXPECT_EQ(run.times_of<observed::CheckpointDurable>(), Minutes{42});
}

// Each job has a domain in each hall. It computes for 6 x 500e9 x 128,000 / (128 x 2.5e15 x 40%) =
// 3 s, and sends 1 TB each way in 1 s. The other is on the links for a quarter of the time, and
// then doubles that: a step takes 4.25 s for 4. The second's 1,200 steps end at 85 minutes, of
// which 5 are lost to either, and the first then has the links to itself.
TEST(SharedNetwork, TwoExchangesSlowEachOtherForTheTimeThatTheyMeet) {
  const std::string model =
      "={parameters: 500B, tokens_per_step: 128k, gpus: 64, overlap: 0, buckets: 1}";
  const Timeline run(
      {}, fleet_of({{"first", "gpus: 128, buildings: [hall]"}, {"second", "gpus: 128"}}) +
              Settings{"cluster.platform=catalina",
                       "cluster.buildings=[{name: hall, count: 2, domains: 2, bandwidth: 1TB/s}]",
                       "cluster.bag.distance=0km", "jobs.first.model" + model,
                       "jobs.second.model" + model, "jobs.second.tokens=153.6M"});
  EXPECT_EQ(run.ledger("first"), "productive 95, slowdown 5");
  EXPECT_EQ(run.ledger("second"), "productive 80, slowdown 5");
}

TEST(SharedNetwork, AJobThatHasYetToStartExchangesNothing) {
  const std::string model =
      "={parameters: 500B, tokens_per_step: 128k, gpus: 64, overlap: 0, buckets: 1}";
  const Timeline run(
      {}, fleet_of({{"first", "gpus: 128, buildings: [hall]"}, {"second", "gpus: 192"}}) +
              Settings{"cluster.buildings=[{name: hall, count: 2, domains: 2, "
                       "bandwidth: 1TB/s}, {domains: 1, in_service: 200min}]",
                       "jobs.first.model" + model, "jobs.second.model" + model});
  EXPECT_EQ(run.ledger("first"), "productive 100");
  EXPECT_EQ(run.ledger("second"), "waiting 100");
}

double energy_of(const Settings& jobs) {
  return Timeline({}, jobs + Settings{"power={}"})["energy.total"];
}

// All on the same two domains.
TEST(SharedPower, ABorrowerDrawsAsAnOwnerDoesAndAJobThatIsDoneAsASpare) {
  const double one_busy = energy_of(fleet_of({{"first", ""}}, 1));
  const double both_busy = energy_of(fleet_of({{"first", ""}, {"second", ""}}));
  ASSERT_GT(both_busy, 1.2 * one_busy);
  EXPECT_NEAR(energy_of(fleet_of({{"first", ""}, {"second", on_notice}}, 1)), both_busy, 1e-12);
  EXPECT_NEAR(energy_of(fleet_of({{"first", ""}, {"second", "work: 20min"}})),
              0.2 * both_busy + 0.8 * one_busy, 1e-12);
}

// Three domains of 72 GPUs for 100 minutes at 0.6 an hour cost 216. The owners' 64 GPUs each train
// for 100 minutes and 20; all else is spares, borrowed or not. The filler's 100 minutes count as
// work.
TEST(SharedBill, ChargesOwnersForTheirTimeAndTheRestToSpares) {
  const Timeline run({},
                     fleet_of({{"long", ""}, {"brief", "work: 20min"}, {"filler", on_notice}}, 1) +
                         Settings{"platforms.clemente.price=0.6"});
  EXPECT_NEAR(run["cost.total"], 216, 1e-9);
  EXPECT_NEAR(run["cost.productive"], 0.64 * 120, 1e-9);
  EXPECT_NEAR(run["cost.spares"], 216 - 0.64 * 120, 1e-9);
  EXPECT_NEAR(run["cost.per_effective_gpu_hour"], 216 / (64 * 1.075 * 220 / 60), 1e-9);
}

// Young's interval is the root of 2 x stall x MTBF, so 16 times the GPUs make it a quarter.
TEST(SharedFleet, EachJobGetsAnAutomaticIntervalOfItsOwn) {
  const Result result = run_yaml(R"(
duration: 90d
replications: 1
faults: {classes: {crash: {component: gpu, mtbf: 50000h, repair: 0s}}}
x-job: &job {step: 1s, checkpoint: {interval: auto, stall: 10s, persist: 0s}}
jobs: {large: {<<: *job, gpus: 8192}, small: {<<: *job, gpus: 512}}
)");
  for (const JobPlan& job : result.plan->jobs) {
    const double young = std::sqrt(2 * 10 * 3600.0 * 50000 / job.training.gpus);
    EXPECT_NEAR(to_seconds(job.training.interval), young, 0.05 * young) << job.given->name;
  }
}

}  // namespace
}  // namespace racksim::testing

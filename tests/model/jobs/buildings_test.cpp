// In which buildings several jobs start.
#include <gmock/gmock.h>

#include "model/jobs/shared_run.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using Gpus = std::vector<int>;

// For each job, by building.
std::vector<Gpus> gpus_of(const Settings& settings) {
  std::vector<Gpus> gpus;
  for (const Holding& holding : lay_out(*small_scenario(settings)).holdings)
    gpus.emplace_back(holding.gpus_in.begin(), holding.gpus_in.end());
  return gpus;
}

TEST(JobsInBuildings, ATinyJobNeitherAddsABuildingNorSplitsALargeJob) {
  for (const std::string large :
       {"gpus: 16384", "gpus: 16384, recovery: {replica: {gpus: 2048}}"}) {
    EXPECT_THAT(gpus_of(fleet_of({{"a", large}, {"b", large}, {"tiny", "gpus: 128"}}, 10)),
                ElementsAre(Gpus{16'384, 0}, Gpus{0, 16'384}, Gpus{128, 0}));
  }
}

TEST(JobsInBuildings, AJobIsSplitToKeepBuildingsEven) {
  EXPECT_THAT(gpus_of(fleet_of({{"a", "gpus: 16384"}, {"b", "gpus: 8192"}})),
              ElementsAre(Gpus{12'288, 4096}, Gpus{0, 8192}));
}

TEST(JobsInBuildings, AJobThatTakesAnyPlatformLeavesRoomForOneThatDoesNot) {
  EXPECT_THAT(
      gpus_of(fleet_of({{"any", "gpus: 128"}, {"bound", "gpus: 128, platform: catalina"}}) +
              Settings{"cluster.buildings=[{platform: catalina, domains: 2}, {domains: 2}]"}),
      ElementsAre(Gpus{0, 128}, Gpus{128, 0}));
}

}  // namespace
}  // namespace racksim::testing

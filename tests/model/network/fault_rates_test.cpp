// How often network parts fail and how many of those faults are rerouted, within 4.5 standard
// errors.
#include <gtest/gtest.h>

#include <cmath>

#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

constexpr double standard_errors = 4.5;

// The fabric has 1,728 optics and 23 switches, and the link 20 optics and 8 planes. Repairs take no
// time, so all parts can always fail.
constexpr const char* hall = R"(
duration: 2000h
replications: 1
cluster:
  spares: {domains: 0}
  buildings: [{domains: 4, distance: 100km, bandwidth: 1TB/s}]
job:
  gpus: fill
  recovery: {detect: 0s, restart: 1s}
)";

CauseResult outcome(const std::string& fault_class, const Settings& settings) {
  return run_yaml(hall,
                  Settings{"faults.classes.part={repair: 0s, " + fault_class + "}"} + settings)
      .causes()
      .at(0);
}

void expect_faults_an_hour(const CauseResult& cause, double rate) {
  EXPECT_NEAR(cause.faults, 2000 * rate, standard_errors * std::sqrt(2000 * rate));
}

void expect_rerouted(const CauseResult& cause, double share) {
  expect_faults_an_hour(cause, 1);
  EXPECT_NEAR(1 - cause.strikes / cause.faults, share,
              standard_errors * std::sqrt(share * (1 - share) / cause.faults));
}

TEST(NetworkFaultRates, EachKindOfOpticHasItsOwnUnlessTheClassGivesOne) {
  const Settings own = {"optics.fr4-lite.mtbf=1728h", "optics.zr.mtbf=10h",
                        "optics.campus.mtbf=40h"};
  expect_faults_an_hour(outcome("component: optic", own), 1 + 2);
  expect_faults_an_hour(
      outcome("component: optic", own + Settings{"cluster.buildings.0.distance=5km"}), 1 + 0.5);
  expect_faults_an_hour(outcome("component: optic, mtbf: 1748h", own), 1);
}

TEST(NetworkFaultRates, TheFabricSaysWhatIsReroutedUnlessTheClassDoes) {
  const std::string switches = "component: fabric_switch, mtbf: 23h";
  expect_rerouted(outcome(switches, {}), 0.95);
  expect_rerouted(outcome(switches, {"cluster.fabric=dsf"}), 0.99);
  expect_rerouted(outcome(switches, {"fabrics.nsf.rerouted=60%"}), 0.6);
  expect_rerouted(outcome(switches + ", rerouted: 25%", {"fabrics.nsf.rerouted=60%"}), 0.25);
}

TEST(NetworkFaultRates, BagSaysWhatIsReroutedUnlessTheClassDoes) {
  const std::string planes = "component: bag_plane, mtbf: 8h";
  expect_rerouted(outcome(planes, {}), 1);
  expect_rerouted(outcome(planes, {"cluster.bag.rerouted=60%"}), 0.6);
  expect_rerouted(outcome(planes + ", rerouted: 0", {}), 0);
}

}  // namespace
}  // namespace racksim::testing

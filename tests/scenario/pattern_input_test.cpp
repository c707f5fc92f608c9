// Fault patterns, traces and remedies that make no sense get an error with the key and the remedy.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/mistakes.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

const std::string job_section = "job: {gpus: 128}\n";

const std::string with_classes = job_section + R"(faults:
  classes:
    tray: {component: host, mtbf: 1y, repair: 1h}
    power: {component: pod, mtbf: 1y, repair: 1h}
    laser: {component: optic, repair: 1h}
)";

// Its outages end on line 9.
const std::string with_trace = job_section + R"(faults:
  trace:
    hosts: 10
    gpus_per_host: 8
    span: 1d
    outages: |
      0 60 30  # A comment.
      9 0.5 1e3 0
)";

TEST(PatternInput, Classes) {
  const std::string tray = "faults.classes.tray";
  const std::string laser = "faults.classes.laser";
  expect_refused(
      with_classes,
      {{tray + ".lifetime={distribution: weibull}", "lifetime.shape", "missing; weibull needs it"},
       {tray + ".lifetime={distribution: lognormal}", "lifetime.sigma",
        "missing; lognormal needs it"},
       {tray + ".lifetime={distribution: exponential, shape: 2}", "lifetime.shape",
        "only weibull has it"},
       {tray + "={straggler: {slowdown: 5%, found: 1h}, corruption: {found: 1h}}", "straggler",
        "corruption"},
       {"faults.classes.power.burst={size: 2, scope: pod}", "power.burst.scope",
        "no second pod. Name a wider scope"},
       {laser + ".burst.size=2", "laser.burst", "the network's parts do not have this"},
       {laser + ".corruption.found=1h", "laser.corruption",
        "the network's parts do not have this"}});
}

TEST(PatternInput, Times) {
  expect_refused(with_classes, {{"faults.timeline=[{at: 2d, scale: 1}, {at: 1d, scale: 2}]",
                                 "faults.timeline.1.at", "Put them in order"},
                                {"faults.classes.tray.timeline=[{at: 2026-03-31, scale: 1}]",
                                 "tray.timeline.0.at", "Give `start`"},
                                {"maintenance.stops=[{at: 2026-03-31, length: 1h}]",
                                 "maintenance.stops.0.at", "Give `start`"},
                                {"maintenance.rollouts=[{at: 2026-03-31}]",
                                 "maintenance.rollouts.0.at", "Give `start`"}});
}

TEST(PatternInput, ADateBeforeTheStartIsNotMovedToIt) {
  const std::string in_june = with_classes + "start: 2026-06-01\npower: {}\n";
  const std::string from_may = "faults.timeline=[{at: 2026-05-01, scale: 9}, ";
  expect_refused(
      in_june,
      {{"maintenance.stops=[{at: 2026-05-31, length: 1h}]", "stops.0.at", "before `start`"},
       {"maintenance.rollouts=[{at: 2026-05-31}]", "rollouts.0.at", "before `start`"},
       {"power.grid.sag={at: 2026-05-31, every: 7d, length: 1s}", "sag.at", "before `start`"},
       {from_may + "{at: 2026-04-01, scale: 1}]", "timeline.1.at", "Put them in order"},
       {from_may + "{at: 2026-07-01, scale: 1, ramp: true}]", "timeline.1.ramp",
        "cannot begin before `start`"}});
  // A rate or a building that came earlier is simply there.
  EXPECT_EQ(error_from(in_june, {from_may + "{at: 2026-07-01, scale: 1}]",
                                 "cluster.buildings=[{domains: 3, in_service: 2026-05-01}]",
                                 "maintenance.stops=[{at: 2026-06-01, length: 1h}]"}),
            "");
}

TEST(PatternInput, KeysThatWouldHaveNoEffect) {
  expect_refused(
      job_section,
      {{"faults.lemons.factor=5", "faults.lemons", "without a class for host or gpu"},
       {"faults.prediction={recall: 50%, precision: 50%}", "faults.prediction",
        "without a class for host or gpu"},
       {"faults.shop.diagnosis.missed=5%", "shop.diagnosis", "without a class for host or gpu"},
       {"faults.drift.sigma=1", "faults.drift", "Add a preset"},
       {"faults.timeline=[{at: 1d, scale: 2}]", "faults.timeline", "Add a preset"},
       {"maintenance.rollouts=[{at: 1d, scale: 0.5}]", "rollouts.0.scale", "Add a preset"}});
  expect_refused(
      with_classes,
      {{"faults.screening.catches=50%", "screening.catches", "Add `faults.lemons`"},
       {"faults.screening.burn_in=1d", "screening.burn_in", "no part ages"},
       {"maintenance.rollouts=[{at: 1d, classes: [trey]}]", "rollouts.0.classes", "tray"},
       {"maintenance.rollouts=[{at: 1d, classes: [laser]}]", "rollouts.0.classes",
        "no class of a pod's hardware"}});
}

TEST(PatternInput, Traces) {
  expect_refused(with_trace, {{"faults.trace.block=2d", "trace.block", "longer than `span`"},
                              {"faults.trace.offset=1d", "trace.offset", "not within `span`"},
                              {"faults.trace={block: 1h, repeat: true}", "block", "repeat"},
                              {"faults.trace.hosts=9", "trace.outages", "a host from 0 to 8"},
                              {"faults.trace.span=59s", "0 60 30", "a start within `span`"},
                              {"faults.trace.outages=0 1 1 1", "0 1 1 1", "a cause from 0 to 0"},
                              {"faults.trace.outages=[1, 2]", "trace.outages", "text after `|`"}});
}

TEST(PatternInput, TooManyEventsNameTheKeyThatAddsMost) {
  expect_refused(
      with_classes + "duration: 10y\nreplications: 1000\n",
      {{"faults.lemons={share: 100%, factor: 1e6}", "faults.lemons", "Lower their factor"},
       {"faults.classes.tray.timeline=[{at: 1d, scale: 1e6}]", "classes.tray", "Check this rate"},
       {"maintenance.stops=[{at: 0s, every: 1min, length: 1s}]", "maintenance.stops",
        "Stop less often"}});
  expect_refused(with_trace + "duration: 10y\nreplications: 1000\n",
                 {{"faults.trace.span=1min", "faults.trace", "Check its hosts and its span"}});
}

TEST(PatternInput, ABadOutageIsNamedByItsLine) {
  for (const std::string line :
       {"1 2", "1 2 -3", "node7 2 3", "1.5 2 3", "1 2 3 0 5", "1 2 nan", "1 2 3h"}) {
    EXPECT_THAT(error_from(fmt::format("{}\n      {}\n", with_trace, line)),
                AllOf(HasSubstr("test.yaml:11"), HasSubstr(line), HasSubstr("HOST START LENGTH")));
  }
}

}  // namespace
}  // namespace racksim::testing

// What holds for the declared keys as a whole, and the effects that no test of the model shows.
#include "scenario/keys/keys.hpp"

#include <gmock/gmock.h>

#include <set>

#include "support/timeline.hpp"
#include "topology/parts.hpp"

namespace racksim::testing {
namespace {

void gather_defaults_without_basis(const Shape& shape, std::set<std::string>& found) {
  if (shape.element) gather_defaults_without_basis(*shape.element, found);
  for (const Key& key : shape.keys) {
    // These leave a mechanism off, or a rate or a count as it is.
    const std::set<std::string> neutral{"", "0", "0s", "0%", "0B", "1", "false"};
    if (key.basis.empty() && !neutral.contains(key.fallback))
      found.insert(key.name + ": " + key.fallback);
    gather_defaults_without_basis(*key.shape, found);
  }
}

TEST(Keys, ADefaultThatSaysSomethingOfTheWorldIsSourcedOrAssumed) {
  std::set<std::string> found;
  gather_defaults_without_basis(scenario_shape(), found);
  EXPECT_THAT(found,
              ::testing::UnorderedElementsAre("replications: 100", "name: building",
                                              "name: firmware", "cause: script", "domains: 100%"));
}

// Of 2 domains, switch 2 is in the first if each has 3, and in the second if each has 2.
TEST(Keys, APlatformsSwitchTraysAreThoseThatCanFail) {
  const auto moves = [](const std::string& trays) {
    return Timeline({{10, "nvlink_switch", 2, for_good}},
                    {"platforms.clemente.nvlink_switches=" + trays})
        .moves();
  };
  EXPECT_THAT(moves("3"), ::testing::ElementsAre("at 10 domain 0 leaves place 0"));
  EXPECT_THAT(moves("2"), ::testing::ElementsAre("at 10 domain 1 leaves place 1"));
}

// 4 minutes at half speed, and then the unit's 3 domains shut down.
TEST(Keys, EachKindOfCoolingFollowsItsOwn) {
  for (const std::string kind : {"air", "air_assisted", "facility_liquid"}) {
    const Timeline run(
        {{10, "cooling_unit", 0, 20}},
        {"job.gpus=256", "cluster.cooling=" + kind,
         "cooling." + kind + "={most: 1MW, domains: 3, slowdown: 50%, shutdown_after: 4min}"});
    EXPECT_EQ(run.times_of<observed::DomainLeft>(), Minutes(3, 14)) << kind;
    EXPECT_THAT(run.ledger(), ::testing::EndsWith("slowdown 2")) << kind;
  }
}

TEST(Keys, ALinkBetweenHubsHasItsOwnNameAndPlanes) {
  const Layout layout =
      lay_out(*small_scenario({"cluster.bag={hubs: [a, b], planes: 2, links: [{name: river, from: "
                               "a, to: b, bandwidth: 1TB/s, distance: 1km, planes: 5}]}"}));
  EXPECT_EQ(layout.network.links[BagLinkId{1}].name, "river");
  EXPECT_EQ(count_of(layout, Component::bag_plane), 2 + 5);
}

}  // namespace
}  // namespace racksim::testing

// What the network asks of the engine: few questions with shortcuts, and every flow without.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "model/network/traffic.hpp"
#include "plan/plan.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;

// Each of the four halls has a link of 1 TB/s.
constexpr const char* four_linked_halls = R"(
cluster:
  spares: {domains: 0}
  buildings: [{name: hall, count: 4, domains: 1, distance: 0km, bandwidth: 1TB/s}]
  storage: {bandwidth: 1TB/s}
job:
  gpus: fill
  model: {parameters: 500B, tokens_per_step: 256k, gpus: 64}
)";

// Its answers are the narrowest link of each route, divided among all the routes asked about.
class RecordingEngine final : public Engine {
 public:
  std::optional<EndedFlow> wait_until(Instant /*time*/) override { return std::nullopt; }
  FlowId start_flow(const Route& /*route*/, double bytes, const Bandwidths& /*links*/) override {
    running.push_back(bytes);
    return {};
  }
  double cancel_flow(FlowId /*flow*/) override {
    const double bytes = running.back();
    running.pop_back();
    return bytes;
  }
  std::vector<double> measure_rates(std::span<const Route* const> routes,
                                    const Bandwidths& links) override {
    EXPECT_TRUE(running.empty());
    asked.push_back(routes.size());
    std::vector<double> rates;
    for (const Route* route : routes) {
      double narrowest = HUGE_VAL;
      for (const LinkId link : route->links) narrowest = std::min(narrowest, links[link]);
      rates.push_back(narrowest / static_cast<double>(routes.size()));
    }
    return rates;
  }

  std::vector<std::size_t> asked;  // The number of routes in each question.
  std::vector<double> running;     // The bytes of each flow.
};

class EngineCalls : public ::testing::Test {
 protected:
  NodeId hall(int index) const { return site_.node_of(BuildingId{index}); }

  std::vector<double> rates(const std::vector<std::pair<NodeId, NodeId>>& ends) {
    std::deque<Route> routes;
    std::vector<const Route*> pointers;
    pointers.reserve(ends.size());
    for (const auto& [from, to] : ends)
      pointers.push_back(&routes.emplace_back(site_.route(from, to, links_).value()));
    return known_.of(pointers, links_);
  }

  Plan plan_{scenario_from(four_linked_halls)};
  const Site& site_ = plan_.site;
  Bandwidths links_ = site_.healthy();
  RecordingEngine engine_;
  KnownRates known_{site_, engine_};
};

TEST_F(EngineCalls, TheHopsOfARingAreOneQuestion) {
  EXPECT_THAT(rates({{hall(0), hall(1)}, {hall(1), hall(2)}, {hall(2), hall(0)}}),
              ElementsAre(1e12, 1e12, 1e12));
  EXPECT_THAT(engine_.asked, ElementsAre(1));
}

TEST_F(EngineCalls, UploadsFromOtherHallsAreTheSameQuestionUntilALinkNarrows) {
  const NodeId storage = site_.storage();
  EXPECT_THAT(rates({{hall(0), storage}, {hall(1), storage}}), ElementsAre(0.5e12, 0.5e12));
  EXPECT_THAT(rates({{hall(3), storage}, {hall(2), storage}}), ElementsAre(0.5e12, 0.5e12));
  EXPECT_THAT(engine_.asked, ElementsAre(2));

  links_[Site::link_of(BagLinkId{2})] = 0.5e12;
  EXPECT_THAT(rates({{hall(3), storage}, {hall(2), storage}}), ElementsAre(0.5e12, 0.25e12));
  EXPECT_THAT(rates({{hall(2), storage}, {hall(0), storage}}), ElementsAre(0.25e12, 0.5e12));
  EXPECT_THAT(engine_.asked, ElementsAre(2, 2));
}

TEST_F(EngineCalls, WithoutShortcutsAFlowBesideAnExchangeRunsInTheEngine) {
  const NetworkHealth health(plan_.layout, site_);
  const BuildingShares shares(plan_.layout);
  Traffic traffic(site_, health, shares, plan_.exchanges(), {}, engine_, false);
  traffic.follow({.bag = true}, time_zero);
  traffic.start(std::vector<Flow>{{traffic.lanes().between(hall(0), site_.storage()), 1e12}}, {},
                time_zero);
  EXPECT_EQ(traffic.due(), never);
  EXPECT_THAT(engine_.running, ElementsAre(::testing::Gt(1e12)));

  traffic.set_exchanging(HolderId{0}, false, time_zero);
  EXPECT_THAT(engine_.running, ElementsAre(::testing::DoubleEq(1e12)));
}

}  // namespace
}  // namespace racksim::testing

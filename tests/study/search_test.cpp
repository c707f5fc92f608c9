// The searches of optimize and provision against their whole grids.
#include <gmock/gmock.h>

#include <cmath>

#include "study/search/provisioning.hpp"
#include "study/search/shortlist.hpp"
#include "support/program.hpp"
#include "support/random_scenario.hpp"
#include "support/scenario_writer.hpp"

namespace racksim::testing {
namespace {

// Made-up figures: a cost that rises or has a valley along each axis, and a goodput that saturates
// or has a peak.
class Landscape : ScenarioWriter {
 public:
  explicit Landscape(int seed) : ScenarioWriter(Random(seed, 0)) {
    const int dimensions = between(1, 3);
    for (int axis = 0; axis < dimensions; ++axis) {
      const int last = dimensions == 1   ? between(200, 400)
                       : dimensions == 2 ? between(14, 30)
                                         : between(6, 12);
      axes.push_back(parse_axis(fmt::format("key{}=0:{}:1", axis, last), {}));
      shapes_.push_back({static_cast<double>(last), uniform(), 0.1 + uniform(), chance(0.3)});
    }
    bound = 0.5 + 0.4 * uniform();
  }

  Summary at(const Positions& positions) const {
    double cost = 1;
    double goodput = 1;
    for (std::size_t axis = 0; axis < positions.size(); ++axis) {
      const auto& [last, place, price, has_peak] = shapes_[axis];
      const double share = static_cast<double>(positions[axis]) / last;
      cost += has_peak ? price * std::pow(share - place, 2) : price * share;
      goodput *= has_peak ? 1 - 0.2 * std::pow(share - place, 2)
                          : 1 - 0.6 * std::exp(-share / (0.05 + place / 4));
    }
    Summary summary{.replications = 1};
    summary.figures["cost.total"].estimate = {cost, cost, cost};
    summary.figures["goodput"].estimate = {goodput, goodput, goodput};
    return summary;
  }

  std::vector<Axis> axes;
  double bound = 0;

 private:
  struct Shape {
    double last;
    double place;
    double price;
    bool has_peak;
  };
  std::vector<Shape> shapes_;
};

TEST(Shortlist, FindsTheBestOfRandomLandscapesInAFractionOfTheirPoints) {
  double tried = 0;
  double all = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const Landscape landscape(seed);
    const Grid grid(landscape.axes, false);
    Goal goal = parse_objective("cost.total", false, grid, {});
    goal.requirements.push_back({{"goodput", {}}, true, landscape.bound});
    const auto run = [&](const std::vector<int>& numbers) {
      std::vector<Point> points;
      points.reserve(numbers.size());
      for (const int number : numbers)
        points.push_back({number, landscape.at(grid.positions(number))});
      return points;
    };
    Shortlist search(grid, goal, run, false);
    EXPECT_EQ(search.best(), Shortlist(grid, goal, run, true).best()) << seed;
    tried += static_cast<double>(search.tried().size());
    all += grid.size();
  }
  EXPECT_LT(tried, 0.2 * all);
}

// 2,048 GPUs with many faults, so that short runs tell designs apart.
class RandomStudy : ScenarioWriter {
 public:
  explicit RandomStudy(int seed) : ScenarioWriter(Random(seed, 1)) {
    set("seed", seed);
    set("duration", "10d");
    set("replications", 12);
    set("platforms", "{clemente: {purchase_price: 3e6}}");
    set("cost", fmt::format("{{crew_hour: {}}}", between(20, 200)));
    open("faults");
    open("  classes");
    set("    tray", fmt::format("{{component: host, mtbf: {}h, repair: 6h}}", between(1500, 3000)));
    set("    rack", fmt::format("{{component: domain, mtbf: {}h, repair: 5h}}", between(300, 900)));
    open("  shop");
    set("    hands_on", "2h");
    set("    parts",
        fmt::format("{{tray: {{classes: [tray], stock: 12, lead: {}h, price: 100000}}}}",
                    between(20, 60)));
    set("job", "{gpus: 2048, checkpoint: {stall: 20s}}");
    requirement = "goodput>=" + share_between(82, 88);
  }

  const std::string& yaml() const { return text_; }
  std::string requirement;
};

// Those that the whole grid cannot tell from its winner are as good an answer.
void expect_same_answer(const Optimization& searched, const Optimization& whole) {
  ASSERT_EQ(searched.winner.has_value(), whole.winner.has_value());
  EXPECT_LT(searched.points.size(), whole.points.size());
  if (!whole.winner) return;
  std::vector<int> as_good{whole.winner.value().number};
  for (const Point& tie : whole.ties) as_good.push_back(tie.number);
  EXPECT_THAT(as_good, ::testing::Contains(searched.winner.value().number));
}

// One for each 200 of RACKSIM_RANDOM_SCENARIOS.
int studies_to_try() {
  return std::max(static_cast<int>(random_seeds(400).size()) / 200, 2);
}

TEST(Search, OptimizeAgreesWithTheWholeOfRandomGrids) {
  const Scratch scratch;
  for (int seed = 0; seed < studies_to_try(); ++seed) {
    const RandomStudy study(seed);
    SCOPED_TRACE(study.yaml() + study.requirement);
    const Sweep sweep{Draft(scratch.write("study.yaml", study.yaml()), {}),
                      Grid({parse_axis("cluster.spares.domains=0:9:1", {}),
                            parse_axis("job.checkpoint.interval=2min:40min:2min", {})},
                           false)};
    Goal goal = seed % 2 == 0 ? parse_objective("fleet_goodput", true, sweep.grid, {})
                              : parse_objective("cluster.spares.domains", false, sweep.grid, {});
    goal.requirements.push_back(parse_requirement(study.requirement, {}));
    expect_same_answer(optimize(sweep, goal), optimize(sweep, goal, Thoroughness::whole_grid));
  }
}

TEST(Search, KnowsTheRangeOfAPercentileAsItsRunsDo) {
  const Scratch scratch;
  const Sweep sweep{Draft(scratch.write("study.yaml", RandomStudy(0).yaml()), {}),
                    Grid({parse_axis("replications=5,30", {})}, false)};
  for (const Point& point : run_points(sweep, {0, 1})) {
    const Result result = run_plan(sweep.plan(point.number), {});
    for (const char* name : {"goodput.p5", "goodput.p50", "goodput.p90"}) {
      const Statistic statistic = parse_statistic(name, {});
      EXPECT_DOUBLE_EQ(point.summary.range(statistic).low, result.range(statistic).low) << name;
      EXPECT_DOUBLE_EQ(point.summary.range(statistic).high, result.range(statistic).high) << name;
    }
  }
}

// Five runs seldom meet a shortage here, so a first look cannot tell safe designs from unsafe ones.
TEST(Search, FindsTheCheapDesignWhereShortagesAreRare) {
  const Scratch scratch;
  const std::string path = scratch.write("rare.yaml", R"(
duration: 140d
replications: 20
platforms: {clemente: {purchase_price: 3.6M}}
faults:
  classes: {tray: {component: host, mtbf: 612d, repair: 6h}}
  shop:
    crews: 1
    hands_on: 2h
    shift: {from: 8h, length: 10h, days: 5}
    parts: {tray: {classes: [tray], lead: 20d, price: 20000}}
job:
  gpus: 2048
  step: 10s
  checkpoint: {interval: 10min, stall: 2s, persist: 1min}
  recovery: {detect: 1min, restart: 6min}
cost: {crew_hour: 120}
)");
  const Grid grid({parse_axis("cluster.spares.gpus_per_domain=4,8,12", {}),
                   parse_axis("cluster.spares.domains=0:2:1", {}),
                   parse_axis("faults.shop.parts.tray.stock=0:36:4", {}),
                   parse_axis("faults.shop.crews=1,2", {})},
                  false);
  Goal goal = parse_objective("cost.per_productive_gpu_hour", false, grid, {});
  goal.requirements.push_back(parse_requirement("goodput.p5>=98.5%", {}));
  // On the first the best design has a bad first look, and on the second its rivals have good ones.
  std::vector<int> seeds{17, 34};
  for (int seed = 2; seed < studies_to_try(); ++seed) seeds.push_back(seed);
  for (const int seed : seeds) {
    SCOPED_TRACE(seed);
    const Sweep sweep{Draft(path, {{"seed=" + std::to_string(seed)}}), grid};
    expect_same_answer(optimize(sweep, goal), optimize(sweep, goal, Thoroughness::whole_grid));
  }
}

TEST(Search, ProvisionAgreesWithTheWholeOfRandomGrids) {
  const Scratch scratch;
  for (int seed = 0; seed < studies_to_try(); ++seed) {
    const RandomStudy study(seed);
    SCOPED_TRACE(study.yaml() + study.requirement);
    ProvisionOrder order{Draft(scratch.write("study.yaml", study.yaml()), {})};
    order.requirements.push_back(parse_requirement(study.requirement, {}));
    for (const char* axis : {"cluster.spares.gpus_per_domain=4", "cluster.spares.domains=0:6:1",
                             "faults.shop.parts.tray.stock=0:20:4", "faults.shop.crews=1:6:1"})
      order.axes.push_back(parse_axis(axis, {}));
    const Provision searched = provision(order);
    order.thoroughness = Thoroughness::whole_grid;
    expect_same_answer(searched.found, provision(order).found);
  }
}

}  // namespace
}  // namespace racksim::testing

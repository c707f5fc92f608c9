// Hardware that a job does not need never makes its result worse, in random scenarios.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "base/sample.hpp"
#include "base/statistics.hpp"
#include "results/measure.hpp"
#include "support/ledger_audit.hpp"
#include "support/random_scenario.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

// A random scenario in given buildings, whose jobs all have a size.
struct SizedJobs {
  std::string text;
  Settings settings;
  Layout layout;
  bool has_further_building = false;

  Result run(int replications, const Settings& more = {}) const {
    return run_yaml(text, settings + more + Settings{fmt::format("replications={}", replications)},
                    {.execution = {.processes = 1}});
  }
  // With one more entry at the end of `cluster.buildings`.
  SizedJobs with_building(const std::string& keys) const {
    SizedJobs more = *this;
    more.text.insert(text.find("\njob") + 1, "    - {name: unused, " + keys + "}\n");
    const std::string first_platform = "\nplatforms:\n";
    more.text.insert(more.text.find(first_platform) + first_platform.size(),
                     fmt::format("  slow: {{gpus_per_host: {}, hosts_per_domain: 8, speed: 0.1}}\n",
                                 layout.platforms[PlatformId{0}].gpus_per_host));
    // Where boxes serve on all other platforms, the jobs that train have to move to a new one.
    if (!error_from(more.text, settings).empty()) return *this;
    more.layout = lay_out(*scenario_from(more.text, settings));
    more.has_further_building = true;
    return more;
  }
  bool leaves_last_building_unused() const {
    const BuildingId last{layout.buildings.size() - 1};
    return has_further_building &&
           std::all_of(layout.holdings.begin(), layout.holdings.end(),
                       [&](const Holding& holding) { return holding.gpus_in[last] == 0; });
  }
};

// It leaves out what is shared among all hardware of the site by its nature: the numbers that
// scripts and traces go by, the site's power, and bursts.
std::vector<SizedJobs> sized_jobs(int count, const std::function<std::string(std::uint64_t)>& write,
                                  const std::string& pool) {
  std::vector<SizedJobs> found;
  for (const int seed : random_seeds(count)) {
    SizedJobs sized{write(seed),
                    {"faults.script=null", "faults.trace=null", "power=null", "cost.kwh=null"}};
    const SharedScenario scenario = scenario_from(sized.text);
    if (scenario->cluster.buildings.empty()) continue;
    for (std::size_t index = 0; index < scenario->cluster.buildings.size(); ++index)
      sized.settings.push_back(fmt::format("cluster.buildings.{}.power_limit=null", index));
    for (const FaultClass& given : scenario->faults.classes)
      sized.settings.push_back(fmt::format("faults.classes.{}.burst=null", given.name));
    for (const Holding& holding : lay_out(*scenario).holdings) {
      if (holding.grows) {
        sized.settings.push_back(
            fmt::format("{}={}", scenario->jobs[number(holding.job)].key("gpus"), holding.gpus));
      }
    }
    sized.settings.push_back("cluster.spares.pool=" + pool);
    if (!error_from(sized.text, sized.settings).empty()) continue;
    sized.layout = lay_out(*scenario_from(sized.text, sized.settings));
    found.push_back(std::move(sized));
  }
  return found;
}

// Each of these is worse than all others in one way.
const std::vector<std::string> needless_buildings = {
    "domains: 9, in_service: 301min", "domains: 4, distance: 9000km, bandwidth: 50MB/s",
    "domains: 9, platform: slow"};

void expect_same_ledgers(const Result& left, const Result& right) {
  for (std::size_t run = 0; run < left.tallies.size(); ++run) {
    for (const JobId job : left.plan->jobs.ids())
      expect_near(left.tallies[run].jobs[job].ledger, right.tallies[run].jobs[job].ledger, 0);
  }
}

// Returns whether it is a clear gain. The margin is half of the 99.9% interval of the paired gains.
bool expect_no_loss(const Result& before, const Result& after) {
  const Measure& measure = figure_named("effective_gpus").measure;
  const int runs = static_cast<int>(before.tallies.size());
  std::vector<double> gains(runs);
  for (int index = 0; index < runs; ++index) {
    gains[index] = measure({*after.plan, after.tallies[index], {}}).value -
                   measure({*before.plan, before.tallies[index], {}}).value;
  }
  const double gain = mean_of(gains);
  const double margin = student_quantile(0.9995, runs - 1) * sample_of(gains).standard_error();
  // Flows end on whole microseconds.
  EXPECT_GE(gain, -margin - 1e-6 * mean(before, "effective_gpus"))
      << "of " << mean(before, "effective_gpus");
  return gain > margin;
}

TEST(Direction, AnUnusedBuildingWithAPoolOfItsOwnChangesNoLedger) {
  int compared = 0;
  for (const SizedJobs& sized : sized_jobs(40, random_mixed_scenario, "building")) {
    const Result before = sized.run(1);
    for (const std::string& keys : needless_buildings) {
      SCOPED_TRACE(keys + " in\n" + sized.text + ::testing::PrintToString(sized.settings));
      const SizedJobs more = sized.with_building(keys);
      if (!more.leaves_last_building_unused()) continue;
      expect_same_ledgers(before, more.run(1));
      ++compared;
    }
  }
  EXPECT_GT(compared, 30);
}

// The job takes the nearer hall, so the first one's place in the order of use changes.
TEST(Direction, AnUnusedBuildingChangesNoFaultOfTheSite) {
  const auto with_halls = [](const std::string& more) {
    return run_scenario(
        small_scenario(
            {"faults.classes.dark={component: site, mtbf: 20min, repair: 0s}",
             "cluster.buildings=[{domains: 2, distance: 9km}, {domains: 2}" + more + "]"}),
        {});
  };
  expect_same_ledgers(with_halls(""), with_halls(", {domains: 2, distance: 5km}"));
}

// Its spares need repairs too, for which they would compete with the job's own hardware.
TEST(Direction, AnUnusedBuildingInThePoolOfTheClusterCostsNothing) {
  int compared = 0;
  for (const SizedJobs& sized : sized_jobs(10, random_modelled_scenario, "cluster")) {
    const Settings ample{"faults.shop.crews=null"};
    const Result before = sized.run(10, ample);
    for (const std::string& keys : needless_buildings) {
      SCOPED_TRACE(keys + " in\n" + sized.text + ::testing::PrintToString(sized.settings));
      const SizedJobs more = sized.with_building(keys);
      if (!more.leaves_last_building_unused()) continue;
      expect_no_loss(before, more.run(10, ample));
      ++compared;
    }
  }
  EXPECT_GT(compared, 15);
}

// More domains bring more optics and switches, whose faults would strike the job, and more repairs.
TEST(Direction, MoreSparesInTheSameBuildingsCostNothing) {
  int gains = 0;
  for (SizedJobs sized : sized_jobs(20, random_modelled_scenario, "building")) {
    SCOPED_TRACE(sized.text + ::testing::PrintToString(sized.settings));
    const SharedScenario scenario = scenario_from(sized.text);
    sized.settings.emplace_back("faults.shop.crews=null");
    for (const FaultClass& given : scenario->faults.classes) {
      if (given.component == Component::fabric_switch || given.component == Component::optic)
        sized.settings.push_back(fmt::format("faults.classes.{}.scale=0", given.name));
    }
    Settings more{
        fmt::format("cluster.spares.domains={}", scenario->cluster.spares.domains.count + 2)};
    for (const BuildingId id : sized.layout.buildings.ids()) {
      more.push_back(fmt::format("cluster.buildings.{}.domains={}", number(id),
                                 sized.layout.buildings[id].domains.size() + 2));
    }
    gains += expect_no_loss(sized.run(12), sized.run(12, more)) ? 1 : 0;
  }
  EXPECT_GT(gains, 0);
}

TEST(Direction, ColdSparesThatAreThereAtOnceChangeNoLedger) {
  const RunOptions alone{.execution = {.processes = 1}};
  for (const int seed : random_seeds(40)) {
    const std::string text = random_mixed_scenario(seed);
    SCOPED_TRACE(text);
    expect_same_ledgers(
        run_yaml(text, {"cluster.spares.cold=null"}, alone),
        run_yaml(text, {"cluster.spares.cold={domains: 100%, bring_in: 0s}"}, alone));
  }
}

}  // namespace
}  // namespace racksim::testing

// Better hardware does not lower the result, in random scenarios with paired replications.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "base/sample.hpp"
#include "base/statistics.hpp"
#include "results/measure.hpp"
#include "support/random_scenario.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

constexpr int paired_replications = 20;

Result run(const std::string& text, const Settings& settings) {
  return run_yaml(text, settings + Settings{fmt::format("replications={}", paired_replications)},
                  {.execution = {.processes = 1}});
}

struct Gain {
  double mean;
  double margin;  // Half of its 99.9% interval.
};

Gain gain_in_effective_gpus(const Result& before, const Result& after) {
  const Measure& measure = figure_named("effective_gpus").measure;
  std::vector<double> gains(paired_replications);
  for (int index = 0; index < paired_replications; ++index) {
    gains[index] = measure({*after.plan, after.tallies[index], {}}).value -
                   measure({*before.plan, before.tallies[index], {}}).value;
  }
  const double mean = mean_of(gains);
  const double error = sample_of(gains).standard_error();
  return {mean, student_quantile(0.9995, paired_replications - 1) * error};
}

std::string key_of(const Layout& layout, BagLinkId link) {
  const int among_hubs = number(link) - layout.buildings.size();
  return among_hubs < 0 ? fmt::format("cluster.buildings.{}", number(link))
                        : fmt::format("cluster.bag.links.{}", among_hubs);
}

Settings faster_platforms(const Layout& layout) {
  Settings settings;
  for (const Platform& platform : layout.platforms)
    settings.push_back(fmt::format("platforms.{}.speed={}", platform.name, 1.5 * platform.speed));
  return settings;
}

Settings shorter_distances(const Layout& layout) {
  Settings settings;
  for (const BagLinkId id : layout.network.links.ids()) {
    settings.push_back(
        fmt::format("{}.distance={}m", key_of(layout, id), layout.network.links[id].metres / 10));
  }
  return settings;
}

Settings wider_links(const Layout& layout) {
  Settings settings;
  for (const BagLinkId id : layout.network.links.ids()) {
    settings.push_back(fmt::format("{}.bandwidth={:.0f}B/s", key_of(layout, id),
                                   2 * layout.network.links[id].bandwidth));
  }
  return settings;
}

void expect_no_loss_from(Settings (*improve)(const Layout&)) {
  const char* const asked = std::getenv("RACKSIM_RANDOM_SCENARIOS");
  const int scenarios = asked != nullptr ? std::stoi(asked) : 20;
  int clear_gains = 0;
  double interruptions = 0;
  for (int seed = 0; seed < scenarios; ++seed) {
    const std::string text = random_modelled_scenario(seed);
    const Result before = run(text, {});
    const Gain gain = gain_in_effective_gpus(before, run(text, improve(before.plan->layout)));
    // A step that is all exchange gains nothing, and its figure differs in the last digit.
    const double rounding = 1e-14 * mean(before, "effective_gpus");
    EXPECT_GE(gain.mean, -gain.margin - rounding)
        << "of " << mean(before, "effective_gpus") << " in\n"
        << text;
    if (gain.mean > gain.margin + 0.01 * mean(before, "effective_gpus")) ++clear_gains;
    interruptions += mean(before, "interruptions");
  }
  EXPECT_GT(clear_gains, 0);
  EXPECT_GT(interruptions, scenarios);
}

TEST(EffectiveGpus, DoNotFallOnAFasterPlatform) {
  expect_no_loss_from(faster_platforms);
}

TEST(EffectiveGpus, DoNotFallAtAShorterDistance) {
  expect_no_loss_from(shorter_distances);
}

TEST(EffectiveGpus, DoNotFallWithMoreBagBandwidth) {
  expect_no_loss_from(wider_links);
}

}  // namespace
}  // namespace racksim::testing

#include "model/jobs/kinds/pool_run.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace racksim::testing {
namespace {

double to_thousandths(double minutes) {
  return std::round(minutes * 1e3) / 1e3;
}

double minute_seen(const Observation& seen) {
  return to_thousandths(to_seconds(seen.at - time_zero) / 60);
}

Settings with_script(Settings settings, const std::vector<Hit>& script) {
  std::string entries;
  for (const Hit& hit : script) {
    entries += fmt::format("{{at: {}min, component: {}, index: {}, repair: {}min, {}}},",
                           hit.minute, hit.component, hit.index, hit.repair_minutes, hit.more_keys);
  }
  if (!script.empty()) settings.push_back("faults.script=[" + entries + "]");
  return settings;
}

Result run_both_ways(const std::string& yaml, const Settings& settings,
                     std::vector<Observation>& seen) {
  RunOptions watched{.shortcuts = false};
  watched.execution.listener = [&](const Observation& observation) { seen.push_back(observation); };
  const Result in_full = run_yaml(yaml, settings, watched);
  Result quick = run_yaml(yaml, settings);
  for (const std::string& name : quick.figure_names()) {
    const double expected = mean(in_full, name);
    if (std::isnan(expected)) {
      EXPECT_TRUE(std::isnan(mean(quick, name))) << name;
    } else {
      EXPECT_NEAR(mean(quick, name), expected, 1e-7 * std::max(1.0, expected)) << name;
    }
  }
  return quick;
}

}  // namespace

PoolRun::PoolRun(const std::string& yaml, const std::vector<Hit>& script, Settings settings)
    : result_(run_both_ways(yaml, with_script(std::move(settings), script), seen_)) {}

double PoolRun::slice_minutes(double gpu_hours) const {
  const Scenario& scenario = result_.scenario();
  return to_thousandths(
      gpu_hours * 60 /
      scenario.cluster.spares.slice_of(scenario.platform(scenario.cluster.platform)));
}

std::string PoolRun::ledger() const {
  std::vector<std::string> entries;
  for (std::size_t index = 0; index < bucket_count; ++index) {
    const GpuTime time = result_.tallies.front().work.ledger[static_cast<Bucket>(index)];
    if (const double minutes = slice_minutes(to_gpu_hours(time)); minutes != 0)
      entries.push_back(fmt::format("{} {}", ledger_figures()[index].name, minutes));
  }
  return join(entries, ", ");
}

std::string PoolRun::causes() const {
  std::vector<std::string> entries;
  for (const CauseResult& cause : result_.causes()) {
    if (const double minutes = slice_minutes(cause.lost_gpu_hours); minutes != 0)
      entries.push_back(fmt::format("{} {}", cause.name, minutes));
  }
  std::sort(entries.begin(), entries.end());
  return join(entries, ", ");
}

std::string PoolRun::states_of(int worker) const {
  constexpr std::array names{"up", "detect", "waiting", "restart", "fetch", "redo", "moving"};
  std::vector<std::string> entries;
  for (const Observation& seen : seen_) {
    const auto* const change = seen.as<observed::WorkerChange>();
    if (change != nullptr && number(change->worker) == worker)
      entries.push_back(fmt::format("{} {}", names.at(number(change->state)), minute_seen(seen)));
  }
  return join(entries, ", ");
}

Minutes PoolRun::rounded_minutes_of(const Events& events) {
  Minutes times(events.size());
  std::ranges::transform(events, times.begin(), minute_seen);
  return times;
}

}  // namespace racksim::testing

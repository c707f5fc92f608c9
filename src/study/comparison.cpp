#include "study/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/invariant.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "scenario/yaml/yaml_writer.hpp"

namespace racksim {

namespace {

// The deviations by the numbers of their runs, which pair them.
std::map<std::uint64_t, double> numbered(const Result& result, const Sample& sample) {
  std::map<std::uint64_t, double> deviations;
  auto deviation = sample.deviations.begin();
  for (int index = 0; index < result.replications(); ++index) deviations[index] = *deviation++;
  for (const ForcedRun& run : result.rare.forced) deviations[run.number] = *deviation++;
  return deviations;
}

}  // namespace

Difference difference(const Result& base, const Result& other, const std::string& figure) {
  invariant(base.replications() == other.replications(), "paired runs have as many replications");
  if (!base.has_figure(figure) || !other.has_figure(figure)) return {};
  const Sample before = base.sample(figure);
  const Sample after = other.sample(figure);
  if (std::isnan(before.mean + after.mean)) return {};

  // What differs only by rounding must not count as a clear change.
  const double rounding = 1e-12 * std::abs(before.mean);
  const auto beyond_rounding = [&](double size) { return std::abs(size) > rounding ? size : 0; };
  Sample change{beyond_rounding(after.mean - before.mean), {}, after.unseen};
  std::map<std::uint64_t, double> deviations = numbered(other, after);
  for (const auto& [run, deviation] : numbered(base, before)) deviations[run] -= deviation;
  for (const auto& [run, deviation] : deviations)
    change.deviations.push_back(beyond_rounding(deviation));
  for (const auto& [mishap, move] : before.unseen)
    change.unseen[mishap] = beyond_rounding(change.unseen[mishap] - move);
  // That no pair of runs parted does not show that none can.
  if (is_estimated_as(figure, Estimation::chance) && base.values(figure) == other.values(figure)) {
    change.unseen["a gain"] = 1.0 / base.replications();
    change.unseen["a loss"] = -1.0 / base.replications();
  }

  const Range range = base.is_random(figure) || other.is_random(figure)
                          ? interval_of(change, figure)
                          : Range{change.mean, change.mean};
  return {{change.mean, range.low, range.high, unknown, unknown, unknown}};
}

std::vector<std::string> figures_of_either(const Result& base, const Result& other) {
  std::vector<std::string> jobs = base.scenario().job_names();
  add_new(jobs, other.scenario().job_names());
  return base.outlook && other.outlook ? with_outlook(figure_names(jobs)) : figure_names(jobs);
}

double mean_if_any(const Result& result, const std::string& figure) {
  return result.has_figure(figure) ? result.figure(figure).mean : unknown;
}

std::vector<std::string> keys_with_one_sided_ranges(const std::vector<SharedScenario>& scenarios) {
  std::vector<std::string> keys;
  for (const SharedScenario& ranged : scenarios) {
    for (const UncertainInput& input : ranged->uncertain) {
      const Node* const own = node_at(ranged->document, input.name);
      const auto states_another = [&](const SharedScenario& other) {
        const Node* const value = node_at(other->document, input.name);
        return own != nullptr && value != nullptr && to_yaml_line(*value) != to_yaml_line(*own) &&
               !other->has_range(input.name);
      };
      if (std::ranges::any_of(scenarios, states_another)) add_new(keys, {input.name});
    }
  }
  return keys;
}

std::vector<Setting> settings_to_pair_with(const Scenario& base) {
  return {{"seed=" + std::to_string(base.seed)},
          {"replications=" + std::to_string(base.replications)}};
}

}  // namespace racksim

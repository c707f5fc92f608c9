#include "racksim/racksim.hpp"

#include "report/json/json.hpp"
#include "run/memory_budget.hpp"
#include "scenario/load.hpp"
#include "study/sweep/sweep.hpp"

namespace racksim {
namespace {

std::vector<Setting> named_settings(const std::vector<std::string>& settings) {
  std::vector<Setting> named;
  named.reserve(settings.size());
  for (const std::string& setting : settings) named.push_back({setting, "setting"});
  return named;
}

}  // namespace

std::shared_ptr<const Scenario> load(const std::string& path_or_name,
                                     const std::vector<std::string>& settings) {
  return load_scenario(path_or_name, named_settings(settings));
}

std::shared_ptr<const Result> simulate(std::shared_ptr<const Scenario> scenario, int jobs) {
  if (!scenario) throw InputError("the scenario is null. Pass what load() returns");
  return std::make_shared<const Result>(
      run_scenario(std::move(scenario), {.execution = {.processes = jobs}, .outlook = true}));
}

Estimate figure(const Result& result, const std::string& name) {
  return result.figure(name);
}

std::vector<SweepPoint> sweep(const std::string& path_or_name, const std::vector<std::string>& vary,
                              const std::vector<std::string>& settings, int jobs) {
  std::vector<Axis> axes;
  axes.reserve(vary.size());
  for (const std::string& text : vary) axes.push_back(parse_axis(text, Origin::in("vary")));
  const Draft draft(path_or_name, named_settings(settings));
  const Sweep asked{
      draft, grid_of(draft, std::move(axes), false), {.execution = {.processes = jobs}}};
  refuse_if_too_much_to_keep(asked);
  std::vector<std::string> keys;
  for (const Axis& axis : asked.grid.axes()) keys.push_back(axis.key);
  std::vector<SweepPoint> points;
  for (const auto& [number, summary] : run_sweep(asked)) {
    points.push_back({keys, asked.grid.values(number), summary.error, {}, summary.warnings});
    for (const auto& [name, kept] : summary.figures) points.back().figures[name] = kept.estimate;
  }
  return points;
}

std::string to_json(const Result& result) {
  return run_json(result);
}

}  // namespace racksim

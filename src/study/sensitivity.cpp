#include "study/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "results/figures.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

void add_scaled(const std::string& key, double value, Dimension dimension, double change,
                std::vector<Axis>& axes) {
  if (value > 0)
    axes.push_back({key,
                    {spell_value(value * (1 - change), dimension),
                     spell_value(value * (1 + change), dimension)}});
}

void add_scaled(const std::string& key, const std::string& text, double change,
                std::vector<Axis>& axes) {
  auto dimension = common_dimension({text});
  if (dimension == Dimension::amount) dimension = Dimension::bytes;  // As a unit, B is bytes.
  if (dimension) add_scaled(key, parse_quantity(text, *dimension), *dimension, change, axes);
}

// Lists hold scripts and buildings, and a trace is data: none of them is an assumption to turn.
void add_quantities(const Node& node, const Shape& shape, const std::string& key, double change,
                    std::vector<Axis>& axes) {
  const bool has_unit = shape.has_unit || (shape.shorthand && shape.shorthand->has_unit);
  if (node.is_scalar() && (has_unit || node.name == "scale"))
    add_scaled(key, node.text, change, axes);
  if (!node.is_map() || key == "faults.trace") return;
  for (const Node& child : node.children) {
    // A class's rate is turned by its `scale`.
    const bool is_class_rate = child.name == "mtbf" && key.starts_with("faults");
    if (is_class_rate || child.name.find_first_of(".=[]") != std::string::npos) continue;
    add_quantities(child, *shape.shape_of(child.name), key + "." + child.name, change, axes);
  }
}

void add_around(const std::string& key, int count, int step, int least, std::vector<Axis>& axes) {
  axes.push_back(
      {key, {std::to_string(std::max(least, count - step)), std::to_string(count + step)}});
}

void add_count(const std::string& key, int count, int least, double change,
               std::vector<Axis>& axes) {
  add_around(key, count, std::max(1, share_up(change, count)), least, axes);
}

void add_spares(const Scenario& scenario, double change, std::vector<Axis>& axes) {
  const Spares& spares = scenario.cluster.spares;
  if (spares.domains.share) {
    add_scaled("cluster.spares.domains", spell_value(*spares.domains.share, Dimension::share),
               change, axes);
  } else {
    add_count("cluster.spares.domains", spares.domains.count, 0, change, axes);
  }
  int host = 1;
  for (const Platform& platform : scenario.platforms) host = std::max(host, platform.gpus_per_host);
  if (spares.gpus_per_domain > 0)
    add_around("cluster.spares.gpus_per_domain", spares.gpus_per_domain.value_or(0), host, 0, axes);
}

void add_supply(const Scenario& scenario, double change, std::vector<Axis>& axes) {
  const RepairShop& shop = scenario.faults.shop;
  if (shop.crews) add_count("faults.shop.crews", *shop.crews, 1, change, axes);
  for (const SparePart& part : shop.parts)
    add_count("faults.shop.parts." + part.name + ".stock", part.stock, std::min(part.stock, 1),
              change, axes);
}

void add_prices(const Scenario& scenario, double change, std::vector<Axis>& axes) {
  const auto add = [&](const std::string& key, std::optional<double> price) {
    add_scaled(key, price.value_or(0), Dimension::number, change, axes);
  };
  for (const Platform* platform : scenario.platforms_in_use()) {
    add("platforms." + platform->name + ".price", platform->price);
    add("platforms." + platform->name + ".purchase_price", platform->purchase_price);
  }
  for (const SparePart& part : scenario.faults.shop.parts)
    add("faults.shop.parts." + part.name + ".price", part.price);
  add("cost.crew_hour", scenario.cost.crew_hour);
  add("cost.kwh", scenario.cost.kwh);
  add_scaled("cost.lifetime", to_seconds(scenario.cost.lifetime), Dimension::time, change, axes);
}

// These have no unit by which add_quantities() would know them.
void add_serving_amounts(const Job& job, double change, std::vector<Axis>& axes) {
  if (!job.serving) return;
  for (const auto& [key, value] : {std::pair("scoring.flops", job.serving->scoring.flops),
                                   {"matching.flops", job.serving->matching.flops},
                                   {"demand.peak", job.serving->demand.peak},
                                   {"latency.request", job.serving->latency.request}}) {
    add_scaled(job.key("serving.") + key, value, Dimension::amount, change, axes);
  }
}

bool cooling_fails(const Faults& faults) {
  return std::any_of(faults.classes.begin(), faults.classes.end(), [](const FaultClass& given) {
    return given.component == Component::cooling_unit;
  });
}

double size_of(const Influence& influence) {
  const double swing = std::abs(influence.swing.change.mean);
  return influence.error.empty() && !std::isnan(swing) ? swing : -1;
}

}  // namespace

std::string Influence::why_left_out() const {
  return "Left out " + key + ": " + join(split(error, '\n'), "; ");
}

std::vector<Axis> usual_inputs(const Scenario& scenario, const std::string& figure, double change) {
  std::vector<Axis> axes;
  std::vector<std::string> sections{scenario.job_names().empty() ? "job" : "jobs", "faults",
                                    "cluster"};
  if (scenario.power) sections.emplace_back("power");
  if (cooling_fails(scenario.faults)) sections.emplace_back("cooling");
  for (const std::string& section : sections) {
    add_quantities(*scenario.document.find(section), *scenario_shape().shape_of(section), section,
                   change, axes);
  }
  for (const Job& job : scenario.jobs) add_serving_amounts(job, change, axes);
  add_spares(scenario, change, axes);
  add_supply(scenario, change, axes);
  if (figure_named(figure).is_money()) add_prices(scenario, change, axes);
  return axes;
}

Sensitivity rank_inputs(const Draft& draft, const std::vector<Axis>& axes,
                        const std::string& figure, RunOptions options) {
  options.outlook = is_of_outlook(figure);
  const auto on_progress = std::exchange(options.execution.on_progress, {});
  const auto run = [&](const std::vector<Setting>& settings) {
    Result result = run_scenario(draft.resolve(settings), options);
    if (result.has_figure(figure) && !std::isnan(result.lower_bound(figure))) {
      refuse({}, figure,
             is_estimated_as(figure, Estimation::total_of_a_run)
                 ? "the run ends with work undone, and so before this is known. Raise `duration`"
                 : "no run has such a fault, which gives it no value. Raise `duration`, or name "
                   "another --figure");
    }
    return result;
  };
  const Result base = run({});
  options.precision.reset();
  Sensitivity sensitivity{figure, base.figure(figure), {}};
  if (std::isnan(sensitivity.base.mean))
    refuse({}, figure, "this scenario gives it no value for inputs to move. Name another --figure");
  for (const Axis& axis : axes) {
    const auto run_at = [&](const std::string& value) {
      std::vector<Setting> settings = settings_to_pair_with(base.scenario());
      settings.insert(settings.begin(), {axis.key + "=" + value, "--vary"});
      return run(settings);
    };
    Influence& influence = sensitivity.influences.emplace_back(
        Influence{axis.key, axis.values.front(), axis.values.back()});
    try {
      const Result low = run_at(influence.low);
      const Result high = run_at(influence.high);
      // A moved input loses its range, so it is held against its stated value without one.
      std::vector<Setting> settings = settings_to_pair_with(base.scenario());
      settings.push_back({"uncertain." + axis.key + "=null", "--vary"});
      const bool has_range = options.outlook && base.scenario().has_range(axis.key);
      const Result stated = has_range ? run(settings) : base;
      influence.at_low = difference(stated, low, figure);
      influence.at_high = difference(stated, high, figure);
      influence.swing = difference(low, high, figure);
    } catch (const InputError& error) {
      influence.error = error.what();
    }
    if (on_progress)
      on_progress(static_cast<int>(sensitivity.influences.size()), static_cast<int>(axes.size()));
  }
  std::stable_sort(
      sensitivity.influences.begin(), sensitivity.influences.end(),
      [](const Influence& left, const Influence& right) { return size_of(left) > size_of(right); });
  return sensitivity;
}

}  // namespace racksim

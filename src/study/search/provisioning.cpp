#include "study/search/provisioning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "results/figures.hpp"
#include "results/shop_warnings.hpp"
#include "study/search/supply_ranges.hpp"

namespace racksim {
namespace {

// What has no price is kept as low as costs no more than this share of the objective.
constexpr double worth_of_the_unpriced = 0.001;
// Whole replicas may leave more GPUs spare than are asked for. Then the true number should win.
constexpr double tie_breaker = 1e-10;

// A productive hour is worth more in some designs where the slice changes the GPUs' speed.
std::string usual_objective(const Plan& plan, const ProvisionOrder& order) {
  if (!has_prices_for_spares(plan)) return "shop.reserve";
  const Scenario& scenario = *plan.scenario;
  const bool speed_varies =
      scenario.cluster.spares.power_gain > 0 ||
      std::ranges::count(order.axes, "cluster.platform", &Axis::key) > 0 ||
      std::ranges::any_of(scenario.jobs, [](const Job& job) { return !job.slice_speed.empty(); });
  return speed_varies ? "cost.per_effective_gpu_hour" : "cost.per_productive_gpu_hour";
}

std::vector<SupplyRange> ranges_for(const Plan& plan, const ProvisionOrder& order,
                                    double headroom) {
  std::vector<SupplyRange> ranges = supply_ranges(plan, headroom);
  for (const Axis& axis : order.axes) {
    const auto own = std::ranges::find(ranges, axis.key,
                                       [](const SupplyRange& range) { return range.axis.key; });
    SupplyRange& range = own != ranges.end() ? *own : ranges.emplace_back();
    range.axis = axis;
    range.can_widen = range.begins_too_low = false;
  }
  return ranges;
}

Provision study_of(const std::vector<SupplyRange>& ranges, const Plan& plan,
                   const ProvisionOrder& order) {
  std::vector<Axis> axes;
  axes.reserve(ranges.size());
  for (const SupplyRange& range : ranges) axes.push_back(range.axis);
  const bool is_whole = order.thoroughness == Thoroughness::whole_grid;
  const Grid grid(axes, false, is_whole ? most_points : std::numeric_limits<int>::max());
  const Statistic objective =
      order.to_minimize.value_or(Statistic{usual_objective(plan, order), {}});
  Provision result{{order.draft, grid, order.options, order.store},
                   {false, objective.name(), objective, {}, order.requirements}};
  result.goal.weight = [grid, ranges](int point) {
    double weight = 1;
    for (std::size_t axis = 0; const std::size_t position : grid.positions(point)) {
      const SupplyRange& range = ranges[axis++];
      if (range.axis.key == "cluster.spares.gpus_per_domain")
        weight -= tie_breaker * static_cast<double>(position);
      if (!range.has_a_price)
        weight += worth_of_the_unpriced * static_cast<double>(position) /
                  static_cast<double>(range.axis.values.size());
    }
    return weight;
  };
  return result;
}

// The search leaves out the values that are there only as steps.
Provision search_within(const std::vector<SupplyRange>& ranges, const Plan& plan,
                        const ProvisionOrder& order) {
  std::vector<SupplyRange> eligible = ranges;
  for (SupplyRange& range : eligible) {
    if (range.begins_too_low) range.axis.values.erase(range.axis.values.begin());
  }
  const Provision searched = study_of(eligible, plan, order);
  Provision result = study_of(ranges, plan, order);
  Optimization& found = result.found = optimize(searched.sweep, searched.goal, order.thoroughness);
  const auto renumber = [&](Point& point) {
    std::vector<std::size_t> positions = searched.sweep.grid.positions(point.number);
    for (std::size_t axis = 0; axis < ranges.size(); ++axis)
      positions[axis] += ranges[axis].begins_too_low ? 1 : 0;
    point.number = result.sweep.grid.point_at(positions);
  };
  if (found.winner) renumber(*found.winner);
  for (auto* points :
       {&found.points, &found.ties, &found.runners_up, &found.unconfirmed, &found.borderline})
    std::ranges::for_each(*points, renumber);
  return result;
}

// Those at whose upper end the winner lies, or without one the most that was tried.
std::vector<std::string> cramped_keys(const Provision& result,
                                      const std::vector<SupplyRange>& ranges) {
  std::vector<std::string> keys;
  for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
    const std::optional<Point>& winner = result.found.winner;
    if (ranges[axis].can_widen &&
        (!winner ||
         result.sweep.grid.positions(winner->number)[axis] + 1 == ranges[axis].axis.values.size()))
      keys.push_back(ranges[axis].axis.key);
  }
  return keys;
}

void try_steps(Provision& result) {
  const Grid& grid = result.sweep.grid;
  const int winner = result.found.winner.value().number;
  std::vector<int> numbers{winner};
  result.steps.emplace_back();
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
    for (const int direction : {-1, 1}) {
      std::vector<std::size_t> positions = grid.positions(winner);
      positions[axis] += direction;
      if (positions[axis] >= grid.axes()[axis].values.size()) continue;
      numbers.push_back(grid.point_at(positions));
      result.steps.push_back({axis, direction});
    }
  }
  Sweep sweep = result.sweep;
  sweep.options.execution.on_progress = {};
  sweep.options.precision.reset();
  sweep.options.outlook = result.goal.needs_outlook();
  std::vector<Point> points =
      run_points(sweep, numbers,
                 {{"seed=" + std::to_string(result.found.fresh_seed)},
                  {"replications=" + std::to_string(result.found.result.value().replications())}});
  for (std::size_t index = 0; index < result.steps.size(); ++index)
    result.steps[index].point = std::move(points[index]);
}

// The search would look for valid designs all over its grid.
void refuse_bad_values(const ProvisionOrder& order) {
  const Grid given(order.axes, false, std::numeric_limits<int>::max());
  for (std::size_t axis = 0; axis < order.axes.size(); ++axis) {
    std::vector<std::size_t> positions(order.axes.size());
    for (; positions[axis] < order.axes[axis].values.size(); ++positions[axis])
      order.draft.resolve(given.settings(given.point_at(positions)));
  }
}

void refuse_unanswerable(const Plan& plan, const ProvisionOrder& order) {
  if (!plan.fails_at_random()) {
    plan.scenario->refuse_key("faults",
                              "nothing fails at random, so there is nothing to buy spares for. "
                              "Add `faults.preset` or a class");
  }
  if (plan.scenario->cost.billed == Billed::job) {
    plan.scenario->refuse_key("cost.billed",
                              "the provider pays for the spares, so none is cheaper than another. "
                              "Use `fleet` to see what the provider should buy");
  }
  if (order.requirements.empty() && !order.to_minimize && !has_prices_for_spares(plan)) {
    refuse({}, "",
           "without prices, the least hardware is none. Add a requirement, as in --require "
           "'goodput.p5>=95%'");
  }
  std::vector<Statistic> asked;
  if (order.to_minimize) asked.push_back(*order.to_minimize);
  for (const Requirement& requirement : order.requirements) asked.push_back(requirement.statistic);
  for (const Statistic& statistic : asked) {
    if (figure_named(statistic.figure).is_money() && !has_prices_for_spares(plan))
      refuse({}, statistic.figure,
             "the hardware has no price. Give its platform a `price` or a `purchase_price`");
  }
}

// What the tables do not show about the answer.
void add_warnings(Provision& result, const std::vector<SupplyRange>& ranges, const Plan& plan) {
  const Point& winner = result.found.winner.value();
  for (const std::string& key : cramped_keys(result, ranges)) {
    result.warnings.push_back(fmt::format(
        "The answer has the highest `{}` that was tried. Give a wider range with --vary.",
        printable(key)));
  }
  for (std::size_t axis = 0; const SupplyRange& range : ranges) {
    const std::size_t position = result.sweep.grid.positions(winner.number)[axis++];
    if (!range.has_a_price && has_prices_for_spares(plan)) {
      result.warnings.push_back(
          fmt::format("`{}` has no price, so it is only kept from growing beyond its use.",
                      printable(range.axis.key)));
    }
    if (range.begins_too_low && position == 1) {
      result.warnings.push_back(fmt::format(
          "Fewer than {} crews are not recommended, however they do in this time: they would fall "
          "ever further behind the repairs of the whole fleet.",
          range.axis.values[1]));
    }
  }
}

void tell_if_spares_cannot_help(Provision& result) {
  const auto never_runs_out = [](const Point& point) {
    return point.summary["hardware_short_share"].estimate.mean == 0;
  };
  const auto meets_the_goal = [&](const Point& point) {
    return is_feasible(result.goal, point.summary);
  };
  const std::vector<Point>& points = result.found.points;
  if (std::ranges::any_of(points, never_runs_out) && std::ranges::none_of(points, meets_the_goal)) {
    result.warnings.emplace_back(
        "More spares would not help, as designs that never run out fall short too. `racksim "
        "sensitivity` shows what else matters.");
  }
}

}  // namespace

Provision provision(const ProvisionOrder& order) {
  const std::shared_ptr<Plan> plan =
      make_plan(order.draft.resolve(), {.most_events = order.options.most_events});
  refuse_unanswerable(*plan, order);
  refuse_bad_values(order);
  const Goal asked{.statistic = order.to_minimize, .requirements = order.requirements};
  constexpr double most_headroom = 10;
  for (double headroom = asked.needs_outlook() ? 3 : 1.25;; headroom *= 3) {
    const std::vector<SupplyRange> ranges = ranges_for(*plan, order, headroom);
    Provision result = search_within(ranges, *plan, order);
    if (!cramped_keys(result, ranges).empty() && 3 * headroom < most_headroom) continue;
    if (!result.found.winner) {
      tell_if_spares_cannot_help(result);
      return result;
    }
    try_steps(result);
    // Advice to buy more would contradict the answer, which has weighed that.
    std::erase(result.found.winner->summary.warnings,
               warning_of_bottleneck(result.found.result.value()));
    add_warnings(result, ranges, *plan);
    return result;
  }
}

}  // namespace racksim

#include "results/shop_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "results/shop_figures.hpp"

namespace racksim {

double share_without_hardware(const Result& result) {
  if (!std::ranges::all_of(result.plan->jobs, &JobPlan::trains))
    return result.figure("hardware_short_share").mean;
  double lost = 0;
  for (const std::string bucket : {"waiting", "replica_out", "slowdown"})
    lost += result.figure("ledger." + bucket).mean;
  return std::min(lost, result.figure("hardware_short_share").mean);
}

std::optional<std::string> warning_of_bottleneck(const Result& result) {
  constexpr double telling_share = 0.25;  // Of the open repairs.
  constexpr double overworked = 0.95;
  constexpr double often_short = 0.05;
  if (!result.plan->watches_shop()) return std::nullopt;
  const auto mean = [&](const char* name) { return result.figure(name).mean; };
  const double open = mean("shop.open_repairs");
  const double for_crews = mean("shop.awaiting_crews") / open;
  const double for_parts =
      result.scenario().faults.shop.parts.empty() ? 0 : mean("shop.awaiting_parts") / open;
  const double utilisation = mean("shop.crew_utilisation");
  constexpr double telling_loss = 0.01;
  const bool is_short =
      mean("hardware_short_share") > often_short && share_without_hardware(result) > telling_loss;
  const bool has_shift = result.scenario().faults.shop.shift.has_value();
  const bool lacks_crews =
      utilisation > overworked || (is_short && (!has_shift || utilisation > 0.8));
  if (lacks_crews && for_crews > std::max(telling_share, for_parts)) {
    return fmt::format(
        "There are too few crews: they are at work for {:.0f}% of their time, and {:.0f}% of the "
        "open repairs wait for one. Raise `faults.shop.crews`.",
        100 * utilisation, 100 * for_crews);
  }
  if (!is_short) return std::nullopt;
  if (!(std::max(for_crews, for_parts) > telling_share)) {
    if (share_without_hardware(result) < telling_share) return std::nullopt;
    return fmt::format(
        "There are too few spares: hardware is short for {:.0f}% of the time, though few repairs "
        "wait. Keep more spares, or shorten the repairs.",
        100 * mean("hardware_short_share"));
  }
  if (for_crews > for_parts) {
    return fmt::format(
        "Hardware is short while {:.0f}% of the open repairs wait for the crews' shift. Lengthen "
        "`faults.shop.shift`, or keep more spares.",
        100 * for_crews);
  }
  const SparePartResult scarcest =
      std::ranges::max(spare_parts_of(result), {}, &SparePartResult::awaited);
  return fmt::format(
      "There are too few parts: {:.0f}% of the open repairs wait for one. Raise "
      "`faults.shop.parts.{}.stock`, or keep more spares.",
      100 * for_parts, printable(scarcest.given->name));
}

std::optional<std::string> warning_of_missing_prices(const Plan& plan) {
  const auto is_owned = [](const Platform& platform) {
    return platform.purchase_price.has_value();
  };
  if (std::ranges::none_of(plan.layout.platforms, is_owned)) return std::nullopt;
  const Scenario& scenario = *plan.scenario;
  std::vector<std::string> keys;
  for (const SparePart& part : scenario.faults.shop.parts) {
    if (!part.price)
      keys.push_back(fmt::format("`faults.shop.parts.{}.price`", printable(part.name)));
  }
  if (!scenario.cost.crew_hour && plan.can_fail()) keys.emplace_back("`cost.crew_hour`");
  if (!scenario.cost.kwh)
    keys.emplace_back(scenario.power ? "`cost.kwh`" : "`cost.kwh` with `power: {}`");
  if (keys.empty()) return std::nullopt;
  return fmt::format(
      "The cost of this owned fleet leaves out what has no price. Give {}, if only as 0.",
      join(keys, ", "));
}

}  // namespace racksim

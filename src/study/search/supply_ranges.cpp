#include "study/search/supply_ranges.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "plan/shift_clock.hpp"
#include "plan/shop_demand.hpp"
#include "results/key_conditions.hpp"

namespace racksim {
namespace {

// The largest of 1, 2, 5, 10, 20 and so on that is at most `size`, or else 1.
int round_step(double size) {
  int step = 1;
  for (int decade = 1; decade <= size; decade *= 10) {
    for (const int digit : {1, 2, 5}) step = digit * decade <= size ? digit * decade : step;
  }
  return step;
}

// A Poisson number of this mean is next to never above it.
double ample_for(double mean) {
  return std::min<double>(mean + 5 * std::sqrt(mean) + 3, most_in_stock / 2.0);
}

// Whole numbers, whose steps are at most 2% of the value, but no finer than `finest`.
std::vector<std::string> ladder(int least, double most, int finest = 1) {
  std::vector<std::string> values;
  for (int value = least;;) {
    values.push_back(std::to_string(value));
    if (value >= most) return values;
    const int step = std::max(finest, round_step(value / 50.0));
    value += step - value % step;
  }
}

// Whole hosts, up to a quarter of a domain, and the scenario's own number.
std::vector<std::string> spare_gpus_to_try(const Plan& plan) {
  constexpr int most_hosts = 3;
  int host = 1;
  int most = most_gpus_in_building;
  for (const Platform& platform : plan.layout.platforms) {
    host = std::max(host, platform.gpus_per_host);
    most = std::min(most, platform.gpus_per_domain() / 4);
  }
  const Platform& first = plan.layout.platforms[PlatformId{0}];
  std::set<int> counts{first.gpus_per_domain() - plan.scenario->cluster.spares.slice_of(first)};
  for (int gpus = 0; gpus <= std::min(most, most_hosts * host); gpus += host) counts.insert(gpus);
  std::vector<std::string> values;
  values.reserve(counts.size());
  for (const int count : counts) values.push_back(std::to_string(count));
  return values;
}

// Without spare GPUs, each repair keeps a domain out. Bursts and pods take several at once.
double most_spare_domains(const Plan& plan, const ShopDemand& demand, double headroom) {
  const Layout& layout = plan.layout;
  const double off_shift = 1 - ShiftClock(*plan.scenario).share_of_week();
  const double out = demand.domains_struck + demand.repairs_per_hour * 48 * off_shift;
  // With given buildings, the number is that of each pool.
  const int pools = plan.scenario->cluster.buildings.empty() ? 1 : layout.pools.size();
  return std::min(
      ample_for(headroom * out / pools) + 2.0 * layout.pod_domains * layout.pools.size() / pools,
      std::max(8.0, 0.5 * layout.domains.size() / pools));
}

}  // namespace

bool has_prices_for_spares(const Plan& plan) {
  return plan.scenario->cost.billed == Billed::fleet &&
         std::ranges::all_of(plan.layout.platforms, &Platform::has_a_price);
}

std::vector<SupplyRange> supply_ranges(const Plan& plan, double headroom) {
  const Scenario& scenario = *plan.scenario;
  const RepairShop& shop = scenario.faults.shop;
  const ShopDemand demand = demand_on_shop(scenario, plan.layout, plan.faults);
  const bool is_priced = has_prices_for_spares(plan);
  std::vector<SupplyRange> ranges{
      {{"cluster.spares.gpus_per_domain", spare_gpus_to_try(plan)}, true, false}};
  if (KeyConditions(plan).lack_at({"cluster.spares.domains"}).empty())
    ranges.push_back(
        {{"cluster.spares.domains", ladder(0, most_spare_domains(plan, demand, headroom))}});
  for (int index = 0; const SparePart& part : shop.parts) {
    const double on_order =
        demand.parts_per_hour[SparePartId{index++}] * to_hours(part.lead.mean());
    const double most = ample_for(headroom * on_order);
    ranges.push_back(
        {{"faults.shop.parts." + part.name + ".stock", ladder(0, most, round_step(most / 16))},
         !is_priced || part.price.has_value()});
  }
  if (shop.crews || shop.hands_on) {
    // No more than the work keeps busy would let the queue grow without end.
    const auto too_few = static_cast<int>(demand.busy_crews);
    ranges.push_back({{"faults.shop.crews",
                       ladder(std::max(too_few, 1), ample_for(headroom * demand.busy_crews))},
                      is_priced && scenario.cost.crew_hour.has_value(),
                      true,
                      too_few > 0});
  }
  return ranges;
}

}  // namespace racksim
